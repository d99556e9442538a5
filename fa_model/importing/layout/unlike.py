"""How the cells of a few rows differ from those of the people, as statistics and remarks do."""

from collections.abc import Sequence

import numpy as np

from fa_model.base.arrays import Array, Indices, Mask
from fa_model.data.sheet import Cells
from fa_model.importing.knowledge import vocabulary
from fa_model.importing.knowledge.numerals import USUAL_CODES
from fa_model.importing.knowledge.thresholds import (
    FAR,
    FEWEST_GIVERS,
    GLANCE,
    HANDFUL,
    HIGHEST,
    NEARLY_ALL,
    RARE,
    ROUNDING,
)

_CODES = sorted(USUAL_CODES)
_HUGE = 1e100


def unheard_of(columns: Sequence[Cells], people: Indices, rows: Indices) -> Indices:
    """Columns × rows: 1 for a number like none of the people's, −1 for another, and 0 for none."""
    votes = np.zeros((len(columns), len(rows)), int)
    for place, cells in enumerate(columns):
        numbers, theirs = cells.numbers[rows], cells.numbers[people]
        beyond = (numbers > np.fmax.reduce(theirs)) | (numbers < np.fmin.reduce(theirs))
        broken = (numbers % 1 > 0) & (not (theirs % 1 > 0).any())
        votes[place] = np.select([beyond | broken, numbers == numbers], [1, -1])
    return votes


def at_end(end: np.ufunc, columns: Sequence[Cells], people: Indices, rows: Indices) -> Mask:
    """Whether nearly all of a row's numbers reach the people's lowest, or their highest."""
    numbers = np.array([cells.numbers[rows] for cells in columns]).T
    ends = [end.reduce(cells.numbers[people]) for cells in columns]
    return np.asarray(
        (numbers == end(numbers, ends)).sum(1) > NEARLY_ALL * (numbers == numbers).sum(1)
    )


def like_answers(cells: Cells, people: Indices, rows: Indices) -> tuple[Mask, Mask]:
    """The numbers that somebody could have given, and those that are a statistic of the column."""
    numbers, theirs = cells.numbers[rows], cells.numbers[people]
    given = theirs[np.abs(theirs) < _HUGE]
    near = np.abs(numbers - given.mean()) <= FAR * given.std() if len(given) else False
    possible = near & ((numbers % 1 == 0) | (given % 1 > 0).any()) | np.isin(numbers, given)
    return possible, _sum_up(numbers, theirs)


def foreign_cells(cells: Cells, above: Indices, last: Indices, apart: Mask) -> Mask:
    """The cells that can be no answer; and those too that could, but which nobody above gave."""
    usual, ending = set(cells.at(above[-GLANCE:])) - {""}, cells.at(last)
    if not usual or usual.issuperset(filter(None, ending)):
        return np.zeros((2, len(last)), bool)
    numbers, theirs = cells.numbers[last], cells.numbers[above]
    few = len(usual) <= min(HIGHEST + 1, len(above) / FEWEST_GIVERS)
    unusual = few & ~np.isnan(numbers) & ~np.isin(numbers, _CODES)
    found = _sum_up(numbers, theirs) | (unusual & (numbers > HIGHEST))
    found |= (numbers % 1 > 0) & (not (theirs[-GLANCE:] % 1 > 0).any())
    if not any(isinstance(cell, str) for cell in usual):
        found |= list(map(_is_remark, ending, apart))
    elif few:
        found |= apart & [_is_remark(cell, apart=False) for cell in ending]
    return np.array([found, found | unusual]) & [cell not in usual for cell in ending]


def _sum_up(last: Array, above: Array) -> Mask:
    """Which are the mean, deviation, sum or count of what stands above one of them."""
    values, later = above[np.abs(above) < _HUGE], last[np.abs(last) < _HUGE][: HANDFUL - 1]
    count = len(values) + np.arange(len(later) + 1)
    total, squares = np.cumsum([values.sum(), *later]), np.cumsum([values @ values, *later**2])
    with np.errstate(divide="ignore", invalid="ignore"):
        spread = np.sqrt((squares - total**2 / count) / (count - 1))
        distances = np.abs(last[:, None, None] - [total / count, spread, total])
    rounding = np.where(last.round(1) == last, 10 * ROUNDING, ROUNDING)
    near = (distances <= np.minimum(rounding[:, None, None], RARE * spread)).any((1, 2))
    return np.asarray(near | (last == len(values) + np.cumsum(last == last) - 1))


def _is_remark(cell: float | str, apart: bool) -> bool:
    """Among numbers, “Always” is a labelled point of a scale, or after a gap a legend."""
    if not cell or not isinstance(cell, str) or cell[0].isdigit():
        return False
    return not (vocabulary.is_blank(cell) if apart else vocabulary.is_stock(cell))
