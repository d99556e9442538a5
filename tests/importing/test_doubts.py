"""Values that would spoil a result unasked, and the range that an item is reversed in."""

import shlex

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import fa_model as fa
from fa_model.cli.arguments import READING, given, parse
from fa_model.explore.stability.levels import levels_of
from fa_model.importing.sources import reread
from tests.importing.answers import rated, scores
from tests.importing.files import analysed, fixed, names, opened, ratings
from tests.samples import DATA
from tests.study.projects import reopened

RESULTS = DATA / "faults" / "results"


def ranges(data):
    return [column.scale and (column.scale.low, column.scale.high) for column in data.columns]


def by_hint(path, question):
    """Read again with the first flag that the question's hint gives."""
    flags = shlex.split(question.hint.split(" use ")[1].split(". To")[0])
    return fa.read(path, **given(parse([str(path), *flags]), READING))


@pytest.mark.parametrize(
    ("name", "value"),
    [("absentees_zero", 0), ("scattered_zeros", 0), ("typing_error", 1045), ("opt_out_six", 6)],
)
def test_a_value_that_is_no_answer_is_asked_about(name, value):
    data, frame = fa.read(path := RESULTS / f"{name}.csv"), pd.read_csv(path)
    (question,) = data.questions
    assert question.message.startswith(f"{value} occurs")
    assert_array_equal(analysed(fixed(data, question.fixes[0])), frame.replace(value, np.nan))
    assert_array_equal(analysed(by_hint(path, question)), frame.replace(value, np.nan))
    assert_array_equal(analysed(fixed(data, question.fixes[1])), frame)


CLEAN = {
    "scaled": lambda z: (10 + 3 * z).round().clip(1, 19),
    "times": lambda z: np.exp(6 + 0.6 * z).round(),
    "floor": lambda z: (8 + 10 * z).round(1).clip(0),
    "sliders": lambda z: (35 + 22 * z).round().clip(0, 100),
    "ratings": lambda z: rated(z + 0.5, 1, 6),
    "extreme responders": lambda z: rated(z * np.exp(z[::-1, :1] / 2), 1, 5),
}


@pytest.mark.parametrize("kind", CLEAN)
def test_clean_answers_raise_no_question(kind):
    for seed, n in enumerate([60, 200, 600]):
        assert not opened(names(9), *CLEAN[kind](scores(n, 9, seed))).questions


@pytest.mark.parametrize("kind", ["scaled", "times"])
@pytest.mark.parametrize("rows", [True, False])
def test_zeros_near_the_lowest_scores_are_told_by_who_has_them(kind, rows):
    values = CLEAN[kind](scores(300, 9))
    values[np.s_[:4] if rows else np.random.default_rng(0).random(values.shape) < 0.03] = 0
    assert opened(names(9), *values).questions[0].message.startswith("0 occurs")


@pytest.mark.parametrize(("top", "code"), [(5, 6), (5, 0), (7, 8)])
@pytest.mark.parametrize("where", ["anywhere", "some people", "two late items", "a subscale"])
def test_an_opt_out_next_to_the_scale_is_asked_about(top, code, where):
    for seed in range(3):
        rng = np.random.default_rng(seed)
        answers = rated(np.hstack([scores(150, 18, seed), -scores(150, 18, seed + 9)]), 1, top)
        chance = {
            "anywhere": 0.02,
            "some people": rng.gamma(0.5, 0.08, (150, 1)),
            "two late items": 0.15 * np.isin(range(36), [31, 35]),
            "a subscale": np.outer(np.arange(150) < 15, np.arange(36) >= 18),
        }[where]
        answers[rng.random(answers.shape) < chance] = code
        data = opened(names(36), *answers)
        assert [value.code for value in data.suspect_values] == [code]
        assert len(data.blocks[0].items) == 36


@pytest.mark.parametrize("seed", range(4))
def test_a_digit_too_many_among_reaction_times_is_asked_about(seed):
    times = np.exp(6 + 0.4 * scores(200, 9, seed)).round()
    times[np.argsort(times[:, 2])[100], 2] *= 10
    assert [value.code for value in opened(names(9), *times).suspect_values] == [times.max()]


def notices(data, kind):
    return [notice for notice in fa.analyze(data, factors=1).notices if notice.kind == kind]


def test_an_income_that_may_be_real_is_named_with_its_effect():
    incomes = np.exp(10 + 0.7 * scores(200, 6, 1)).round().clip(max=100_000)
    assert not notices(opened(names(6), *incomes), "outlying_value")
    incomes[np.argsort(incomes[:, 2])[100], 2] = 250_000
    data = opened(names(6), *incomes)
    (notice,) = notices(data, "outlying_value")
    rest = incomes[incomes[:, 2] < 250_000]
    before, after = (np.corrcoef(x.T)[2] for x in (incomes, rest))
    other = np.abs(before - after).argmax()
    effect = f"q{other + 1} from {after[other]:.2f} to {before[other]:.2f}".replace("0.", ".")
    assert effect in notice.message
    assert np.isnan(analysed(fixed(data, notice.fixes[0]))).sum() == 1
    assert fa.analyze(data, factors=1, **notice.fixes[1].options).notices == ()
    assert not notices(opened(names(6), *incomes, real_answers="250000"), "outlying_value")


@pytest.mark.parametrize(("low", "high"), [(1, 5), (0, 3), (1, 7)])
def test_a_top_answer_that_nobody_may_have_chosen_is_offered_where_items_are_reversed(low, high):
    z = scores(100, 6) * [-1, 1, 1, 1, 1, 1]
    answers = low + np.digitize(z, np.linspace(1.8, -1, high - low - 1)[::-1])
    data = opened(names(6), *answers)
    (notice,) = notices(data, "assumed_range")
    assert f"q1 on a range of {low} to {high - 1}" in notice.message
    same, wider = (fixed(data, fix) for fix in notice.fixes)
    assert not notices(same, "assumed_range")
    means = fa.analyze(wider, factors=1).scale_scores.iloc[:, 0]
    assert_allclose(means, (low + high - answers[:, 0] + answers[:, 1:].sum(1)) / 6)
    for sure in (rated(2 * z, low, high - 1), answers[:, 1:]):
        assert not notices(opened(names(sure.shape[1]), *sure), "assumed_range")


@pytest.mark.parametrize(
    ("words", "told"),
    [("Never|Rarely|Sometimes|Often", 1), ("Strongly disagree|Disagree|Agree|Strongly agree", 0)],
)
def test_words_may_show_that_a_rare_top_answer_is_the_last(words, told):
    answers = np.digitize(scores(100, 6) * [-1, 1, 1, 1, 1, 1], [-1, 0.4, 1.8])
    data = opened(names(6), *np.array(words.split("|"))[answers])
    assert len(notices(data, "assumed_range")) == told


def test_a_scale_that_never_reaches_its_neighbours_top_is_offered_either_range():
    own = np.digitize(scores(60, 4) * [-1, 1, 1, 1], [-1.5, 0, 1.5]) + 1
    data = opened(names(8), *np.hstack([own, rated(scores(60, 4, 1))]))
    (notice,) = (x for x in fa.analyze(data, factors=2).notices if x.kind == "assumed_range")
    assert ranges(data) == [(1, 5)] * 8
    assert ranges(fixed(data, notice.fixes[0])) == [(1, 4)] * 4 + [(1, 5)] * 4


def test_a_remark_that_recurs_in_one_column_is_still_decided_by_its_places():
    rows = rated(scores(60, 6), 1, 5).astype(object)
    rows[:4, 1] = "ask Dr Kay"
    data = opened(names(6), *rows)
    assert "Kay" not in repr(data.questions[0].fixes) + data.questions[0].hint
    assert np.isnan(analysed(fixed(data, data.questions[0].fixes[0]))).sum() == 4


def test_both_sides_of_a_long_bipolar_scale_are_answers_though_one_end_is_unchosen():
    answers = rated(scores(40, 8), -5, 5).clip(-4)
    data = opened(names(8), *answers)
    assert (ranges(data), data.suspect_values) == ([(-5, 5)] * 8, ())


def test_a_slip_is_blanked_only_where_it_is_one(tmp_path):
    values = (100 + 15 * scores(200, 6)).round(1)
    values[:, 5] = (values[:, 5] * 10).round(1)
    values[3, 0] = values[4, 5] = 1000.5
    pd.DataFrame(values, columns=names(6)).to_csv(path := tmp_path / "a.csv", index=False)
    data = fa.read(path)
    for decided in (fixed(data, data.questions[0].fixes[0]), by_hint(path, data.questions[0])):
        assert np.argwhere(np.isnan(analysed(decided))).tolist() == [[3, 0]]


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("sliders", [(0, 100)] * 15),
        ("four_beside_five", [(1, 4)] * 5 + [(1, 5)] * 10),
        ("mixed_ranges", [(1, 4), (1, 2), (1, 4), (1, 3), (1, 10), (1, 2)]),
        ("unchosen_end_point", [(1, 6)] * 6),
        ("unchosen_end_point_worded", [(1, 6)] * 6),
    ],
)
def test_each_item_has_its_own_range(name, wanted):
    data = fa.read(RESULTS / f"{name}.csv")
    assert (ranges(data), data.questions) == (wanted, ())
    if "worded" not in name:
        assert ranges(fa.analyze(pd.read_csv(data.source), factors=1).dataset) == wanted


def test_an_unchosen_worded_end_keeps_its_number():
    numbers, words = (fa.read(RESULTS / f"unchosen_end_point{x}.csv") for x in ("", "_worded"))
    assert_array_equal(analysed(words), analysed(numbers))


@pytest.mark.parametrize("given", ["1-7", (1, 7), "q1:q6=1 to 7", {"1:6": (1, 7)}])
def test_the_user_gives_the_range_in_which_items_are_reversed(given):
    answers = rated(scores(100, 6) * [-1, 1, 1, 1, 1, 1], 1, 6)
    data = opened(names(6), *answers, response_range=given)
    assert data.options.response_range == ((1, 7, tuple(names(6))),)
    means = fa.analyze(data, factors=1).scale_scores.iloc[:, 0]
    assert_allclose(means, (8 - answers[:, 0] + answers[:, 1:].sum(1)) / 6)


def test_a_given_range_decides_what_is_an_answer():
    path = RESULTS / "opt_out_six.csv"
    assert not fa.read(path, response_range="1-6").questions
    assert fa.read(path, response_range="1-4").questions[0].message.startswith("5 occurs")
    assert ranges(fa.read(RESULTS / "sliders.csv", response_range="A1=-1-100"))[0] == (-1, 100)
    for wrong in ("5-1", "low", "Z9=1-5"):
        with pytest.raises(fa.InputError):
            fa.read(path, response_range=wrong)


def test_worded_answers_move_into_a_given_range():
    answers = rated(scores(60, 6), 0, 3)
    words = np.array(["Never", "Sometimes", "Often", "Always"])[answers]
    assert_array_equal(analysed(opened(names(6), *words, response_range="0-3")), answers)


def test_a_range_survives_saving_and_an_update(tmp_path):
    frame = pd.read_csv(path := RESULTS / "four_beside_five.csv")
    study = reopened(fa.Study(fa.read(path, response_range="A1:A5=1-5")))
    frame.iloc[:, :0:-1].to_csv(tmp_path / "b.csv", index=False)
    assert ranges(fa.update_data(study, tmp_path / "b.csv").study.dataset) == [(1, 5)] * 14


@pytest.mark.parametrize(
    "header", ["weight", "Sample weight", "WT", "pspwght", "weight_final", "权重"]
)
def test_a_weight_is_never_an_item(header):
    weights = np.random.default_rng(0).gamma(4, 0.25, 80).round(3)
    frame = pd.DataFrame(scores(80, 4).round(2), columns=[*"abcd"])
    frame.insert(2, header, weights)
    for data, items in ((opened(frame.columns, *frame.values), "a:d"), (frame, None)):
        result = fa.analyze(data, factors=1, items=items)
        assert (result.items, result.dataset.by_name[header].role) == ((*"abcd",), "weight")


def test_the_bodys_weight_is_a_measure():
    values = (70 + 9 * scores(80, 4)).round(1)
    assert_array_equal(analysed(opened(["waist", "weight", "chest", "hip"], *values)), values)


@pytest.mark.parametrize("code", [99, -99])
def test_a_code_in_a_frame_stays_with_a_warning(code):
    frame = pd.DataFrame(rated(scores(100, 6), 1, 5), columns=names(6))
    assert "missing_code" not in [x.kind for x in fa.analyze(frame, factors=1).notices]
    frame.iloc[:3, 1] = code
    with pytest.warns(UserWarning, match="Replace it with NaN"):
        result = fa.analyze(frame, factors=1)
    assert [x.items for x in result.notices if x.kind == "missing_code"] == [("q2",)]
    assert_array_equal(analysed(result.dataset), frame)


@pytest.mark.parametrize(
    ("code", "groups"), [(0, (1, 2)), (9, (1, 2)), (-99, ("Male", "Female")), ("x", ("M", "F"))]
)
def test_what_is_missing_in_the_items_is_no_gender(code, groups):
    rows = [[groups[k % 2], k % 3, *row] for k, row in enumerate(rated(scores(200, 6), 1, 5))]
    for row in rows[:12]:
        row[0] = code
    rows[20][3] = rows[21][3] = rows[22][3] = code
    data = opened(["gender", "children", *names(6)], *rows)
    if asked := [question for question in data.questions if "q2" in question.items]:
        data = fixed(data, asked[0].fixes[0])
    assert len(levels_of(data.by_name["gender"])[1]) == 2
    assert not np.isnan(data.by_name["children"].values).any()


def test_zero_stays_a_sex():
    rows = [[k % 2, *row] for k, row in enumerate(rated(scores(60, 6), 1, 5))]
    data = opened(["sex", *names(6)], *rows, missing_codes="0")
    assert levels_of(data.by_name["sex"])[1] == ["0", "1"]


@pytest.mark.parametrize(("end", "fix"), [(1, 1), (7, 2)])
def test_an_unfamiliar_word_may_be_an_end_of_the_scale(end, fix):
    answers = rated(scores(100, 6), 1, 7)
    data = opened(names(6), *np.where(answers == end, "Beyond words", answers.astype(str)))
    assert "or an end of the scale?" in data.questions[0].message
    assert_array_equal(analysed(fixed(data, data.questions[0].fixes[fix])), answers)


def test_a_remark_is_decided_by_its_place():
    rows = rated(scores(60, 6), 1, 5).tolist()
    rows[7][1] = "ask Dr Kay"
    data = opened(names(6), *rows)
    (fix,) = data.questions[0].fixes
    assert fix.reading == {"stray_cells": ((9, "q2"),)}
    assert "Kay" not in data.questions[0].hint
    assert np.argwhere(np.isnan(analysed(fixed(data, fix)))).tolist() == [[7, 1]]
    assert reread(fixed(data, fix), data.options).questions


def test_numbers_in_labels_give_way_to_words_that_contradict_them():
    labels = [
        "Strongly disagree (1)",
        "Disagree (2)",
        "Neutral (3)",
        "Agree (8)",
        "Strongly agree (4)",
    ]
    answers = rated(scores(60, 6), 1, 5)
    answers[answers[:, 0] == 4, 0] = 3
    assert_array_equal(analysed(opened(names(6), *np.array(labels)[answers - 1])), answers)


@pytest.mark.parametrize("code", [-1, 99])
def test_a_code_not_far_from_the_scores_is_asked_about(code):
    values = np.interp(scores(100, 6), (-2, 2), (5, 55)).round()
    values[:3, 0] = code
    assert [
        value.code for value in opened(names(6), *values).suspect_values if value.status == "open"
    ] == [code]


def test_unfamiliar_labels_in_alphabetical_order_are_asked_about(tmp_path):
    labels = dict(enumerate(["Boiling", "Cold", "Freezing", "Hot", "Tepid"], 1))
    frame = pd.DataFrame(rated(scores(60, 6)), columns=names(6))
    pyreadstat.write_sav(
        frame, tmp_path / "a.sav", variable_value_labels=dict.fromkeys(frame, labels)
    )
    assert [question.kind for question in fa.read(tmp_path / "a.sav").questions] == ["answer_order"]


def test_one_zero_far_below_the_scores_is_asked_about():
    values = (56 + 10 * scores(100, 6)).round()
    values[3, 0] = 0
    assert opened(names(6), *values).questions[0].message.startswith("0 occurs 1 time")


def test_sliders_with_other_ends_have_those():
    assert ranges(opened(names(6), *(30 * scores(200, 6)).round().clip(-50, 50))) == [(-50, 50)] * 6


@pytest.mark.parametrize(("low", "n"), [(0, 40), (0, 300), (1, 300)])
def test_an_11_for_no_answer_is_asked_about(low, n):
    answers = rated(scores(n, 8), low, 10)
    answers[np.random.default_rng(1).random(answers.shape) < 0.06] = 11
    data = opened(names(8), *answers)
    assert [(value.code, value.status) for value in data.suspect_values] == [(11, "open")]


def test_a_scale_from_1_to_11_is_not_doubted():
    data = opened(names(8), *rated(scores(300, 8), 1, 11))
    assert (data.columns[0].limits, data.questions) == ((1, 11), ())


def test_one_10_beside_many_9s_is_asked_about():
    answers = rated(scores(25, 40), 1, 9)
    answers[0, 20] = 10
    assert [value.code for value in opened(names(40), *answers).suspect_values] == [10]


def test_codes_of_10_and_11_in_one_item_are_asked_about():
    answers = np.minimum(rated(scores(25, 4), 1, 9), 8)
    answers[0, 0], answers[:, 3] = 9, np.repeat([1, 10, 11], [7, 13, 5])
    assert [value.code for value in opened(names(4), *answers).suspect_values] == [10, 11]


def test_many_counts_that_pass_11_are_not_doubted():
    counts = np.random.default_rng(0).poisson(np.exp(1 + 0.6 * scores(3000, 8)))
    assert not opened(names(8), *counts).questions


@pytest.mark.parametrize("count", [8, 20])
def test_rows_in_another_unit_are_named_and_can_be_left_out(count):
    times = (600 + 90 * scores(150, 9)).round()
    assert not notices(opened(names(9), *times), "outlying_rows")
    data = opened(names(9), *np.vstack([times[:count] / 1000, times[count:]]))
    (notice,) = notices(data, "outlying_rows")
    assert notice.message.startswith("Rows 2, 3")
    assert np.flatnonzero(~fixed(data, notice.fixes[0]).kept).tolist() == list(range(count))


@pytest.mark.parametrize(("low", "code"), [(1, 3), (1, 0), (0, 2), (0, -1)])
def test_a_code_beside_yes_and_no_is_asked_about_but_a_third_point_is_not(low, code):
    z = scores(300, 20, 1)
    answers = np.where(np.random.default_rng(1).random(z.shape) < 0.04, code, low + (z > 0))
    assert [value.code for value in opened(names(20), *answers).suspect_values] == [code]
    graded = np.where(z * np.sign(code - low - 0.5) > 1.75, code, low + (z > 0))
    assert not opened(names(20), *graded).suspect_values


@pytest.mark.parametrize("mark", ".,")
def test_thousands_beside_hundreds_are_no_fractions(tmp_path, mark):
    times = (1100 + 200 * scores(150, 6)).round()
    lines = [names(6), *([f"{x:,.0f}".replace(",", mark) for x in row] for row in times)]
    (tmp_path / "a.csv").write_text("\n".join(map(";".join, lines)))
    assert_array_equal(analysed(fa.read(tmp_path / "a.csv")), times)


AGREEMENT = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]


@pytest.mark.parametrize(
    ("labels", "share"),
    [
        ([*AGREEMENT, "No experience"], 0.3),
        ([*"ABCDE", "Nie wiem"], 0.08),
        (["No", "Yes", "Eh"], 0.05),
    ],
)
def test_a_label_does_not_make_an_opt_out_an_answer(labels, share):
    top, z = len(labels), scores(300, 12, 1)
    opting = np.random.default_rng(1).random(z.shape) < share

    def read(answers):
        return opened(names(12), *([f"{x:g} - {labels[int(x) - 1]}" for x in y] for y in answers))

    assert [x.code for x in read(np.where(opting, top, rated(z, 1, top - 1))).suspect_values] == [
        top
    ]
    if labels[0] != AGREEMENT[0]:
        assert not read(rated(z, 1, top)).suspect_values


@pytest.mark.parametrize(
    ("place", "word"), [(3, "Somewhat agree"), (4, "Totally agree"), (1, "Slightly disagree")]
)
def test_an_answer_that_one_item_words_differently_adds_no_point(place, word):
    answers = rated(scores(200, 12), 1, 5).astype(int)
    words = np.array(AGREEMENT, object)[answers - 1]
    words[answers[:, 3] == place + 1, 3] = word
    assert_array_equal(analysed(opened(names(12), *words)), answers)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_lines_that_stand_whole_in_one_cell_are_parted(tmp_path, suffix):
    answers = rated(scores(300, 6), 1, 5)
    lines = pd.Series(pd.DataFrame(answers, columns=names(6)).to_csv(index=False).splitlines())
    save = lines.to_csv if suffix == ".csv" else lines.to_excel
    save(tmp_path / f"a{suffix}", index=False, header=False)
    assert_array_equal(analysed(fa.read(tmp_path / f"a{suffix}")), answers)


def offered(data, **options):
    found = (x for x in fa.analyze(data, **options).notices if x.kind == "assumed_range")
    return [[fix.reading["response_range"][-1][:2] for fix in notice.fixes] for notice in found]


@pytest.mark.parametrize(("n", "top"), [(250, 4), (120, 4), (60, 10)])
def test_the_easy_and_the_hard_items_of_a_series_share_its_range(n, top):
    for seed in range(12):
        z = scores(n, 20, seed) + np.repeat([0.8, -0.8], [12, 8])
        data = opened(names(20), *np.digitize(z, np.linspace(-2, 2, top)))
        assert set(ranges(data)) == {(0, top)}
        assert len(data.blocks[0].items) == 20


@pytest.mark.parametrize("n", [150, 1500])
def test_a_reversed_item_that_stops_short_of_its_scale_is_offered_either_range(n):
    z = scores(n, 8)
    answers = rated(z)
    answers[:, 2] = rated(-z[:, 2], 1, 3)
    assert offered(opened(names(8), *answers), factors=1) == [[(1, 3), (1, 5)]]
    answers[:, 2] = 4 - answers[:, 2]
    assert not offered(opened(names(8), *answers), factors=1)


@pytest.mark.parametrize(("lowest", "wanted"), [(2, [[(1, 10), (0, 10)]]), (1, []), (0, [])])
def test_ten_points_whose_lowest_nobody_chose_may_start_at_0(lowest, wanted):
    answers = rated(scores(120, 8) * [-1, *[1] * 7], lowest, 10)
    assert offered(opened(names(8), *answers), factors=1) == wanted


@pytest.mark.parametrize(("n", "p", "level"), [(400, 5, 1), (100, 10, 1), (400, 21, 0)])
def test_counts_that_thin_out_are_one_block_and_raise_no_question(n, p, level):
    for seed in range(5):
        counts = np.random.default_rng(seed).poisson(np.exp(level + 0.5 * scores(n, p, seed)))
        data = opened(names(p), *counts)
        assert not data.questions
        assert_array_equal(analysed(data), counts)


def test_an_11_beside_skewed_ratings_is_no_count():
    answers = rated(scores(200, 8) - 1, 0, 10)
    answers[:12, 3] = 11
    assert [value.code for value in opened(names(8), *answers).suspect_values] == [11]


@pytest.mark.parametrize(
    ("answers", "code", "words"),
    [
        (rated(scores(150, 6), -3, 3), 9, "run from −3 to 3"),
        ((55 + 25 * scores(150, 6)).clip(0, 100).round(), -1, "run from 0 to 100"),
        ((50 + 10 * scores(150, 6)).round(), 99, "far from the other values"),
    ],
)
def test_a_doubted_code_is_no_part_of_the_range_that_it_is_set_against(answers, code, words):
    coded = np.where(np.random.default_rng(1).random(answers.shape) < 0.03, code, answers)
    (question,) = opened(["ant", "bee", "cat", "dog", "elk", "fox"], *coded).questions
    assert words in question.message
    assert len(question.items) == 6


@pytest.mark.parametrize(
    ("words", "chosen", "wanted"),
    [
        ("Never|Rarely|Sometimes|Often|Always", [1, 3, 4, 5], [1, 3, 4, 5]),
        ("wcale|rzadko|czasem|nieraz|stale", [2, 3, 4, 5], [2, 3, 4, 5]),
        ("wcale|rzadko|czasem|nieraz|stale", [1, 2, 4, 5], [1, 2, 3, 4]),  # it has no midpoint
    ],
)
def test_an_item_that_lacks_a_label_gets_the_codes_of_its_series(tmp_path, words, chosen, wanted):
    frame, words = pd.DataFrame(rated(scores(100, 6)), columns=names(6)), words.split("|")
    frame["q3"] = rated(scores(100, 6)[:, 2], 1, 4)
    labels = {name: dict(enumerate(words, 1)) for name in frame}
    labels["q3"] = {code: words[point - 1] for code, point in enumerate(chosen, 1)}
    pyreadstat.write_sav(frame, path := tmp_path / "levels.sav", variable_value_labels=labels)
    assert_array_equal(fa.read(path).by_name["q3"].values, np.take(wanted, frame["q3"] - 1))


def test_a_decomposed_accent_makes_no_other_answer():
    rows = np.array(["Nunca", "Raramente", "Às vezes", "Frequentemente", "Sempre"], object)
    rows = rows[rated(scores(60, 8)) - 1]
    rows[rows[:, 3] == "Frequentemente", 3] = "Ami\u00fade demais"
    composed = opened(names(8), *rows)
    rows[np.argmax(rows[:, 3] == "Ami\u00fade demais"), 3] = "Amiu\u0301de demais"
    assert opened(names(8), *rows).answer_sets == composed.answer_sets
    assert len(composed.answer_sets[0].items) == 8


@pytest.mark.parametrize("code", [0, 5])
@pytest.mark.parametrize("reached", [3, 5, 7])
def test_a_code_for_the_items_that_dropouts_never_reached_is_asked_about(code, reached):
    answers = rated(scores(200, 10), 1, 4)
    answers[:30, reached:] = code
    data = opened(names(10), *answers)
    (question,) = data.questions
    missing = np.where(answers == code, np.nan, answers)
    assert_array_equal(analysed(fixed(data, question.fixes[0])), missing)


@pytest.mark.parametrize(("mean", "deviation"), [(12, 5), (20, 7), (60, 20)])
def test_zeros_in_the_tests_of_one_day_are_asked_about(mean, deviation):
    for seed in range(4):
        tests = (mean + deviation * scores(200, 9, seed)).clip(0).round()
        assert not opened(names(9), *tests).questions
        tests[:20, 6:] = 0
        (question,) = opened(names(9), *tests).questions
        assert {"q7", "q8", "q9"} <= set(question.items)


def test_a_rare_1_of_three_points_is_an_answer_though_anybody_gave_it():
    z = scores(300, 20, 1)
    answers = np.where(np.random.default_rng(1).random(z.shape) < 0.04, 1, 2 + (z > 0))
    assert not opened(names(20), *answers).questions


def test_a_9_among_the_ratings_of_a_frame_gets_a_warning():
    frame = pd.DataFrame(rated(scores(200, 6)), columns=names(6))
    with pytest.warns(UserWarning, match="9"):
        fa.correlate(frame.mask(np.random.default_rng(0).random(frame.shape) < 0.03, 9))


@pytest.mark.parametrize("code", [0, 5])
@pytest.mark.parametrize("unasked", [60, 900])
def test_a_code_for_those_who_were_not_asked_is_asked_about_however_many_they_are(code, unasked):
    answers = rated(scores(200, 10), 1, 4)
    answers[:50, 3] = code  # an item that one version of the survey lacked
    data = opened(names(10), *np.full((unasked, 10), code), *answers)
    (question,) = data.questions
    missing = np.where(answers == code, np.nan, answers)
    assert_array_equal(analysed(fixed(data, question.fixes[0]))[unasked:], missing)


@pytest.mark.parametrize("threshold", [-0.5, 0.5, 1.5])
@pytest.mark.parametrize("people", [60, 2000])
def test_the_many_zeros_of_a_symptom_checklist_are_answers(threshold, people):
    answers = np.digitize(scores(people, 10), threshold + np.array([0, 0.5, 1]))
    assert_array_equal(analysed(opened(names(10), *answers)), answers)


def test_generated_test_responses_cast_no_doubt_on_the_peoples_answers():
    answers, generated = rated(scores(150, 20), 1, 6), ratings(900, 20, 1, 6)
    rows = [[2, *row] for row in generated] + [[0, *row] for row in answers]
    header = ["StartDate", "EndDate", "ResponseId", "Status", *names(20)]
    data = opened(header, *(["2024-03-01", "2024-03-01", f"R_{k}", *x] for k, x in enumerate(rows)))
    assert_array_equal(analysed(data), answers)
