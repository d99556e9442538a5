"""Of the rows that look like summaries, keys or workings, those that could still be somebody's."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from fa_model.base.arrays import Indices
from fa_model.base.messages import msg
from fa_model.data.sheet import Sheet
from fa_model.importing.knowledge.facts import fold, says
from fa_model.importing.knowledge.ruling import Rule
from fa_model.importing.knowledge.thresholds import FEWEST_ITEMS
from fa_model.importing.layout.unlike import like_answers

_COLUMNS = 60  # in which a row is compared with the people


@Rule(msg("A row that looks like a summary or a key has answers that somebody could have given."))
def could_be_people(
    sheet: Sheet, people: Indices, verdicts: Sequence[list[int]], labels: dict[int, str]
) -> list[int]:
    """`verdicts` are the rows that each rule took out. Amid a table of results, none is anybody."""
    possible = _answered(sheet, people, np.sort(np.concatenate(verdicts)))
    possible -= {x for x in possible & labels.keys() if _is_no_name(labels[x], x, sheet, people)}
    found = []
    for table in (x for v in verdicts for x in np.split(v, np.flatnonzero(np.diff(v) > 1) + 1)):
        for is_possible, each in groupby(table.tolist(), possible.__contains__):
            run = list(each)
            beside = is_possible and np.isin([run[0] - 1, run[-1] + 1], people).any()
            found += run if beside or (is_possible and len(run) == len(table)) else []
    return sorted(found)


def _answered(sheet: Sheet, people: Indices, rows: Indices) -> set[int]:
    """Statistics count against a row that is called one. In another, they may have been imputed."""
    answers, statistics, foreign, called = np.zeros((4, len(rows)), int)
    for cells in sheet.columns[:_COLUMNS]:
        possible, statistic = like_answers(cells, people, rows)
        label = np.array([isinstance(x, str) and _is_label(x) for x in cells.at(rows)])
        worded = (cells.codes[rows] >= 0) & np.isin(cells.codes[rows], cells.codes[people])
        answers += (possible & ~statistic) | (worded & ~label)
        foreign += ~(possible | statistic | np.isnan(cells.numbers[rows]))
        statistics += statistic
        called |= label
    like = answers >= np.maximum(foreign + called * statistics, 1)
    return {*rows[like & (sheet.filled[rows] >= FEWEST_ITEMS)].tolist()}


def _is_label(word: str) -> bool:
    return says(word, "summary") or says(word, "doubtful_summary")


def _is_no_name(label: str, row: int, sheet: Sheet, people: Indices) -> bool:
    """“Mean” never is, and “Max” is not where the people have numbers."""
    if not (says(label, "doubtful_summary") or says(label, "also_a_name")):
        return any(says(each, "summary") for each in (label, *fold(label).split()))
    return bool(next(c for c in sheet.columns if c[row] == label).codes[people].max() < 0)
