"""Rows that look like summaries and could be people: the question, and where its answer goes."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from numpy.testing import assert_array_equal

import fa_model as fa
from fa_model.study.updating import reread, with_second_file
from tests.importing.answers import rated, scores
from tests.importing.files import analysed, fixed, names, opened
from tests.study.projects import everything_in, reopened

ANSWERS, MEASURES = rated(scores(60, 6)), np.round(20 + 4 * scores(60, 6), 2)
NUMBERS = list(range(1, 61))
NAMES = [f"Anna{'abcdefgh'[k // 8]}{'abcdefgh'[k % 8]}" for k in range(60)]
MEAN = ["Mean", *ANSWERS.mean(axis=0).round(2)]


def table(ids, answers, place, row, *below):
    rows = [[each, *own] for each, own in zip(ids, answers.tolist(), strict=True)]
    return [["code", *names(6)], *rows[:place], row, *rows[place:], *below]


def saved(path, rows):
    pd.DataFrame(rows).to_csv(path, header=False, index=False)
    return path


@pytest.mark.parametrize(
    ("ids", "answers", "place", "row", "below"),
    [
        (NAMES, ANSWERS, 60, ["SD", 2, 3, 3, 4, 2, 1], [MEAN]),
        (NAMES, ANSWERS, 60, ["Max", *[5] * 6], [MEAN, ["Min", *[1] * 6], ["Max", *[5] * 6]]),
        (NAMES, ANSWERS, 30, ["Max", *[5] * 6], []),
        (NAMES, ANSWERS, 30, ["Suma", 2, 3, 3, 4, 2, 1], [MEAN]),
        (["F"] * 60, MEASURES, 30, ["M", *MEASURES.max(axis=0) + 1], []),
        (NUMBERS, ANSWERS, 0, ["pilot", 1, 2, 3, 2, 2, 4], []),
        (NUMBERS, ANSWERS, 0, ["Skala", 1, 1, 1, 2, 2, 2], []),
        (NAMES, ANSWERS, 0, ["AnnaTest", *[5] * 6], []),
        (NAMES, ANSWERS, 5, ["test 2", 1, 2, 3, 2, 2, 4], []),
        (NUMBERS, MEASURES, 30, ["no id", *MEASURES.min(axis=0) - 1], []),
        (NUMBERS, MEASURES, 60, [61, 17.5, *MEASURES[:, 1:].mean(axis=0).round(2)], []),
    ],
)
def test_a_row_that_could_be_somebodys_is_asked_about(ids, answers, place, row, below):
    data = opened(*table(ids, answers, place, row, *below))
    question = data.questions[0]
    assert (question.kind, data.arrangement.doubtful_rows) == ("summary_rows", (place + 2,))
    person, nobody = (fixed(data, fix) for fix in question.fixes)
    assert_array_equal(person.answers(names(6)), np.insert(answers, place, row[1:], axis=0))
    assert_array_equal(analysed(nobody), answers)
    assert (nobody.sample.flow(), nobody.arrangement.skipped_rows[0]) == ([], place + 2)


@pytest.mark.parametrize(("deviations", "asked"), [(4.4, True), (4.6, False)])
def test_nobody_lies_far_out_on_most_scores(deviations, asked):
    far = MEASURES.mean(axis=0) + deviations * MEASURES.std(axis=0)
    data = opened(*table(NUMBERS, MEASURES, 30, ["possible", *far.round(2)]))
    assert (len(data.rows), bool(data.arrangement.doubtful_rows)) == (60 + asked, asked)


@pytest.mark.parametrize(
    ("word", "count", "asked"),
    [("test", 5, True), ("test", 6, False), ("Testa", 1, False), ("a test", 1, False)],
)
def test_a_few_rows_that_are_called_a_test_are_asked_about(tmp_path, word, count, asked):
    frame = pd.DataFrame(1.0 * ANSWERS, columns=names(6))
    frame.insert(0, "group", [word] * count + ["Law", "Arts"] * 27 + ["Law"] * (6 - count))
    pyreadstat.write_sav(frame, tmp_path / "a.sav")
    data = fa.read(tmp_path / "a.sav")
    settled = fixed(data, data.questions[0].fixes[1]) if asked else data
    assert_array_equal(analysed(settled), ANSWERS[count * asked :])


def test_a_group_below_a_mean_may_have_taken_a_short_form():
    answers = rated(scores(70, 12))
    rows = [[100 + k, *(row if k < 60 else [*row[:4], *[""] * 8])] for k, row in enumerate(answers)]
    rows[65][1:5], answers = [""] * 4, np.where(np.arange(70)[:, None] == 65, np.nan, answers)
    data = opened(["id", *names(12)], *rows[:60], ["Mean", *answers[:60].mean(0)], *rows[60:])
    assert_array_equal(fixed(data, data.questions[0].fixes[0]).answers(names(4)), answers[:, :4])


def test_a_group_below_a_mean_may_have_had_other_items():
    answers = rated(scores(80, 80)).astype(object)
    answers[:40, 70:], answers[40:, :70] = "", ""
    rows = [[100 + k, *row] for k, row in enumerate(answers)]
    means = ["Mean", *answers[:40, :70].mean(axis=0), *[""] * 10]
    assert len(opened(["id", *names(80)], *rows[:40], means, *rows[40:]).rows) == 80


@pytest.fixture
def with_max():
    return opened(*table(NAMES, ANSWERS, 60, ["Max", *[5] * 6], MEAN))


def test_the_question_gives_the_label_but_a_project_does_not(with_max, tmp_path):
    assert with_max.questions[0].message.startswith("Row 62 (“Max”) looks like a summary")
    assert "Max" not in everything_in(fa.export(fa.Study(with_max), tmp_path / "a.latens"))
    project = reopened(fa.Study(with_max)).dataset
    person, nobody = (fixed(project, fix) for fix in project.questions[0].fixes)
    assert_array_equal(analysed(person), [*ANSWERS, [5] * 6])
    assert_array_equal(analysed(nobody), ANSWERS)


@pytest.mark.parametrize("option", ["keep_rows", "summary_rows"])
def test_a_decision_that_is_taken_back_is_asked_for_again(with_max, option):
    study = reread(fa.Study(with_max), with_max.options.change(**{option: 62}))
    assert reread(study, with_max.options).dataset.questions == with_max.questions


def test_a_row_that_is_left_out_is_not_asked_about(with_max):
    study = reread(fa.Study(with_max), with_max.options.change(excluded_rows=62))
    assert_array_equal(analysed(study.dataset), ANSWERS)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"keep_rows": 99}, "no answers in row 99"),
        ({"summary_rows": 1}, "no answers in row 1"),
        ({"keep_rows": 63}, "no answers in row 63"),
        ({"keep_rows": 5, "summary_rows": 5}, "Row 5 cannot be both"),
        ({"summary_rows": range(2, 63)}, "no rows of answers"),
    ],
)
def test_rows_that_a_project_does_not_have_are_refused(with_max, options, cause):
    with pytest.raises(fa.InputError, match=cause):
        reread(reopened(fa.Study(with_max)), with_max.options.change(**options))


@pytest.mark.parametrize("label", ["Max", "Class mean"])
def test_somebody_who_was_kept_stays_in_a_later_export(tmp_path, label):
    rows = table(NAMES, ANSWERS, 30, [label, *[5] * 6], MEAN)
    first = fa.read(saved(tmp_path / "a.csv", [rows[0], *rows[11:]]), keep_rows=22)
    later = fa.update_data(reopened(fa.Study(first)), saved(tmp_path / "b.csv", rows)).study.dataset
    assert_array_equal(analysed(later), np.insert(ANSWERS, 30, 5, axis=0))


@pytest.mark.parametrize("label", ["test", "Annazz"])
@pytest.mark.parametrize(("place", "then"), [(0, 0), (20, 20), (40, 40), (40, 60)])
def test_a_row_that_was_no_respondent_does_not_come_back_unasked(tmp_path, label, place, then):
    row = [label, 1, 2, 3, 1, 2, 3]
    early = saved(tmp_path / "a.csv", table(NAMES[:40], ANSWERS[:40], place, row))
    study = reopened(fa.Study(fa.read(early, summary_rows=place + 2)))
    later = saved(tmp_path / "b.csv", table(NAMES, ANSWERS, then, row))
    data = fa.update_data(study, later).study.dataset
    if label == "test":
        assert_array_equal(analysed(data), ANSWERS)
    else:
        assert any(f"{then + 2} (“Annazz”)" in each.message for each in data.questions)


@pytest.mark.parametrize(("label", "place"), [("pilot", 0), ("test", 30)])
def test_a_trial_run_in_a_long_table_is_asked_about(label, place):
    _, *wide = table(NUMBERS, ANSWERS, place, [label, 1, 2, 3, 2, 2, 4])
    rows = ([code, f"q{k}", x] for code, *own in wide for k, x in enumerate(own, 1))
    data = opened(["subject", "item", "response"], *rows)
    assert_array_equal(analysed(fixed(data, data.questions[0].fixes[1])), ANSWERS)


def test_the_last_man_may_have_the_means_in_his_gaps():
    rows = [[k, "MF"[k % 2], *row] for k, row in enumerate(MEASURES, 101)]
    last = [161, "M", 17.5, *MEASURES[:, 1:].mean(axis=0).round(2)]
    assert len(opened(["id", "sex", *names(6)], *rows, last).rows) == 61


def test_a_second_file_brings_in_no_row_that_is_in_doubt(tmp_path):
    study = fa.Study(opened(["code", *names(6)], *([k, *x] for k, x in enumerate(ANSWERS[::-1]))))
    rows = table(NAMES, rated(scores(60, 6, 2)), 30, ["Max", *[5] * 6])
    with pytest.raises(fa.InputError, match=r"b\.csv raises a question .* Row 32"):
        with_second_file(study, saved(tmp_path / "b.csv", rows))
