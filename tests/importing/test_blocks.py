"""The questionnaires of a file, and which of them is proposed."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from numpy.testing import assert_array_equal

import fa_model as fa
from fa_model.data.description import pooled_blocks, pooling
from fa_model.importing.findings import explained
from tests.importing.answers import IMPORT, figures, rated, scores
from tests.importing.files import analysed, names, opened
from tests.study.projects import FORMS, STUDIES, saved


def spans(data):
    return [
        (data.by_name[b.items[0]].number, data.by_name[b.items[-1]].number) for b in data.blocks
    ]


@pytest.mark.parametrize(
    ("name", "known"),
    [
        ("anchors_with_minus99.csv", (164, 8, 0.378577)),
        ("long_numbered_label.csv", (80, 6, 0.254885)),
        ("labelled_scales_merged.sav", (250, 9, 0.352845)),
        ("neighbour_joins_scale.csv", (200, 9, 0.3077)),
        ("practice_item.csv", (200, 10, 0.338577)),
        ("last_item_dropped.csv", (200, 12, 0.428095)),
        ("forms_grid_wording_lost.csv", (150, 12, 0.356754)),
        ("numbering_restarts.csv", (150, 24, 0.297959)),
        ("proposal_too_large.csv", (70, 7, 0.37733)),
        ("tick_boxes_zero.csv", (200, 8, 0.378949)),
    ],
)
def test_the_right_items_are_proposed_unasked(name, known):
    data = fa.read(IMPORT / name)
    assert (figures(data), data.questions) == (known, ())


def test_suffixes_and_sections_make_blocks():
    assert spans(fa.read(IMPORT / "suffix_hides_questionnaire.csv"))[0] == (1, 12)
    sections = spans(fa.read(IMPORT / "numbering_restarts.csv"))[1:]
    assert sections == [(k, k + 3) for k in range(1, 24, 4)]


def test_grids_that_repeat_their_rows_keep_their_stems():
    columns = fa.read(IMPORT / "forms_grid_wording_lost.csv").columns[1:]
    assert columns[3].wording == "1.2 A fallen chimney. [This year]"


def test_one_of_three_questionnaires_is_proposed_and_pooling_them_is_said():
    data = fa.read(FORMS)
    assert spans(data) == [(7, 16), (7, 29), (17, 23), (24, 29)]
    assert data.blocks[2].title.startswith(
        "Thinking about the last month, how much do you agree? (6 items"
    )
    assert not pooling(data, data.blocks[0].items)
    notices = fa.analyze(data, items=data.blocks[1].items[1:], factors=4).notices
    (said,) = (notice.message for notice in notices if notice.kind == "pooled")
    assert "3 blocks" in said
    assert "about social media?” (9 items)" in said


@pytest.mark.parametrize("kind", ["numbers", "words"])
def test_background_questions_and_attention_checks_stay_out(kind):
    data = fa.read(STUDIES / f"wenjuanxing_{kind}.xlsx")
    assert data.blocks[0].items == (*names(8, "Q5_"), "Q6", "Q7", "Q8", "Q10", "Q11", "Q12", "Q13")
    assert (data.by_name["Q9"].role, bool(data.by_name["Q9"].scale)) == ("metadata", True)


def test_practices_after_knowledge_and_attitudes_are_items():
    headers = [*names(5, "knowledge"), *names(5, "attitude"), *names(3, "practice")]
    assert len(opened(headers, *rated(scores(80, 13))).blocks[0].items) == 13


def test_a_long_list_of_tick_boxes_does_not_outrank_a_scale():
    answers, ticks = rated(scores(150, 6)), rated(scores(150, 25, 1), 0, 1)
    assert_array_equal(
        analysed(opened(names(25, "app") + names(6), *np.hstack([ticks, answers]))), answers
    )


@pytest.mark.parametrize("headers", [names(16, "Q"), names(8, "anx") + names(8, "dep")])
@pytest.mark.parametrize(
    "ranges", [((1, 4), (1, 5)), ((1, 7), (1, 6)), ((0, 4), (1, 4)), ((0, 3), (0, 4))]
)
def test_neighbouring_scales_that_differ_by_a_point_are_two_blocks(headers, ranges):
    parts = [rated(scores(120, 8, seed), *ends) for seed, ends in enumerate(ranges)]
    assert spans(opened(headers, *np.hstack(parts))) == [(1, 8), (9, 16)]


def test_a_questionnaire_in_several_grids_is_offered_whole():
    headers = [f"VVIQ{grid}_{k}" for grid in (1, 2) for k in range(1, 5)] + names(6, "SUIS")
    assert (1, 8) in spans(opened(headers, *rated(scores(80, 14))))


def test_the_reasons_are_kept_by_name_and_worded_afresh():
    data = fa.read(IMPORT / "practice_item.csv")
    said = explained(data)
    assert "PRACTICE TONE_1 (not an item): It is a practice item, before the real ones." in said
    assert explained(saved(data)[0]) == said


def test_a_scale_comes_before_a_longer_ranking():
    answers, ranks = rated(scores(60, 5)), 1 + scores(60, 9).argsort(axis=1)
    assert_array_equal(
        analysed(opened(names(9, "rank") + names(5), *np.hstack([ranks, answers]))), answers
    )


def test_a_battery_of_tests_comes_before_a_few_background_ratings():
    tests = (50 + 10 * scores(60, 8)).round(1)
    data = opened(
        ["sleep", "diet", "sport", *names(8)], *np.hstack([rated(scores(60, 3, 1)), tests])
    )
    assert_array_equal(analysed(data), tests)


def test_bookkeeping_is_known_by_its_platform_or_its_cells():
    headers = ["submitdate", "lastpage", "seen", "ticket", *names(4)]
    rows = (
        ["", 1 + k % 5, f"2024-03-{1 + k % 9:02}", 7 * k + 50, *x]
        for k, x in enumerate(rated(scores(60, 4)))
    )
    roles = [column.role for column in opened(headers, *rows).columns[:4]]
    assert roles == ["metadata", "metadata", "metadata", "id"]


def test_a_dash_of_another_length_parts_no_item_from_its_grid():
    headers = [f"How true is this? Pick one. {'-' if k else '–'} Item {k}" for k in range(9)]
    data = opened(names(9), headers, *rated(scores(60, 9)))
    assert data.shared_question(data.blocks[0].items) == "How true is this? Pick one."
    assert spans(data) == [(1, 9)]


def test_rounded_means_are_no_items_whatever_their_names():
    answers = rated(scores(90, 10))
    means = np.floor(answers.reshape(90, 2, 5).mean(2) + 0.5)
    data = opened(names(12), *np.hstack([answers, means]))
    assert_array_equal(analysed(data), answers)
    assert data.notices[0].items == ("q11", "q12")


def test_pooling_accounts_for_every_item():
    data = fa.read(IMPORT / "suffix_hides_questionnaire.csv")
    assert [len(part) for part in pooled_blocks(data, data.blocks[1].items)] == [12, 3, 5]


def survey(**columns):
    return opened(columns, *zip(*columns.values(), strict=True))


def background(answers):
    """Three questions with the same answers, each followed by one with its own."""
    rng = np.random.default_rng(0)
    own = {"fan": ["cat", "dog"], "seen": ["bus", "car"], "owns": ["tea", "milk"]}
    found = {}
    for name, others in own.items():
        found |= {name: rng.choice(answers, 200), f"{name} which": rng.choice(others, 200)}
    return found


@pytest.mark.parametrize("answers", [["Yes", "No"], [1, 2, 3, 4], ["Red", "Green", "Blue"]])
def test_unrelated_background_questions_are_no_questionnaire(answers):
    with pytest.raises(fa.InputError, match="No block of three or more items"):
        analysed(survey(**background(answers)))


def test_unrelated_questions_can_still_be_chosen():
    assert analysed(survey(**background(["Yes", "No"])), "fan,seen,owns").shape == (200, 3)
    with pytest.raises(fa.InputError, match="order of the answers"):
        analysed(survey(**background(["Red", "Green", "Blue"])), "fan,seen,owns")


def test_questionnaires_are_not_pooled_across_another():
    headers = [*names(6, "trust"), *names(9, "mood"), *names(5, "risk")]
    parts = [rated(scores(99, 6)), rated(scores(99, 9, 1), 1, 7), rated(scores(99, 5, 2))]
    assert spans(opened(headers, *np.hstack(parts))) == [(7, 15), (1, 6), (16, 20)]
    headers[15:] = names(11, "trust")[6:]
    assert spans(opened(headers, *np.hstack(parts))) == [(1, 20), (7, 15)]


def test_a_questionnaire_that_mixes_two_ranges_stays_whole():
    tops = [2, 3, 3, 2, 3, 3, 3, 3, 2, 2, 2, 2, 2, 2, 2, 3]
    columns = [rated(z, 0, top) for z, top in zip(scores(900, 16).T, tops, strict=True)]
    data = opened(names(16, "WISE"), *np.transpose(columns))
    assert [len(block.items) for block in data.blocks] == [16]
    assert [column.scale.high for column in data.columns] == tops


def test_items_that_sound_like_background_stay_amid_their_questionnaire():
    headers = ["support", "exercise", "BMI", "smoking", "alcohol", "sleep", "coping"]
    wording = ["I get support", "I keep fit", "", "I smoke", "Average intake", "I rest", "I cope"]
    answers = rated(scores(200, 7), 0, 3)
    answers[:170, 3] = 3
    assert_array_equal(analysed(opened(headers, wording, *answers)), answers)


def test_a_run_of_items_comes_before_more_yes_or_no_questions():
    rng = np.random.default_rng(0)
    ticks, answers = rated(scores(120, 9, 1), 0, 1), rated(scores(120, 6))
    asked = {}
    for k, name in enumerate(["pet", "car", "gym", "bike", "cook", "swim", "sing", "ski", "row"]):
        asked[name] = np.array(["No", "Yes"])[ticks[:, k]]
        if k % 3 == 2:
            asked[f"{name} which"] = rng.choice([f"{name} red", f"{name} blue"], 120)
    items = dict(zip(["calm", "warm", "bold", "kind", "shy", "glad"], answers.T, strict=True))
    assert_array_equal(analysed(survey(**asked, **items)), answers)


@pytest.mark.parametrize(("loose", "proposal"), [(10, (11, 18)), (13, (1, 13))])
def test_a_series_of_names_outweighs_a_few_more_ratings_without_one(loose, proposal):
    headers = [*(f"feels {letter * 3}" for letter in "abcdefghijklm"[:loose]), *names(8, "well")]
    parts = [rated(scores(150, loose, 1), 1, 5), rated(scores(150, 8), 1, 7)]
    assert spans(opened(headers, *np.hstack(parts)))[0] == proposal


@pytest.mark.parametrize("seed", range(4))
def test_a_long_questionnaire_of_few_people_stays_whole_and_its_codes_are_asked_about(seed):
    rng = np.random.default_rng(seed)
    liking = rng.normal(rng.uniform(4, 7, 150), 1.2, (25, 150)).round().clip(1, 9)
    liking[:, :3] = rng.integers(5, 8, (25, 3))
    liking[0, 9], liking[:, 42] = 10, [1] * 7 + [10] * 13 + [11] * 5
    data = opened([f"food_{a}{b}" for a in "abcdefghij" for b in "klmnopqrstuvwxy"], *liking)
    assert [len(block.items) for block in data.blocks] == [150]
    assert {value.code for value in data.suspect_values if value.status == "open"} == {10, 11}


def letters(count, stem="asks"):
    """Headers that make no series."""
    return [f"{stem} {a}{b}" for a in "bcdfghjk" for b in "lmnpqrs"][:count]


def amid_choices(answers, choices=6):
    """After some questions that are no ratings."""
    rng = np.random.default_rng(0)
    texts = [rng.choice([f"red {k}", f"blue {k}"], len(answers)) for k in range(choices)]
    return opened(letters(choices + answers.shape[1]), *zip(*texts, *answers.T, strict=True))


KINDS = {
    "ratings": rated,
    "yes or no": lambda z: rated(z, 0, 1),
    "measures": lambda z: (500 + 40 * z).round(1),
}


@pytest.mark.parametrize(
    ("kind", "related", "fewest"),
    [
        ("ratings", True, 3),
        ("ratings", False, 4),
        ("yes or no", True, 5),
        ("yes or no", False, 8),
        ("measures", True, 5),
        ("measures", False, 44),  # nearly all of the questions
    ],
)
def test_the_less_their_answers_say_the_more_columns_it_takes(kind, related, fewest):
    z = scores(300, fewest) if related else np.random.default_rng(1).normal(size=(300, fewest))
    assert spans(amid_choices(KINDS[kind](z))) == [(7, 6 + fewest)]
    assert spans(amid_choices(KINDS[kind](z[:, 1:]))) == []


@pytest.mark.parametrize(("after", "end"), [(1, 6), (2, 9)])
def test_another_question_parts_a_lone_rating_from_a_questionnaire_but_not_its_rest(after, end):
    columns = [*rated(scores(90, 6 + after)).T]
    columns.insert(6, ["cat", "dog", "eel"] * 30)
    assert spans(opened(letters(len(columns)), *zip(*columns, strict=True))) == [(1, end)]


def test_open_answers_between_ratings_part_nothing():
    remarks = [f"because of what happened on day {k}" for k in range(90)]
    columns = [each for answers in rated(scores(90, 5)).T for each in (answers, remarks)]
    assert spans(opened(letters(10), *zip(*columns, strict=True))) == [(1, 9)]


def test_series_that_take_turns_on_three_scales_are_three_blocks():
    parts = [rated(scores(150, 6, top), 1, top) for top in (4, 7, 10)]
    headers = [f"{stem}{k}" for k in range(1, 7) for stem in ("often", "hard", "cost")]
    data = opened(headers, *np.stack(parts, axis=2).reshape(150, -1))
    assert spans(data) == [(1, 16), (2, 17), (3, 18)]


@pytest.mark.parametrize(("second", "proposed"), [(8, 12), (9, 21)])
def test_grids_of_like_length_are_taken_for_one_questionnaire(second, proposed):
    headers = [f"At home? [{x}]" for x in letters(12)] + [
        f"At work? [{x}]" for x in letters(second, "says")
    ]
    assert len(opened(headers, *rated(scores(90, 12 + second))).blocks[0].items) == proposed


def test_sliders_are_a_rating_scale():
    sliders = np.random.default_rng(0).integers(0, 101, (200, 7))
    data = opened(letters(12), *np.hstack([rated(scores(200, 5)), sliders]))
    assert spans(data) == [(6, 12), (1, 5)]


def test_totals_of_totals_are_left_out_but_shares_are_no_totals():
    tests = (50 + 10 * scores(90, 6)).round()
    halves = tests.reshape(90, 2, 3).sum(2)
    data = opened(letters(9), *np.column_stack([halves.sum(1), tests, (halves / 3).round(2)]))
    assert_array_equal(analysed(data), tests)
    shares = (100 * tests / tests.sum(1, keepdims=True)).round(3)
    assert spans(opened(letters(7), *np.column_stack([shares, tests[:, 0]]))) == [(1, 7)]


@pytest.mark.parametrize(("n", "proposal"), [(20, (1, 12)), (21, (1, 21))])
def test_a_questionnaire_too_long_for_its_respondents_is_offered_by_its_sections(n, proposal):
    columns = [*rated(scores(n, 20)).T]
    columns.insert(12, [f"because of what happened on day {k}" for k in range(n)])
    assert spans(opened(letters(21), *zip(*columns, strict=True)))[0] == proposal


@pytest.mark.parametrize(("married", "proposal"), [(19, (10, 24)), (21, (1, 24))])
def test_items_that_few_were_asked_part_a_block_that_they_would_spoil(married, proposal):
    answers = rated(scores(40, 24)).astype(object)
    answers[married:, 7:9] = ""
    assert spans(opened(names(24), *answers))[0] == proposal


@pytest.mark.parametrize(("unknown", "proposal"), [(8, (9, 14)), (10, (1, 10))])
def test_answers_in_no_known_order_count_for_less(unknown, proposal):
    places = np.array(["Home", "Park", "Cafe", "Library"])[rated(scores(90, unknown, 1), 0, 3)]
    rows = np.hstack([places, rated(scores(90, 6))])
    assert spans(opened([*names(unknown, "where"), *names(6, "calm")], *rows))[0] == proposal


@pytest.mark.parametrize(
    "recoded", [lambda x: 5 - x, lambda x: np.array([0, 0, 3, 2, 1, 4])[x], lambda x: x / 7]
)
def test_recoded_copies_are_no_items(recoded):
    answers = rated(scores(90, 6))
    assert spans(opened(letters(12), *np.hstack([answers, recoded(answers)]))) == [(1, 6)]


@pytest.mark.parametrize("transformed", [np.log, np.negative])
def test_a_transformed_measure_is_a_copy(transformed):
    times = (500 + 40 * scores(90, 5)).round(1)
    data = opened(letters(6), *np.column_stack([times, transformed(times[:, 0]).round(6)]))
    assert_array_equal(analysed(data), times)


@pytest.mark.parametrize(("reporters", "items"), [(4, 6), (5, 5)])
def test_two_symptoms_of_the_same_few_people_are_no_copies(reporters, items):
    rare = np.arange(90) < reporters
    data = opened(names(6), *np.column_stack([rated(scores(90, 4), 0, 1), rare, rare]))
    assert len(data.blocks[0].items) == items


@pytest.mark.parametrize(
    ("sizes", "proposed"),
    [
        ((8, 1), 8),
        ((7, 1), 8),
        ((9, 4, 4, 4, 4), 9),
        ((9, 4, 4, 4, 4, 4), 29),
        ((16, 16), 32),
        ((17, 17), 17),
    ],
)
def test_a_series_that_stands_out_is_proposed_without_its_neighbours(sizes, proposed):
    stems = ("calm", "bold", "kind", "warm", "glad", "keen")
    headers = [name for size, stem in zip(sizes, stems, strict=False) for name in names(size, stem)]
    data = opened(headers, *rated(scores(90, len(headers))))
    assert data.blocks[0].items == tuple(headers[:proposed])


def test_items_that_are_marked_as_reversed_are_no_other_questionnaire():
    headers = [f"s{k}_pre{'' if k % 4 else 'R'}" for k in range(1, 18)]
    assert spans(opened(headers, *rated(scores(90, 17))))[0] == (1, 17)


def test_orders_of_display_and_choices_of_one_box_are_no_blocks():
    orders = 1 + scores(90, 12).reshape(90, 3, 4).argsort(2).reshape(90, 12)
    assert spans(opened(letters(12), *orders)) == []
    assert spans(opened(letters(9), *np.eye(9, dtype=int)[scores(90, 9).argmax(1)])) == []


def test_symptoms_that_few_report_are_a_block():
    reported = np.zeros((400, 8), int)
    reported[:30] = rated(scores(30, 8), 0, 1)
    assert spans(opened(names(8), *reported)) == [(1, 8)]


@pytest.mark.parametrize(("items", "first"), [(4, 5), (5, 1)])
def test_five_ratings_come_before_any_number_of_measures(items, first):
    rows = np.hstack([rated(scores(90, items)), (500 + 40 * scores(90, 12, 1)).round(1)])
    assert spans(opened([*names(items, "calm"), *names(12, "test")], *rows))[0][0] == first


@pytest.mark.parametrize(("top", "items"), [(4, 13), (3, 10)])
def test_items_amid_a_series_join_it_if_their_range_is_a_point_shorter(top, items):
    z = scores(900, 13)
    answers = np.hstack([rated(z[:, :5]), rated(z[:, 5:8], 1, top), rated(z[:, 8:])])
    assert len(opened(names(13, "well"), *answers).blocks[0].items) == items


@pytest.mark.parametrize(
    "name",
    [
        *("pss{k}_{word}", "{word}_pss{k}", "{word}{k}", "pss{k}{word}", "pss{k}_{sex}"),
        *("pss{k}_T{t}", "T{t}_pss{k}", "w{t}pss{k}", "PSS{k}_{t}", "PSS{word}{k}"),
        *("pss{k}_{t}mo", "pss{k}.{letter}", "pss{k}{form}", "pss{k}_{visit}"),
    ],
)
def test_a_questionnaire_that_was_given_twice_is_proposed_once(name):
    marks = {"word": ("pre", "post"), "sex": "fm", "t": "12", "letter": "xy"}
    marks |= {"visit": ("bl", "fu"), "form": "ab"}
    rounds = [{kind: both[turn] for kind, both in marks.items()} for turn in (0, 1)]
    headers = [name.format(k=k, **each) for each in rounds for k in range(1, 11)]
    assert spans(opened(headers, *rated(scores(90, 20)))) == [(1, 10), (11, 20), (1, 20)]


@pytest.mark.parametrize(("same", "proposed"), [(True, 8), (False, 16)])
@pytest.mark.parametrize("items", [names(8, "Q"), letters(8)])
def test_names_that_could_be_facets_are_occasions_if_the_means_recur(items, same, proposed):
    means = np.linspace(-0.8, 0.8, 8)
    both = np.append(means, means if same else np.roll(means, 1))
    headers = [f"{item}.{turn}" for turn in (1, 2) for item in items]
    assert len(opened(headers, *rated(scores(200, 16) + both)).blocks[0].items) == proposed


@pytest.mark.parametrize("scales", [names(8, "Q"), names(8, "Frage"), letters(8)])
def test_short_scales_whose_items_have_like_means_are_no_occasions(scales):
    means = np.repeat(np.linspace(-0.8, 0.8, 8), 3)
    headers = [f"{scale}_{k}" for scale in scales for k in (1, 2, 3)]
    assert len(opened(headers, *rated(scores(200, 24) + means)).blocks[0].items) == 24


def test_each_of_several_questionnaires_is_offered_by_occasion():
    sizes = {"PHQ": 9, "GAD": 7}
    headers = [f"{x}_{t}" for scale, p in sizes.items() for t in (1, 2) for x in names(p, scale)]
    first, _, *scales = spans(opened(headers, *rated(scores(90, 32))))
    assert (first, scales) == ((1, 25), [(1, 9), (10, 18), (19, 25), (26, 32), (1, 32)])


def test_the_subscales_of_one_occasion_stay_together():
    headers = [f"{x}{k}_{t}" for x in ("anx", "dep") for k in range(1, 6) for t in ("pre", "post")]
    assert opened(headers, *rated(scores(90, 20))).blocks[0].items == tuple(headers[::2])


@pytest.mark.parametrize(("items", "proposed"), [(4, 12), (5, 5)])
def test_items_that_follow_again_word_for_word_are_another_block(items, proposed):
    wording = [f"I often feel {x}" for x in letters(items)] * 3
    data = opened(names(3 * items), wording, *rated(scores(90, 3 * items)))
    assert len(data.blocks[0].items) == proposed


@pytest.mark.parametrize(
    "headers",
    [
        [f"{x}{facet}_{k}" for k in (1, 2) for facet in (1, 2) for x in ("NEU", "EXT", "OPE")],
        [f"{x}_{k}" for k in (1, 2) for x in "EACNOH"],
        [f"N{facet}_{k}" for k in (1, 2) for facet in range(1, 7)],
        [*names(4, "ZTPI_PN"), *names(4, "ZTPI_PH"), *names(4, "ZTPI_FU")],
        [*names(4, "STAI_T"), *names(4, "STAXI_T"), *names(4, "STCI_T")],
        [*names(4, "T"), *names(4, "W"), *names(4, "F")],
        [f"T{theme}.{k}" for theme in (1, 2, 3) for k in range(1, 5)],
        [f"item{k}_{x}" for x in ("F1", "F2") for k in range(1, 7)],
        [f"PANAS{k}_{x}" for x in ("pos", "neg") for k in range(1, 7)],
        [f"HADS{k}{x}" for x in "AD" for k in range(1, 7)],
        [f"item{k}_{x}" for x in ("anx", "dep") for k in range(1, 7)],
        [*names(4, "PRESS"), *names(4, "POSTURE"), *names(4, "BASE")],
    ],
)
def test_facets_and_subscales_are_no_occasions(headers):
    assert len(opened(headers, *rated(scores(90, 12))).blocks[0].items) == 12


def test_the_lettered_parts_of_a_question_are_a_series():
    headers = ["Q4", *(f"Q{k}{x}" for k in (5, 6) for x in "abcdef"), "Q7"]
    assert spans(opened(headers, *rated(scores(90, 14)))) == [(1, 14), (2, 7), (8, 13)]


def test_a_worded_item_that_sounds_like_background_stays_amid_its_like():
    headers = [f"share_{x}" for x in ("photos", "work", "religion", "income", "health", "pets")]
    words = np.array(["Never", "Rarely", "Sometimes", "Often", "Always"])
    answers = rated(scores(90, 6))
    assert_array_equal(analysed(opened(headers, *words[answers - 1])), answers)


def test_unnamed_items_between_two_series_stay_all_together():
    columns = [*rated(scores(90, 17)).T]
    columns.insert(7, ["cat", "dog", "eel"] * 30)
    headers = [*names(7, "calm"), *letters(4), *names(7, "bold")]
    assert len(opened(headers, *zip(*columns, strict=True)).blocks[0].items) == 17


def test_a_question_that_was_asked_twice_has_two_titles():
    headers = [f"{time}_{k}" for time in ("pre", "post") for k in range(1, 7)]
    wording = [f"How do you feel today? - I feel {x}" for x in letters(6)] * 2
    data = opened(headers, wording, *rated(scores(90, 12)))
    assert [block.title for block in data.blocks[:2]] == [
        f"{time}_1 …: How do you feel today? (6 items, rated 1–5)" for time in ("pre", "post")
    ]
    assert pooling(data, headers).endswith("(pre_1 … pre_6) and 6 items (post_1 … post_6).")


def test_reversed_items_whose_labels_keep_their_numbers_stay_in_their_block(tmp_path):
    frame = pd.DataFrame(rated(scores(90, 8)), columns=[f"{x}{k}" for k in (1, 2) for x in "EACN"])
    plain, turned = {1: "1: No", 5: "5: Yes"}, {1: "5: Yes", 2: "4", 4: "2", 5: "1: No"}
    labels = {name: (plain, turned)[k % 2] for k, name in enumerate(frame)}
    pyreadstat.write_sav(frame, tmp_path / "a.sav", variable_value_labels=labels)
    assert spans(fa.read(tmp_path / "a.sav")) == [(1, 8)]


def test_a_lone_question_between_two_series_is_no_item():
    columns = [*rated(scores(90, 15)).T]
    columns.insert(7, ["cat", "dog", "eel"] * 30)
    headers = [*names(7, "calm"), "pet", "rooms", *names(7, "bold")]
    assert "rooms" not in opened(headers, *zip(*columns, strict=True)).blocks[0].items


def test_facets_that_take_turns_may_have_like_means():
    facets = ["SD", "ST", "HE", "AC", "PO", "SE", "CO", "TR"]
    headers, means = [f"{x}{k}" for k in (1, 2) for x in facets], np.linspace(-0.8, 0.8, 8)
    assert len(opened(headers, *rated(scores(200, 16) + np.tile(means, 2))).blocks[0].items) == 16


def test_the_first_items_of_a_grid_are_no_background():
    asked = ["How many days are you tired?", "How long are you sad?", *letters(10)]
    headers = [f"Think of the last two weeks. [{x}]" for x in asked]
    assert len(opened(headers, *rated(scores(90, 12))).blocks[0].items) == 12


@pytest.mark.parametrize(("stem", "count"), [("GHQ", 12), ("Q", 7), ("VAR000", 7), ("Soru", 7)])
def test_value_labels_do_not_part_a_questionnaire_that_has_a_name(tmp_path, stem, count):
    frame = pd.DataFrame(1.0 * rated(scores(90, 12), 1, 4), columns=names(12, stem))
    better = dict(enumerate(["Better than usual", "As usual", "Less", "Much less"], 1))
    worse = dict(enumerate(["Not at all", "No more than usual", "More", "Much more"], 1))
    labels = {name: better if k < 7 else worse for k, name in enumerate(frame)}
    pyreadstat.write_sav(frame, tmp_path / "a.sav", variable_value_labels=labels)
    assert fa.read(tmp_path / "a.sav").blocks[0].items == tuple(frame.columns[:count])


def test_chinese_questions_that_end_on_is_ask_about_the_background():
    asked = ["您驾驶的主要目的是?", "您通常驾驶的车辆类型是?"]
    items = [f"您认为智能驾驶功能很{word}?" for word in "好快稳准妙棒贵难"]
    data = opened([f"{k}. {x}" for k, x in enumerate(asked + items, 1)], *rated(scores(90, 10)))
    assert data.blocks[0].items == tuple(names(10, "Q")[2:])
