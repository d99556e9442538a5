"""What a respondent's other answers lead one to expect of a cell.

Those who truly give an extreme answer lean that way on the items that correlate with it. Those who
opt out, or whose answer was mistyped, do not.
"""

from collections.abc import Sequence

import numpy as np

from fa_model.base.arrays import Array, Mask
from fa_model.importing.answers.draft import Draft
from fa_model.importing.knowledge.thresholds import (
    BELIES_END,
    BELIES_ODD_END,
    FEWEST_ITEMS,
    FEWEST_ROWS,
    GLANCE,
    HANDFUL,
    LARGE_MAJORITY,
    LIKELY,
    MOST_COMPARED,
    RARE,
    RELATED,
    SLIP,
    SURE,
    VERY_SURE,
)

ENOUGH_ITEMS = 30  # more would add time, but no certainty
HUGE = 1e60  # whose fourth power does not overflow
_CLOSEST = 0.9  # no item is taken to follow the others more closely


def sample_of(drafts: Sequence[Draft], rows: int = GLANCE) -> Array:
    """At most so many rows, evenly spread. A platform's test responses are random, and left out."""
    genuine = drafts[0].genuine
    step = len(drafts[0].cells if genuine is None else genuine) // rows + 1
    taken = slice(None, None, step) if genuine is None else genuine[::step]
    return np.clip([draft.numbers[taken] for draft in drafts], -HUGE, HUGE).T


def behaves_as_answer(cells: Array, end: float, *, odd: bool) -> bool | None:
    """Whether those who gave this lowest or highest value lean as it implies; None if in doubt.

    All columns are pooled, each weighted by how far its givers would lean. It takes more to doubt
    a usual end than an `odd` one, since some people choose ends wherever they can.
    """
    suspect = cells == end
    # Those who dropped out have it from some item on to the last.
    to_the_last = not suspect[:, 0].any() and (suspect[:, 1:] >= suspect[:, :-1]).all()
    if (odd or to_the_last) and _never_alone(suspect):
        return False
    answers = np.where(suspect, np.nan, cells)
    mean, deviation = _moments(answers)
    as_nearest = cells.clip(np.fmin.reduce(answers), np.fmax.reduce(answers))
    leaning, closeness = _leaning((as_nearest - mean) / deviation, suspect)
    implied = closeness * np.clip((end - mean) / deviation, -SURE, SURE)
    weights = np.where(suspect & ~np.isnan(leaning), implied / (1 - closeness**2), 0)
    if np.count_nonzero(weights.any(1)) < HANDFUL:
        return None
    # Each respondent is one witness, however often they gave it.
    weights /= np.maximum(suspect.sum(1, keepdims=True), 1)
    error = np.linalg.norm(np.abs(weights) @ np.sqrt(1 - closeness**2))
    found, real = max(np.nansum(weights * leaning), 0), np.sum(weights * implied)
    share, errors = (BELIES_ODD_END, SURE) if odd else (BELIES_END, VERY_SURE)
    if found < share * real:
        return False if real - found > errors * error else None
    return True if found > SURE * error else None


def _never_alone(suspect: Mask) -> bool:
    """Whether it comes only in runs of items, as from those who skipped a part or were absent."""
    return bool(_in_runs(suspect).sum() > max((1 - RARE) * suspect.sum(), FEWEST_ITEMS - 1))


def fills_rows(cells: Array, end: float) -> bool:
    """Whether those who mostly gave other answers never give it to a single item.

    A few items may differ, since not every version of a survey had them.
    """
    others = cells[2 * ((cells != end) & ~np.isnan(cells)).sum(1) > cells.shape[1]] == end
    alone = np.sort((others & ~_in_runs(others)).sum(0))[: int(LARGE_MAJORITY * cells.shape[1]) + 1]
    return bool(len(others) >= 2 * FEWEST_ROWS and alone.mean() <= SLIP * len(others))


def _in_runs(suspect: Mask) -> Mask:
    padded = np.pad(suspect, ((0, 0), (1, 1)))
    return np.asarray(suspect & (padded[:, :-2] | padded[:, 2:]))


def surprises(scores: Array) -> Array:
    """How many standard errors each standard score lies from what its row leads one to expect."""
    leaning, closeness = _leaning(scores.clip(-SURE, SURE), np.abs(scores) > SURE)
    return np.abs(scores - closeness * np.nan_to_num(leaning)) / np.sqrt(1 - closeness**2)


def correlate(drafts: Sequence[Draft]) -> bool:
    """Whether most pairs do so, beyond chance and by more than background questions do."""
    answers = sample_of(drafts[:ENOUGH_ITEMS], MOST_COMPARED)
    given = ~np.isnan(answers)
    mean, deviation = _moments(answers)
    scores = np.nan_to_num((answers - mean) / deviation)
    pairs = np.triu_indices(answers.shape[1], 1)
    counts = np.maximum((1.0 * given.T @ given)[pairs], 1)
    sizes = np.abs(scores.T @ scores)[pairs] / counts
    return bool(np.mean(sizes > np.maximum(RELATED, LIKELY / np.sqrt(counts))) > 1 / 2)


def _leaning(scores: Array, suspect: Mask) -> tuple[Array, Array]:
    """For each cell, the mean of its row's other scores, weighted by correlation and standardised.

    And how closely each column follows that. Nothing is learnt from the `suspect` cells.
    """
    given = ~np.isnan(scores)
    sure = given & ~suspect
    known = np.where(sure, scores, 0)
    weights = known.T @ known
    np.fill_diagonal(weights, 0)
    total = given @ np.abs(weights)
    # Without the row's own part in the weights, which would make any answer seem to fit.
    own = known * (np.sum(known**2, 1, keepdims=True) - known**2)
    leaning = (np.where(given, scores, 0) @ weights - own) / np.where(total, total, np.nan)
    mean, deviation = _moments(np.where(sure, leaning, np.nan))
    leaning = (leaning - mean) / deviation
    closeness = np.nansum(leaning * known, 0) / np.maximum(sure.sum(0), 1)
    # Many columns that follow by chance would add up to evidence.
    shown = closeness * np.sqrt(sure.sum(0)) > SURE
    return leaning, np.where(shown, np.minimum(closeness, _CLOSEST), 0)


def _moments(values: Array) -> tuple[Array, Array]:
    """Each column's mean and standard deviation: 0 and 1 where it has none."""
    given = ~np.isnan(values)
    count = np.maximum(given.sum(0), 1)
    mean = np.where(given, values, 0).sum(0) / count
    deviation = np.linalg.norm(np.where(given, values - mean, 0), axis=0) / np.sqrt(count)
    return mean, np.where(deviation, deviation, 1)
