"""The rows that could be respondents or not, about which the user is asked."""

import re
from collections.abc import Sequence

import numpy as np

from fa_model.base.arrays import Indices, stretches
from fa_model.base.messages import msg
from fa_model.data.sheet import Sheet
from fa_model.importing.knowledge.facts import fold, says
from fa_model.importing.knowledge.ruling import Rule
from fa_model.importing.knowledge.thresholds import (
    FEWEST_ITEMS,
    GLANCE,
    HANDFUL,
    LARGE_MAJORITY,
    MINORITY,
)
from fa_model.importing.layout.row_labels import row_labels
from fa_model.importing.layout.unlike import like_answers

_COLUMNS = 60  # in which a row is compared with the people
_TEST = re.compile(r"(\w+(?=T)|\w*[_\d])?(?i:test(ing)?|prueba|测试)[\W_\d]*")


@Rule(msg("A row that looks like a summary has answers that somebody could have given."))
def could_be_people(
    sheet: Sheet, headers: tuple[int, ...], people: Indices, verdicts: Sequence[list[int]]
) -> list[int]:
    """`verdicts` are the rows that each rule took out. Amid a table of results, none is anybody."""
    if not verdicts:
        return []
    rows = np.sort(np.concatenate(verdicts))
    possible = _answered(sheet, headers, people, rows)
    labels = row_labels(sheet, headers, np.union1d(people, rows))[0] if possible else {}
    possible -= {x for x in possible & labels.keys() if _is_no_name(labels[x], x, sheet, people)}
    found = []
    for table in (each for verdict in verdicts for each in stretches(np.array(verdict))):
        own = np.isin(table, [*possible])
        beside = (x for x in stretches(table[own]) if np.isin([x[0] - 1, x[-1] + 1], people).any())
        for run in [table] if own.mean() > LARGE_MAJORITY else beside:
            found += run.tolist()
    return found


@Rule(msg("A row with “test” for a name or a code may be the researcher's own."))
def trial_runs(sheet: Sheet, people: Indices) -> list[int]:
    """They come early and are few, unlike the rows of a test group."""
    found = np.zeros(len(people), bool)
    for cells in sheet.columns[:_COLUMNS]:
        codes = [k for k, word in enumerate(cells.words[:GLANCE]) if _TEST.fullmatch(word)]
        if codes and (own := np.isin(cells.codes[people], codes)).sum() <= HANDFUL:
            found |= own
    return people[found].tolist() if found.mean() < MINORITY else []


def _answered(sheet: Sheet, headers: tuple[int, ...], people: Indices, rows: Indices) -> set[int]:
    """A statistic tells nothing, since it may have been imputed. Beside a label, one may be off."""
    answers, foreign, called = np.zeros((3, len(rows)), int)
    used = [cells for cells in sheet.columns if cells.filled[rows].any()]
    for cells in used[:: len(used) // _COLUMNS + 1]:
        possible, statistic = like_answers(cells, people, rows)
        label = np.array([isinstance(x, str) and _is_label(x) for x in cells.at(rows)])
        worded = (cells.codes[rows] >= 0) & np.isin(cells.codes[rows], cells.codes[people])
        if not cells.filled[people].any():  # under a header, it was put to others
            possible = cells.filled[rows] & cells.filled[list(headers)].any()
        answers += (possible & ~statistic) | (worded & ~label)
        foreign += ~(possible | statistic | np.isnan(cells.numbers[rows]))
        called |= label
    like = answers >= np.maximum(foreign, 1 + called)
    return {*rows[like & (sheet.filled[rows] >= FEWEST_ITEMS)].tolist()}


def _is_label(word: str) -> bool:
    return says(word, "summary") or says(word, "doubtful_summary")


def _is_no_name(label: str, row: int, sheet: Sheet, people: Indices) -> bool:
    """“Mean” never is, and “Max” is not where the people have numbers."""
    if not (says(label, "doubtful_summary") or says(label, "also_a_name")):
        return any(says(each, "summary") for each in (label, *fold(label).split()))
    return bool(next(c for c in sheet.columns if c[row] == label).codes[people].max() < 0)
