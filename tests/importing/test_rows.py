"""Rows that are not people: frequencies, occasions, answers one by one, and tables of results."""

import json

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import fa_model as fa
from fa_model.report.settings.sample_table import flow_table
from fa_model.study.updating import reread
from tests.importing.answers import IMPORT, figures, rated, scores
from tests.importing.files import analysed, fixed, names, opened, ratings
from tests.samples import DATA
from tests.study.projects import everything_in, reopened

TABLE = DATA / "faults" / "results" / "frequency_table.csv"
ANSWERS = rated(scores(120, 6))


def kinds(data):
    return [question.kind for question in data.questions]


def written(frame, path):
    frame.to_csv(path, index=False)
    return path


def read_again(study, **changes):
    return reread(study, study.dataset.options.change(**changes))


def test_a_frequency_table_is_asked_about_and_gives_the_result_of_its_people():
    data, frame = fa.read(TABLE), pd.read_csv(TABLE)
    assert "5,000 people in 173 rows" in data.questions[0].message
    counted, plain = (fixed(data, fix) for fix in data.questions[0].fixes)
    people = frame.loc[frame.index.repeat(frame["count"])].drop(columns="count")
    result, wanted = (fa.analyze(each, factors=2) for each in (counted, people))
    assert (result.n, len(analysed(plain))) == (5000, 173)
    assert_allclose(result.loadings, wanted.loadings)
    assert_allclose(result.scores, wanted.scores)


def test_counted_rows_keep_their_half_through_saving_rereading_and_an_update(tmp_path):
    frame = pd.read_csv(TABLE).assign(count=lambda f: f["count"] * 12)
    frame.loc[5, "count"] = 0
    first = fa.hold_out(fa.Study(fa.read(written(frame, tmp_path / "a.csv"), frequency="7")))
    study = read_again(reopened(first), wording="A1=Calm")
    assert_array_equal(study.sample.holdout.held, first.sample.holdout.held)
    assert study.sample.holdout.held.sum() == frame["count"].sum() // 2
    assert len(read_again(first, frequency=None).dataset.rows) == 173
    frame.loc[[0, 5], "count"] += 3
    update = fa.update_data(study, written(frame[::-1], tmp_path / "b.csv"))
    assert (update.came, update.went) == (6, 0)


def test_pooled_occasions_are_halved_and_dealt_by_person(tmp_path):
    waves = pd.DataFrame(rated(scores(200, 12)), columns=names(12))
    waves.insert(0, "wave", [1] * 60 + [2] * 60 + [3] * 80)
    waves.insert(0, "id", [f"P{k}" for k in (*range(60), *range(60), *range(80))])
    data = fa.read(written(waves[:120], tmp_path / "a.csv"), rows_as_respondents=True)
    study = fa.hold_out(reopened(fa.Study(data)))
    assert_array_equal(
        study.sample.holdout.held, data.sample.halved(study.options.seed).holdout.held
    )
    later = fa.update_data(study, written(waves, tmp_path / "b.csv")).study
    for each, people in ((study, 60), (later, 80)):
        held = each.sample.holdout.held
        sides = pd.Series(held).groupby(waves["id"][: len(held)]).mean()
        assert sides.value_counts().to_dict() == {0: people // 2, 1: people // 2}


@pytest.mark.parametrize("place", [0, 50, 120])
@pytest.mark.parametrize("line", ["-", "-----", "==="])
def test_a_row_of_dashes_is_nobody(place, line):
    rows = [*ANSWERS[:place], [line] * 6, *ANSWERS[place:]]
    assert_array_equal(analysed(opened(names(6), *rows)), ANSWERS)


def test_a_respondent_with_dashes_for_answers_is_somebody():
    assert len(opened(names(6), *ANSWERS, [3, *"-----"]).rows) == 121


def test_a_second_frequency_table_is_counted_too(tmp_path):
    frame = pd.read_csv(TABLE)[:40]
    study = fa.Study(fa.read(TABLE, frequency="count"))
    study = fa.hold_out(study, file=written(frame, tmp_path / "b.csv"))
    for each in (study, read_again(reopened(study), wording="A1=Calm")):
        assert (len(each.dataset.own_rows), each.sample.holdout.held.sum()) == (
            5000,
            frame["count"].sum(),
        )


def test_frequencies_under_any_name_are_told_by_their_patterns():
    frame = pd.read_csv(TABLE)
    assert kinds(opened([*frame.columns[:-1], "Ob7"], *frame.values)) == ["frequency"]


@pytest.mark.parametrize("header", ["Number of students", "total", "wt", "weight", "q7"])
@pytest.mark.parametrize("people", [110, 3000])
def test_large_and_small_frequencies_are_asked_about(header, people):
    answers = np.random.default_rng(0).integers(0, 2, (people, 6))
    table = np.column_stack(np.unique(answers, axis=0, return_counts=True))
    assert kinds(opened([*names(6), header], *table)) == ["frequency"]


@pytest.mark.parametrize("header", ["Frequency", "N"])
def test_a_rating_called_so_is_no_count(header):
    assert not opened([*"abcde", header], *np.unique(ANSWERS, axis=0)).questions


def test_a_score_called_n_is_no_count():
    assert not opened([*"NEOAC"], *(30 + 6 * scores(150, 5)).round()).questions


@pytest.mark.parametrize(("header", "values"), [("student", 2), ("subject", 3), ("subject", 12)])
def test_a_few_categories_beside_an_id_are_no_people(header, values):
    rows = ([k, k % values, *row] for k, row in enumerate(ANSWERS))
    assert not opened(["id", header, *names(6)], *rows).questions


@pytest.mark.parametrize(("header", "asked"), [("school", []), ("wave", ["occasion"])])
def test_each_school_may_number_its_own_pupils(header, asked):
    rows = ([k % 30, k // 30, 18 + k % 11, k % 7 % 2, *row] for k, row in enumerate(ANSWERS))
    assert kinds(opened(["id", header, "age", "sex", *names(6)], *rows)) == asked


@pytest.mark.parametrize("count", [1.5, -1, "", "many"])
def test_a_count_has_to_be_whole(count):
    rows = [[*row, count if k == 3 else 2] for k, row in enumerate(ANSWERS)]
    with pytest.raises(fa.InputError, match="no whole number in row 5"):
        opened([*names(6), "n"], *rows, frequency="n")


# Several rows for a person


def waves(ids=None, occasions=("pre", "post"), people=60):
    frame = pd.DataFrame(rated(scores(people * len(occasions), 6)), columns=names(6))
    frame.insert(0, "time", [*occasions] * people)
    frame.insert(0, "id", np.repeat(ids or range(1, people + 1), len(occasions)))
    return frame


def test_occasions_are_asked_about():
    data = fa.read(IMPORT / "stacked_waves.csv")
    (question,) = data.questions
    assert "300 rows come from 100 people on 3 occasions" in question.message
    first, *_, pooled = (fixed(data, fix) for fix in question.fixes)
    assert figures(first) == (100, 8, 0.303791)
    assert (len(analysed(pooled)), pooled.summary[-25:]) == (300, "pooled rows of 100 people")


@pytest.mark.parametrize(
    "headers",
    [
        ("Participant", "Course"),
        ("Family ID", "Wave"),
        ("E-mail", "visit"),
        ("ID uczestnika", "System"),
    ],
)
def test_ids_and_occasions_under_other_names(headers):
    frame = waves([f"p{k}@example.org" for k in range(60)] if headers[0] == "E-mail" else None)
    data = opened([*headers, *names(6)], *frame.values)
    assert_array_equal(analysed(fixed(data, data.questions[0].fixes[1])), frame.iloc[1::2, 2:])


def test_without_an_occasion_each_ones_first_row_is_offered():
    frame = waves().drop(columns="time")
    data = opened(frame.columns, *frame.values)
    assert_array_equal(analysed(fixed(data, data.questions[0].fixes[0])), frame.iloc[::2, 1:])


@pytest.mark.parametrize("header", ["School ID", "Collector ID"])
def test_the_id_of_a_group_may_repeat(header):
    rows = ([k // 20, k % 20, *row] for k, row in enumerate(ANSWERS))
    assert not opened([header, "seat", *names(6)], *rows).questions


@pytest.mark.parametrize(("people", "asked"), [(5, []), (6, ["occasion"])])
def test_an_id_of_unknown_meaning_with_many_rows_each_is_asked_about(people, asked):
    rows = ([k % people, *row] for k, row in enumerate(ANSWERS))
    assert kinds(opened(["connectionId", *names(6)], *rows)) == asked


@pytest.mark.parametrize("chosen", [True, False])
def test_the_occasion_survives_saving_and_an_update_without_the_ids(tmp_path, chosen):
    frame = waves([f"5f{k * 7919**3:022x}" for k in range(70)], people=70)
    data = fa.read(written(frame[:120], tmp_path / "a.csv"), where="time=post" if chosen else None)
    assert frame.id[4] not in everything_in(fa.export(fa.Study(data), tmp_path / "a.latens"))
    study = fa.open_project(tmp_path / "a.latens")
    assert kinds(read_again(study, where=None, wording="q1=Calm").dataset) == ["occasion"]
    update = fa.update_data(
        read_again(study, where="time=post"), written(frame, tmp_path / "b.csv")
    )
    assert (update.came, update.went) == (20, 0)
    assert_array_equal(analysed(update.study.dataset), frame.iloc[1::2, 2:])


# A row for each answer


def melted(answers=ANSWERS, columns=("subject", "item", "response")):
    wide = pd.DataFrame(answers, columns=names(6)).rename_axis("person").reset_index()
    return wide.melt("person").set_axis(columns, axis=1)


@pytest.mark.parametrize(
    ("name", "known"), [("long_format", (120, 8, 0.289241)), ("gorilla_long", (60, 8, 0.306172))]
)
def test_long_files_are_reshaped(name, known):
    data = fa.read(IMPORT / f"{name}.csv")
    assert (figures(data), data.questions, len(data.blocks)) == (known, (), 1)


@given(
    st.sampled_from([("subject", "item", "response"), ("who", "what", "x"), ("user_id", "k", "v")]),
    st.booleans(),
    st.integers(0, 99),
)
@settings(max_examples=10)
def test_long_rows_in_any_order_with_gaps_and_bookkeeping(columns, worded, seed):
    words = np.array(["Never", "Rarely", "Sometimes", "Often", "Always"])
    frame = melted(words[ANSWERS - 1] if worded else ANSWERS, columns).drop(index=[7, 130])
    frame["rt"], frame["gender"] = frame.index * 7 % 911, frame.iloc[:, 0] % 2
    frame = frame.sample(frac=1, random_state=seed)
    data, wanted = opened(frame.columns, *frame.values), ANSWERS.astype(float)
    wanted[7, 0] = wanted[10, 1] = np.nan
    people = data.columns[0].values.astype(int)
    assert_array_equal(analysed(data), wanted[people])
    assert_array_equal(data.by_name["gender"].values, people % 2)


def test_long_rows_on_two_occasions_are_reshaped_and_asked_about():
    frame = pd.concat([melted().assign(wave=1), melted(6 - ANSWERS).assign(wave=2)])
    data = opened(frame.columns, *frame.values)
    assert_array_equal(analysed(fixed(data, data.questions[0].fixes[1])), 6 - ANSWERS)


def test_an_item_that_was_answered_twice_is_asked_about():
    data = opened(melted().columns, *melted().values, [3, "q2", 5])
    assert_array_equal(analysed(fixed(data, data.questions[0].fixes[0])), ANSWERS)


def test_questionnaires_that_number_their_items_alike_stay_apart():
    frame = pd.concat([melted().assign(scale="hope"), melted(ANSWERS[::-1]).assign(scale="fear")])
    frame["item"] = frame.item.str[1:].astype(int)
    assert_array_equal(
        analysed(opened(frame.columns, *frame.values), "fear_1:fear_6"), ANSWERS[::-1]
    )


def test_the_pages_of_jspsych_are_unpacked():
    rows = [["trial_type", "trial_index", "time_elapsed", "subject_id", "stimulus", "response"]]
    for person, answers in enumerate(ANSWERS.tolist()):
        rows.append(["html-keyboard-response", 0, 900 + person, f"s{person}", "Welcome", "j"])
        for page in (0, 1):
            packed = json.dumps(dict(zip(("Q0", "Q1", "Q2"), answers[3 * page :], strict=False)))
            rows.append(["survey-likert", page + 1, 5000 + len(rows), f"s{person}", "", packed])
    assert_array_equal(analysed(opened(*rows)), ANSWERS)


def test_the_user_names_the_long_columns_or_declines():
    frame = melted(columns=[*"abc"]).assign(d=lambda f: f.index * 7 % 11)
    assert_array_equal(
        analysed(opened(frame.columns, *frame.values, long_columns="a,b,3")), ANSWERS
    )
    assert len(opened(melted().columns, *melted().values, long_format=False).rows) == 720
    with pytest.raises(fa.InputError, match="--long-columns"):
        opened(names(6), *ANSWERS, long_format=True)


def test_a_long_study_survives_saving_and_an_update(tmp_path):
    frame = melted().assign(subject=lambda f: "p" + f.subject.astype(str) + "@example.org")
    data = fa.read(written(frame[frame.index % 120 < 100], tmp_path / "a.csv"))
    first = fa.hold_out(fa.Study(data).changed(factors=1))
    assert "example.org" not in everything_in(fa.export(first, tmp_path / "a.latens"))
    study = read_again(fa.open_project(tmp_path / "a.latens"), wording="q1=Calm")
    assert_allclose(study.result().loadings, first.result().loadings)
    with pytest.raises(fa.InputError, match="original file"):
        read_again(study, long_format=False)
    update = fa.update_data(study, written(frame, tmp_path / "b.csv"))
    assert (update.came, update.went) == (20, 0)
    assert_array_equal(update.study.sample.holdout.held[:100], first.sample.holdout.held)


# Tables of results

FIVE = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
COUNTS = np.array([np.bincount(column)[1:] for column in rated(scores(300, 12) + 0.6).T])
BANNER = np.random.default_rng(0).integers(12, 90, (30, 4))
CROSSTABS = {
    "answers across": [
        ["Item", *FIVE],
        *([f"I am {k}", *x] for k, x in enumerate(COUNTS + BANNER[:12, :1])),
    ],
    "numbers across": [
        ["Item", *names(5, "n")],
        *([f"I am {k}", *x] for k, x in enumerate(COUNTS)),
    ],
    "numbers down": [["Answer", *names(12)], *([k, *x] for k, x in enumerate(COUNTS.T, 1))],
    "a banner": [
        ["", "Men", "Women", "Young", "Old"],
        *([FIVE[k % 5], *x] for k, x in enumerate(BANNER)),
    ],
    "margins": [
        ["", *"ABCD", "Total"],
        *([f"row {k}", *x, sum(x)] for k, x in enumerate(BANNER[:7])),
    ],
}


@pytest.mark.parametrize("kind", CROSSTABS)
def test_a_crosstab_is_not_read_as_respondents(kind):
    data = opened(*CROSSTABS[kind], transposed=False)
    assert kinds(data)[0] == "crosstab"
    people = fixed(data, data.questions[0].fixes[0])
    assert "crosstab" not in kinds(people)
    starts = [flow_table(d.sample, d).rows[0].cells[0].text for d in (data, people)]
    assert starts == ["Rows in the file", "Respondents in the file"]


def test_the_rows_of_a_frequency_table_are_no_respondents_until_they_are_counted():
    data = fa.read(IMPORT.parent / "results" / "frequency_table.csv")
    people = fixed(data, data.questions[0].fixes[0])
    starts = [flow_table(d.sample, d).rows[0].cells for d in (data, people)]
    assert [(cells[0].text, cells[-1].value) for cells in starts] == [
        ("Rows in the file", 173),
        ("Respondents in the file", 5000),
    ]


@pytest.mark.parametrize(("rows", "asked"), [(14, ["crosstab"]), (15, [])])
def test_a_few_rows_of_numbers_may_be_a_table_of_results(rows, asked):
    assert kinds(opened(names(4), *BANNER[:rows])) == asked
    assert kinds(opened(names(4), *BANNER[:rows] / 8)) == []


def test_a_pilot_with_more_timers_than_items_is_no_crosstab():
    rows = np.hstack([BANNER[:12], ANSWERS[:12, :3]])
    assert "crosstab" not in kinds(opened([*names(4, "duration "), *names(3)], *rows))


@pytest.mark.parametrize(("off", "asked"), [(5, ["crosstab"]), (7, [])])
def test_many_labelled_rows_with_one_total_are_counts(off, asked):
    counts = np.column_stack([BANNER, 300 - BANNER.sum(1) + off * (np.arange(30) == 0)])
    rows = ([f"statement {k}", *row] for k, row in enumerate(counts))
    assert kinds(opened(["", *"abcde"], *rows)) == asked


@pytest.mark.parametrize(("rows", "asked"), [(25, ["crosstab"]), (26, [])])
def test_short_columns_of_percentages_are_no_respondents(rows, asked):
    shares = (100 * BANNER[:rows] / BANNER[:rows].sum(0)).round(1)
    assert kinds(opened([*"abcd"], *shares)) == asked


def test_rows_of_rounded_percentages_are_no_respondents():
    shares = (100 * np.random.default_rng(0).dirichlet([3] * 7, 40)).round()
    assert kinds(opened([*"abcdefg"], *shares)) == ["crosstab"]


def test_a_mean_whose_name_sounds_like_an_id_is_none():
    rows = ([round(row.mean(), 2), *row] for row in ANSWERS)
    assert not opened(["PP", *names(6)], *rows).questions


@pytest.mark.parametrize("across", [False, True])
@pytest.mark.parametrize("kind", ["full", "lower", "upper", "covariances"])
@pytest.mark.parametrize("count", [2, 5])
def test_several_matrices_are_refused(kind, across, count):
    tables = []
    for seed in range(count):
        table = (np.cov if kind == "covariances" else np.corrcoef)(2 * scores(50, 6, seed).T)
        blank = {"lower": np.tri(6) == 0, "upper": np.tri(6).T == 0}.get(kind, False)
        cells = np.where(blank, "", table.round(2).astype(str))
        tables.append(
            [[f"Group {seed}", *names(6)], *([n, *x] for n, x in zip(names(6), cells, strict=True))]
        )
    with pytest.raises(fa.InputError, match="several matrices"):
        opened(*np.concatenate(tables, axis=int(across)))


def test_a_matrix_takes_its_n_from_a_column():
    data = fa.read(IMPORT / "matrix_n_obs_column.csv")
    assert (data.matrix_n, reopened(fa.Study(data)).dataset.matrix_n) == (180, 180)


def test_slips_in_a_long_files_labels_change_nothing():
    frame = pd.read_csv(IMPORT / "long_format.csv").astype(object)
    frame.loc[[9, 20], ["sid", "scale"]] = [["５００１", "HOPE"], [5002, "Hope."]]
    assert figures(opened(frame.columns, *frame.values)) == (120, 8, 0.289241)


def test_a_count_beside_many_items_is_told_by_its_name():
    patterns = rated(scores(40, 12))
    data = opened([*names(12), "Freq"], *np.column_stack([patterns, 1 + np.arange(40) // 30]))
    counted = fixed(data, data.questions[0].fixes[0])
    assert (analysed(counted).shape, counted.by_name["Freq"].role) == ((50, 12), "metadata")


def test_a_label_among_the_names_of_groups_marks_a_summary():
    rows = [[("Law", "Arts")[k % 2], *row] for k, row in enumerate(ANSWERS)]
    data = opened(["course", *names(6)], *rows[:60], ["Median", *[3] * 6], *rows[60:])
    assert_array_equal(analysed(data), ANSWERS)


def test_labelled_summaries_and_the_workings_below_them_are_no_respondents():
    rows = [[f"P{k}", *row] for k, row in enumerate(ANSWERS)]
    below = [["Median", *[3] * 6], ["", 2, 4], ["", 3, 1]]
    assert_array_equal(analysed(opened(["id", *names(6)], *rows, *below)), ANSWERS)


@pytest.mark.parametrize("options", [{}, {"long_columns": "sid,ord,opt"}])
def test_long_items_that_are_numbered_within_their_questionnaire(options):
    """Each of three sites has its own forms, so most cells of the wide table are empty."""
    rows = [
        [500 + person, 20 + person % 3, f"{form}-{'abc'[person % 3]}", number, answer]
        for person, answers in enumerate(rated(scores(120, 9)))
        for form, own in (("calm", answers[:5]), ("bold", answers[5:]))
        for number, answer in enumerate(own)
    ]
    data = opened(["sid", "stid", "name", "ord", "opt"], *rows, **options)
    answers = data.answers([f"calm-b_{number}" for number in range(5)])
    assert_array_equal(answers[1::3], rated(scores(120, 9))[1::3, :5])
    assert (len(data.rows), kinds(data)) == (120, [])
    assert "stid" not in {item for block in data.blocks for item in block.items}


# Positions, codes and labels that are told by their cells


@pytest.mark.parametrize("by", [["who", "position"], ["who", "item"]])
@pytest.mark.parametrize("worded", [True, False])
@pytest.mark.parametrize(
    "headers", [("question_number", "word"), ("question", "item"), ("trial", "item"), ("k", "v")]
)
def test_shuffled_items_are_not_gathered_by_their_position(headers, worded, by):
    answers, random = rated(scores(120, 6) + np.linspace(-0.8, 0.8, 6)), np.random.default_rng(0)
    items = names(6) if worded else range(1, 7)
    rows = [
        (who, position, items[item], own[item])
        for who, own in enumerate(answers)
        for position, item in enumerate(random.permutation(6), 1)
    ]
    frame = pd.DataFrame(rows, columns=["who", "position", "item", "x"]).sort_values(by)
    data = opened(["participant", *headers, "response"], *frame.values)
    assert_array_equal(analysed(data), answers)


def coded(times, ages=True, people=60):
    """A row for each code and time, with an age that is the code's or else the row's."""
    pairs = [(time, k) for time in range(times) for k in range(people)]
    answers, others = rated(scores(len(pairs), 6)), np.random.default_rng(0).integers(18, 60, 999)
    return [
        [f"AB{k:03}", others[k if ages else row], time + 1, *answers[row]]
        for row, (time, k) in enumerate(pairs)
    ]


@pytest.mark.parametrize("rows", [120, 80])
@pytest.mark.parametrize("headers", [("Code", "age", "Time"), ("Kode", "Umur", "Tahap")])
def test_waves_are_told_by_their_codes_under_any_header(headers, rows):
    data = opened([*headers, *names(6)], *coded(2)[:rows])
    first = fixed(data, data.questions[0].fixes[0])
    assert_array_equal(analysed(first, "q1:q6"), [row[3:] for row in coded(2)[:60]])


@pytest.mark.parametrize(("ages", "asked"), [(True, ["occasion"]), (False, [])])
@pytest.mark.parametrize("columns", [[0, 1], [0, 1, 2]])
def test_those_who_share_a_code_but_not_their_age_are_different_people(columns, ages, asked):
    table = np.array([["Kode", "age", "Rol", *names(6)], *coded(2, ages)])
    assert kinds(opened(*table[:, [*columns, *range(3, 9)]])) == asked


def test_an_id_may_stand_in_a_persons_first_row_only():
    frame = waves().astype(object)
    frame.loc[1::2, "id"] = ""
    data = opened(frame.columns, *frame.values)
    assert_array_equal(analysed(fixed(data, data.questions[0].fixes[1])), frame.iloc[1::2, 2:])
    frame = melted().sort_values(["subject", "item"]).astype(object)
    frame.loc[frame.item != "q1", "subject"] = ""
    assert_array_equal(analysed(opened(frame.columns, *frame.values)), ANSWERS)


@pytest.mark.parametrize("share", [0.1, 0.3, 0.6])
def test_ids_that_are_merely_missing_join_no_rows(share):
    lost = np.random.default_rng(0).random(120) < share
    rows = (["" if k and lost[k] else k, *row] for k, row in enumerate(ANSWERS))
    assert not opened(["id", *names(6)], *rows).questions


@pytest.mark.parametrize("code", ["{}", "P{:03}"])
@pytest.mark.parametrize(
    ("place", "row", "nobody"),
    [
        (0, ["Reversed", 1, 0, 1, 1, 1, 0], True),
        (30, ["Class 1 mean", 3, 3, 3, 3, 3, 3], True),
        (30, ["Kelas A", 3.1, 2.9, 3, 3.2, 2.8, 3], True),
        (30, ["Possible", 9, 9, 9, 9, 9, 9], True),
        (30, ["lost", 1, 2, 3, 2, 2, 4], False),
        (30, ["lost", "", 2, 3, 2, 2, 4], False),
        (0, ["12b", 1, 2, 3, 2, 2, 4], False),
        (0, ["n/a", 1, 2, 3, 2, 2, 4], False),
    ],
)
def test_a_label_in_place_of_an_id(place, row, nobody, code):
    rows = [[code.format(k), *own] for k, own in enumerate(ANSWERS, 1)]
    data = opened(["Kode", *names(6)], *rows[:place], row, *rows[place:])
    assert data.arrangement.skipped_rows == ((place + 2,) if nobody else ())
    assert not data.arrangement.doubtful_rows


@pytest.mark.parametrize("order", [[0, 1, 4, 3, 2, 5], [5, 0, 1, 2, 3, 4]])
def test_a_second_batch_with_its_columns_in_another_order_is_refused(order):
    second = np.array([names(6), *ANSWERS[60:]])[:, order]
    with pytest.raises(fa.InputError, match="Row 62 repeats the headers in another order"):
        opened(names(6), *ANSWERS[:60], *second)


@pytest.mark.parametrize(("stem", "people"), [("Resp ", 40), ("Kişi", 40), ("P", 15)])
def test_items_down_the_side_tell_that_people_run_across(stem, people):
    answers = rated(scores(people, 20))
    rows = ([name, *own] for name, own in zip(names(20, "Q"), answers.T, strict=True))
    assert_array_equal(analysed(opened(["", *names(people, stem)], *rows)), answers)


def test_people_who_are_numbered_like_variables_stay_in_their_rows():
    rows = ([f"V{k}", 20 + k, *own] for k, own in enumerate(rated(scores(20, 30)), 1))
    assert not opened(["", "age", *names(30, "bfi")], *rows).arrangement.transposed


@pytest.mark.parametrize("header", ["sampwt", "ipw", "W_FSTUWT", "WTINT2YR"])
def test_the_weights_of_large_surveys_are_no_scores(header):
    data = opened([*"abcdef", header], *np.exp(scores(120, 7) / 3).round(3))
    assert data.by_name[header].role == "weight"


def test_a_member_of_the_series_with_other_codes_is_not_left_out_in_silence():
    data = opened(names(12), *rated(scores(120, 12)) + 10 * (np.arange(12) == 3))
    assert [each.items for each in data.notices if each.kind == "not_proposed"] == [("q4",)]


@pytest.mark.parametrize(
    ("people", "items", "copied"), [(120, 4, 120), (120, 12, 120), (120, 12, 50), (900, 12, 900)]
)
def test_rows_that_were_pasted_twice_are_asked_about(people, items, copied):
    answers = rated(scores(people, items))
    data = opened(names(items), *answers, *answers[:copied])
    once, pooled = (fixed(data, fix) for fix in data.questions[0].fixes)
    assert_array_equal(analysed(reopened(fa.Study(once)).dataset), answers)
    assert len(analysed(pooled)) == people + copied


@pytest.mark.parametrize("items", [3, 4, 5, 6])
@pytest.mark.parametrize("people", [40, 100, 1000])
def test_people_who_answer_alike_by_chance_are_no_copies(people, items):
    assert "occasion" not in kinds(opened(names(items), *rated(scores(people, items))))


@pytest.mark.parametrize("turned", [False, True])
def test_forms_that_were_numbered_ahead_and_an_example_are_no_respondents(turned):
    rows = [[f"Form {k}", *row] for k, row in enumerate(ratings().tolist(), 1)]
    unused = [[f"Form {k}", *[""] * 6] for k in range(61, 100)]
    table = [["Item" if turned else "id", *names(6)], ["Example", *[3] * 6], *rows, *unused]
    data = opened(*(zip(*table, strict=True) if turned else table))
    assert_array_equal(analysed(data), ratings())


def test_counts_under_the_header_of_an_id_are_asked_about(tmp_path):
    table = pd.DataFrame(scores(3000, 6, 1) > 0, columns=names(6)).astype(int).value_counts()
    table.rename("num").reset_index().to_csv(tmp_path / "a.csv", index=False)
    data = fa.read(tmp_path / "a.csv")
    assert fixed(data, data.questions[0].fixes[0]).kept.sum() == 3000


@pytest.mark.parametrize("first", [[1, 2, 3, 4, 5], [1, 2, 3, 4, 5, 1, 2, 3, 4, 5, 1, 2]])
def test_a_first_row_that_counts_up_within_the_scale_is_asked_about(first):
    answers = rated(scores(60, len(first)))
    data = opened(first, *answers)
    headed, headless = (fixed(data, fix) for fix in data.questions[0].fixes)
    assert (len(headed.rows), headed.questions) == (60, ())
    assert_array_equal(analysed(headless), [first, *answers])


@pytest.mark.parametrize(("kept", "people"), [(0, 45), (1, 45), (2, 90)])
def test_cases_below_the_people_that_hold_no_answer_are_nobody(tmp_path, kept, people):
    frame = pd.DataFrame(1.0 * rated(scores(90, 60)), columns=names(60))
    frame.insert(0, "id", np.arange(90.0))
    frame.iloc[45:, kept:] = np.nan
    pyreadstat.write_sav(frame, tmp_path / "a.sav")
    assert len(fa.read(tmp_path / "a.sav").rows) == people


def test_a_column_for_each_possible_answer_is_named_as_the_cause():
    options = [f"{item} - {answer}" for item in ("Calm", "Warm", "Kind") for answer in FIVE]
    chosen = np.where(np.eye(5)[ANSWERS[:, :3] - 1], FIVE, "").reshape(120, 15)
    data = opened(
        ["Respondent ID", "Collector ID", "Start Date", "End Date", "How are you?", *[""] * 14],
        [*[""] * 4, *options],
        *([9000 + k, 77, "2024-03-01", "2024-03-02", *row] for k, row in enumerate(chosen)),
    )
    assert len(data.rows) == 120
    with pytest.raises(fa.InputError, match="Columns set to Condensed"):
        analysed(data)


@pytest.mark.parametrize(("header", "size"), [("item", 1), ("scale", 2), ("test_part", 3)])
def test_shuffled_pages_of_jspsych_are_gathered_by_their_names(header, size):
    rows, random = [], np.random.default_rng(0)
    for person, answers in enumerate(ANSWERS.reshape(120, -1, size).tolist()):
        for turn, page in enumerate(random.permutation(len(answers))):
            packed = json.dumps({f"Q{k}": answer for k, answer in enumerate(answers[page])})
            rows.append([person, "survey-likert", turn, "abcdef"[page], packed])
    data = opened(["subject_id", "trial_type", "trial_index", header, "response"], *rows)
    items = [f"{page}_Q{k}" for page in "abcdef"[: 6 // size] for k in range(size)]
    assert_array_equal(data.answers(items), ANSWERS)


def test_the_summary_names_the_column_of_a_long_tables_answers():
    frame = melted()
    assert opened(frame.columns, *frame.values).summary.endswith("720 rows of “response”")


@pytest.mark.parametrize("first", [False, True])
def test_a_long_table_with_two_columns_of_answers_is_asked_about(first):
    frame = melted()
    frame.insert(2 if first else 3, "score", 1 * (frame.response > 3))
    data = opened(frame.columns, *frame.values)
    assert kinds(reopened(fa.Study(data)).dataset) == ["answer_column"]
    chosen = {fix.label: analysed(fixed(data, fix)) for fix in data.questions[0].fixes}
    assert_array_equal(chosen["Analyse “response”"], ANSWERS)
    assert_array_equal(chosen["Analyse “score”"], ANSWERS > 3)


@pytest.mark.parametrize("place", [2, 3])
@pytest.mark.parametrize("kind", ["total", "key", "words"])
def test_a_total_a_key_or_the_same_answers_in_words_raise_no_question(kind, place):
    frame = melted()
    others = {
        "total": frame.groupby("subject").response.transform("sum"),
        "key": frame.item.map({"q1": 2, "q2": 4}).fillna(3),
        "words": np.array(FIVE)[frame.response - 1],
    }
    frame.insert(place, "answer", others[kind])
    assert_array_equal(analysed(opened(frame.columns, *frame.values)), ANSWERS)


@pytest.mark.parametrize("note", [["2nd cohort"], ["Posttest"], ["Wave 2"], ["7B"], ["N=60"]])
def test_the_least_and_the_most_below_each_group_are_nobody(note):
    rows = [[k, *row] for k, row in enumerate(ANSWERS)]
    below = [["Min", *[1] * 6], ["Max", *[5] * 6]]
    data = opened(["id", *names(6)], *rows[:60], *below, note, *rows[60:], *below)
    assert_array_equal(analysed(data), ANSWERS)


def test_a_summary_may_have_its_label_on_the_right():
    below = [[*[3] * 6, "Median"], [*[1] * 6, "Min"], [*[5] * 6, "Max"]]
    assert_array_equal(analysed(opened([*names(6), ""], *ANSWERS, *below)), ANSWERS)


@pytest.mark.parametrize("result", [[0], ["#DIV/0!"], [12, "low"]])
def test_an_id_and_a_formula_that_were_filled_down_are_nobody(result):
    rows = [[k, *row, row.sum(), "high"] for k, row in enumerate(ANSWERS)]
    unused = [[k, *[""] * 6, *result] for k in range(120, 150)]
    assert len(opened(["id", *names(6), "total", "level"], *rows, *unused).rows) == 120


@pytest.mark.parametrize(
    ("header", "first", "second"),
    [("Email", "a{}@example.org", "a{}@example.org"), ("code", "AB{}X", "ab{}x")],
)
def test_people_who_come_again_are_known_by_an_address_or_a_code_in_any_case(header, first, second):
    ids = [each.format(k) for each in (first, second) for k in range(60)]
    wave = [] if header == "Email" else ["wave"]
    rows = ([ids[k], *[k // 60] * len(wave), *row] for k, row in enumerate(ANSWERS))
    (question,) = opened([header, *wave, *names(6)], *rows).questions
    assert "120 rows come from 60 people" in question.message


@pytest.mark.parametrize(("again", "asked"), [(5, []), (6, ["occasion"])])
def test_a_few_who_were_tested_again_are_asked_about_if_a_column_says_so(again, asked):
    rows = ([k % (120 - again), k // (120 - again), *row] for k, row in enumerate(ANSWERS))
    assert kinds(opened(["id", "time", *names(6)], *rows)) == asked


@pytest.mark.parametrize("worded", [False, True])
def test_items_down_the_side_may_be_numbered(worded):
    sides = [[k, f"I feel {word} today"][: 1 + worded] for k, word in enumerate("abcdef", 1)]
    rows = ([*side, *own] for side, own in zip(sides, ANSWERS.T, strict=True))
    data = opened([*["No", "Item"][not worded :], *names(120, "P")], *rows)
    assert_array_equal(analysed(data), ANSWERS)


@pytest.mark.parametrize("lead", [["Item"], ["No", "Q1"], ["Q1"]])
def test_items_that_are_named_like_people_stay_in_their_columns(lead):
    answers = rated(scores(90, 12))
    rows = ([*[k + 1] * len(lead), *row] for k, row in enumerate(answers))
    assert_array_equal(opened([*lead, *names(12, "P")], *rows).answers(names(12, "P")), answers)


@pytest.mark.parametrize("words", ["MMF", ["N", "SE", "W"], ["Max", "Max", "Ada"]])
@pytest.mark.parametrize("nameless", [range(0), range(60, 63), range(117, 119)])
@pytest.mark.parametrize("count", [119, 120])
def test_an_answer_that_is_spelt_like_a_statistic_is_an_answer(words, nameless, count):
    rows = [["" if k in nameless else k, words[k % 3], *ANSWERS[k]] for k in range(count)]
    assert len(opened(["id", "kind", *names(6)], *rows).rows) == count
    on_the_right = ([*row[2:], row[1]] for row in rows)
    assert len(opened([*names(6), ""], *on_the_right).rows) == count


def test_people_may_be_lettered():
    rows = ([letter, *row] for letter, row in zip("ABCDEFGHIJKLMNOPQRST", ANSWERS, strict=False))
    assert len(opened(["id", *names(6)], *rows).rows) == 20


@pytest.mark.parametrize("start", [0, 60, 117])
def test_statistics_beside_the_answers_take_nobody_out(start):
    aside = dict(enumerate([["", 3.1, "Mean"], ["", 1.2, "SD"], ["", 120, "N"]], start))
    rows = ([*row, *aside.get(k, [""] * 3)] for k, row in enumerate(ANSWERS))
    assert_array_equal(analysed(opened([*names(6), "", "", ""], *rows)), ANSWERS)


@pytest.mark.parametrize("sex", ["FM", (1, 2)])
def test_the_last_people_count_though_they_gave_only_their_age_and_sex(sex):
    rows = [[20 + k % 30, sex[k % 2], *row, *row] for k, row in enumerate(ANSWERS)]
    rows[-4:] = [[*row[:2], *[""] * 12] for row in rows[-4:]]
    assert len(opened(["age", "sex", *names(12)], *rows).rows) == 120


@pytest.mark.parametrize(("id_", "ids"), [("id", range(100, 160)), ("Name", names(60, "Kim "))])
def test_numbers_beside_the_header_of_an_id_are_headers(id_, ids):
    answers = rated(scores(60, 7), 1, 7)
    data = opened([id_, *range(1, 8)], *([k, *row] for k, row in zip(ids, answers, strict=True)))
    assert_array_equal(analysed(data), answers)


def test_an_address_that_some_leave_out_is_no_id():
    def address(k):
        return ("", "anonymous", f"a{k}@example.org")[k % 3]

    rows = [(k, f"q{j}", x) for k, row in enumerate(ANSWERS) for j, x in enumerate(row)]
    long = opened(["email", "id", "item", "response"], *([address(r[0]), *r] for r in rows))
    wide = opened(["email", *names(6)], *([address(k), *row] for k, row in enumerate(ANSWERS)))
    assert_array_equal(analysed(long), ANSWERS)
    assert_array_equal(analysed(wide), ANSWERS)


def test_an_agreement_to_take_part_is_not_the_answer_of_a_long_table():
    rows = [(k, "yes", f"q{j}", x) for k, row in enumerate(ANSWERS) for j, x in enumerate(row)]
    assert_array_equal(analysed(opened(["id", "agreement", "item", "response"], *rows)), ANSWERS)


STATISTICS = {"Mean": np.mean, "M": np.mean, "SD": np.std, "Mdn": np.median, "Min": np.min}
STATISTICS |= {"Max": np.max, "Range": np.ptp, "N": lambda answers, _: [len(answers)] * 6}


def summaries(labels, answers, gap=()):
    rows = ([x, *np.round(STATISTICS[x](answers, 0), 2)] for x in labels.split())
    return [each for row in rows for each in (*gap, row)]


@pytest.mark.parametrize("labels", ["Mean Min Max", "M SD Mdn", "Min Max Range", "N", "Max"])
@pytest.mark.parametrize("gap", [[], [[""] * 7]])
def test_statistics_below_the_people_are_nobody(labels, gap):
    rows = [[k, *row] for k, row in enumerate(ANSWERS)]
    data = opened(["id", *names(6)], *rows, *summaries(labels, ANSWERS, gap))
    assert_array_equal(analysed(data), ANSWERS)


@pytest.mark.parametrize("labels", ["Mean SD", "N Mean Mdn", "M SD"])
@pytest.mark.parametrize("groups", [["Law", "Arts", "Media"], "ABC"])
def test_statistics_below_each_group_are_nobody(labels, groups):
    rows = []
    for group, own in zip(groups, np.split(ANSWERS, 3), strict=True):
        rows += [*([group, *row] for row in own), *summaries(labels, own)]
    assert_array_equal(analysed(opened(["group", *names(6)], *rows)), ANSWERS)


@pytest.mark.parametrize("pair", [("Max", "Min"), ("MW", "SD")])
def test_neighbours_may_be_called_like_statistics(pair):
    people = [*names(60, "Kim "), *pair, *names(58, "Lee ")]
    rows = ([person, *row] for person, row in zip(people, ANSWERS, strict=True))
    assert_array_equal(analysed(opened(["name", *names(6)], *rows)), ANSWERS)


def test_a_supervisors_address_is_no_respondents():
    rows = ([k, f"a{k % 20}@example.org", 20 + k % 37, *row] for k, row in enumerate(ANSWERS))
    assert not opened(["id", "Supervisor email", "age", *names(6)], *rows).questions


def test_participants_across_the_top_may_be_few():
    rows = ([k, *own] for k, own in enumerate(ANSWERS[:10].T, 1))
    assert_array_equal(analysed(opened(["Item", *names(10, "Participant ")], *rows)), ANSWERS[:10])


IQS = np.round(100 + 15 * scores(120, 6))


@pytest.mark.parametrize("answers", [ANSWERS, IQS])
def test_a_table_of_statistics_for_each_group_is_nobody(answers):
    rows = [[k, *row] for k, row in enumerate(answers)]
    for title, own in (("Young people", answers[:8]), ("Old people", answers[8:])):
        rows += [[""] * 7, [title], *summaries("Mean SD Mdn Min Max", own)]
    assert_array_equal(analysed(opened(["id", *names(6)], *rows)), answers)


def test_tables_of_statistics_may_stand_below_the_names_of_groups():
    rows = [[("Law", "Arts")[k % 2], *row] for k, row in enumerate(IQS)]
    for own in (IQS[::2], IQS[1::2]):
        rows += [[""] * 7, *summaries("Mean SD Mdn Min Max", own)]
    assert_array_equal(analysed(opened(["course", *names(6)], *rows)), IQS)


def test_people_may_begin_with_average_right_above_a_mean():
    rows = [[("Good", "Poor", "Good", "Poor", "Average")[k % 5], *x] for k, x in enumerate(ANSWERS)]
    assert len(opened(["sleep", *names(6)], *rows, *summaries("Mean SD", ANSWERS)).rows) == 120


@pytest.mark.parametrize(("kinds", "labels"), [("MF", "N M SD Min Max"), ("YN", "N Mean SD")])
def test_a_count_may_look_like_a_score_and_its_label_like_an_answer(kinds, labels):
    rows = [[kinds[k // 2 % 2], *row] for k, row in enumerate(IQS[:70])]
    data = opened(["kind", *names(6)], *rows, *summaries(labels, IQS[:70]))
    assert_array_equal(analysed(data), IQS[:70])


@pytest.mark.parametrize("label", ["{} Average", "Mean {}"])
def test_subtotals_are_nobody(label):
    rows = []
    for group, own in zip(("control", "patient"), np.split(IQS + 0.5, 2), strict=True):
        rows += [*([group, *row] for row in own), [label.format(group), *own.mean(0)]]
    assert_array_equal(analysed(opened(["group", *names(6)], *rows)), IQS + 0.5)


def test_statistics_without_labels_are_nobody():
    below = [row[1:] for row in summaries("Mean SD Min Max", ANSWERS)]
    assert_array_equal(analysed(opened(names(6), *ANSWERS, *below)), ANSWERS)


@pytest.mark.parametrize("ids", [0, 1])
def test_the_last_people_count_though_they_gave_one_answer(ids):
    rows = [[*[k][:ids], *row, *row] for k, row in enumerate(ANSWERS)]
    rows[-3:] = [[*row[:ids], 4, *[""] * 11] for row in rows[-3:]]
    assert len(opened(["id"][:ids] + names(12), *rows).rows) == 120


@pytest.mark.parametrize(("unused", "asked"), [(4, False), (5, True)])
def test_rows_of_zeros_at_the_end_are_asked_about(unused, asked):
    answers = ratings(80, 12, 0, 1)
    data = opened(names(12), *answers, *np.zeros((unused, 12), int))
    assert bool(data.questions) == asked
    if asked:
        assert_array_equal(analysed(fixed(data, data.questions[0].fixes[0])), answers)


def test_the_sum_below_a_column_of_counts_is_nobody():
    frame = pd.read_csv(TABLE)
    total = [5000 if name == "count" else "" for name in frame]
    data = opened(frame.columns, *frame.values, total)
    assert "5,000 people in 173 rows" in data.questions[0].message
