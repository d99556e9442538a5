"""What reading could not settle about the values, where it matters to this solution."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from fa_model.base.arrays import Array, Mask
from fa_model.base.messages import decimal, listing, msg, plural
from fa_model.base.notices import Fix, Notice, Severity
from fa_model.data.dataset import Column, Dataset, ResponseScale
from fa_model.data.questions.asking import quoted
from fa_model.explore.solution.fitted import Solution
from fa_model.importing.knowledge.thresholds import (
    EXPECTED_AT_END,
    FEWEST_ITEMS,
    GAP,
    LARGE_MAJORITY,
)
from fa_model.importing.knowledge.vocabulary import meanings

OUTLYING = 4.5  # standard deviations from the mean
NOTICEABLE = 0.07  # in a correlation, which is about .10 in a loading
_APART = 5.0  # times the distance from the median to a quartile: 3.4 standard deviations
_MOST_ROWS = 2000  # for the quartiles
_LONGEST_RATING = 10
_TOPS_FROM_ZERO = (3, 4, 6, 10)  # of the usual scales that start at 0
_NUMBER = re.compile(r"\d+$")

Range = tuple[float, float]


def diagnose_outliers(solution: Solution) -> Iterator[Notice]:
    """Among skewed measures, a typing error cannot be told from a real extreme."""
    analysis, dataset = solution.analysis, solution.dataset
    measures = [j for j, item in enumerate(solution.items) if not dataset.by_name[item].scale]
    if not measures or not analysis.has_answers or analysis.applied.correlation != "pearson":
        return
    answers = analysis.answers(analysis.used)
    scores = (answers - np.nanmean(answers, 0)) / np.nanstd(answers, 0)
    if len(measures) >= FEWEST_ITEMS and (notice := _rows_apart(solution, scores, measures)):
        yield notice
    else:
        yield from _outlying_value(solution, answers, scores, measures)


def _rows_apart(solution: Solution, scores: Array, measures: list[int]) -> Notice | None:
    """Rows in another unit, or that are no people, make every item seem to go with every other."""
    own = scores[:, measures]
    lower, middle, upper = np.nanquantile(own[:: len(own) // _MOST_ROWS + 1], [0.25, 0.5, 0.75], 0)
    with np.errstate(all="ignore"):
        distances = np.abs(own - middle) / np.fmax(upper - middle, middle - lower)
    apart = (distances > _APART).mean(axis=1) > LARGE_MAJORITY
    fringe = (distances > _APART / 2).mean(axis=1) > 1 / 2
    if 2 * np.sum(fringe & ~apart) >= apart.sum():  # a long tail leaves no gap
        return None
    other, before, after = _effect(np.nan_to_num(scores), measures[0], apart)
    if abs(after - before) < NOTICEABLE:
        return None
    dataset = solution.dataset
    rows = dataset.rows[solution.analysis.used][apart].tolist()
    message = plural(
        "Row {rows} lies far from everybody else on most items, and alone takes the correlation "
        "of {item} and {other} from {after} to {before}. Check that it is a respondent's, and in "
        "the same units.",
        "Rows {rows} lie far from everybody else on most items, and alone take the correlation "
        "of {item} and {other} from {after} to {before}. Check that they are respondents', and in "
        "the same units.",
        len(rows),
        rows=listing(rows),
        item=solution.items[measures[0]],
        other=solution.items[other],
        before=decimal(before),
        after=decimal(after),
    )
    leaving = {"excluded_rows": (*dataset.options.excluded_rows, *rows)}
    fix = Fix(plural("Leave it out", "Leave them out", len(rows)), reading=leaving)
    return Notice("outlying_rows", message, (), (fix,) if dataset.sheet else (), Severity.WARNING)


def _outlying_value(
    solution: Solution, answers: Array, scores: Array, measures: list[int]
) -> Iterator[Notice]:
    dataset = solution.dataset
    far = np.abs(scores) > OUTLYING
    vouched = [code for code in dataset.options.real_answers if not isinstance(code, str)]
    far[far] = ~np.isin(answers[far], vouched)
    scores = np.nan_to_num(scores)
    effects = {j: _effect(scores, j, far[:, j]) for j in measures if far[:, j].any()}
    harmful = [j for j, (_, before, after) in effects.items() if abs(after - before) >= NOTICEABLE]
    if not harmful:
        return
    worst = max(harmful, key=lambda j: abs(effects[j][2] - effects[j][1]))
    other, before, after = effects[worst]
    item, values = solution.items[worst], np.unique(answers[far[:, worst], worst]).tolist()
    message = plural(
        "{values} lies far from the other values of {item}, and alone takes its correlation with "
        "{other} from {after} to {before}. Check that it is no typing error.",
        "{values} lie far from the other values of {item}, and alone take its correlation with "
        "{other} from {after} to {before}. Check that they are no typing errors.",
        len(values),
        values=listing(map(quoted, values)),
        item=item,
        other=solution.items[other],
        before=decimal(before),
        after=decimal(after),
    )
    blanking = dataset.options.deciding(values, missing=True, only=(item,))
    ranks = {"correlation": "spearman", "scaling": "standardized"}
    if solution.options.missing == "em":
        ranks["missing"] = "pairwise"
    fixes = [Fix(msg("Treat as missing"), reading=blanking)] if dataset.sheet else []
    fixes.append(Fix(msg("Use Spearman correlations"), ranks))
    yield Notice("outlying_value", message, (item,), tuple(fixes), Severity.ADVICE)


def _effect(scores: Array, item: int, rows: Mask) -> tuple[int, float, float]:
    """The other item whose correlation these rows move most, and that with and without them."""
    few, n = scores[rows], len(scores) - rows.sum()
    products, squares = scores[:, item] @ scores, np.einsum("ij,ij->j", scores, scores)
    before = products / np.sqrt(squares * squares[item])
    sums = few.sum(0)  # and so minus those of the other rows
    products = products - few[:, item] @ few - sums[item] * sums / n
    squares = (squares - np.sum(few**2, 0) - sums**2 / n).clip(1e-9)
    after = products / np.sqrt(squares * squares[item])
    after[item] = before[item]
    other = int(np.abs(after - before).argmax())
    return other, float(before[other]), float(after[other])


def diagnose_ranges(solution: Solution) -> Iterator[Notice]:
    """A reversed item's score, and so its scale's mean, depends on the response range."""
    if not solution.analysis.has_answers:
        return
    dataset = solution.dataset
    keyed = {item for scale in solution.key.scales for item in scale.reverse_keyed}
    turned = [column for column in dataset.columns if column.name in keyed]
    if items := tuple(column.name for column in turned if not column.scale):
        message = msg(
            "No response range is known for {items}, so scale scores reverse them between their "
            "lowest and highest values. If there is one, give it in Review import.",
            items=listing(items),
        )
        yield Notice("reversed_without_range", message, items, severity=Severity.ADVICE)
    given = {name for _, _, names in dataset.options.response_range for name in names}
    used = {*solution.items, *solution.key.items}
    rated = [column for column in dataset.columns if column.name in used and column.scale]
    for scale in dict.fromkeys(column.scale for column in turned if column.scale):
        alike = [column for column in rated if column.scale == scale and column.name not in given]
        doubts = list(_doubted_ends(solution, scale, alike))
        told = {column for _, columns in doubts for column in columns}
        for column in (c for c in alike if c.name in keyed and c not in told and not scale.labels):
            if len(alike) == len(rated) and _seen([column]) == (scale.low, scale.high):
                continue  # as most are, so that editing a long key stays quick
            peers = _peers(column, rated, solution)
            doubts += [(other, [column]) for other in _unlike_its_peers(column, peers)]
        for group, others in _choices(doubts).items():
            if not keyed.isdisjoint(column.name for column in group):
                yield _assumed_range(scale, others, group, keyed, dataset)


def _choices(doubts: list[tuple[Range, list[Column]]]) -> dict[tuple[Column, ...], list[Range]]:
    """The ranges to offer, for each set of items that have them in common."""
    items: dict[Range, tuple[Column, ...]] = {}
    for other, columns in doubts:
        items[other] = (*items.get(other, ()), *columns)
    return {group: [x for x in items if items[x] == group] for group in items.values()}


def _doubted_ends(
    solution: Solution, scale: ResponseScale, alike: list[Column]
) -> Iterator[tuple[Range, list[Column]]]:
    """Each other range that a whole scale or questionnaire may have had, with its items."""
    low, high = scale.low, scale.high
    if low == 1 and high in _TOPS_FROM_ZERO and not scale.labels and _dies_away(alike, low, -1):
        yield (0, high), alike
    worded = {item for answers in solution.dataset.answer_sets for item in answers.items}
    if not _may_be_another(scale, worded=any(column.name in worded for column in alike)):
        return
    for facet in solution.key.facets.scales:  # which may be a questionnaire with a shorter range
        own = [column for column in alike if column.name in facet.items]
        if own and max(low + 1, high - GAP) <= (top := _seen(own)[1]) < high:
            yield (low, top), own
            alike = [column for column in alike if column not in own]
    if _count(alike, high) and _dies_away(alike, high, 1):
        yield (low, high + 1), alike


def _peers(column: Column, rated: list[Column], solution: Solution) -> list[Column]:
    """The other items of its scale, and those whose names differ from its own only in number."""
    scales = (scale.items for scale in solution.key.facets.scales if column.name in scale.items)
    mates, series = set(chain(*scales)), _NUMBER.sub("", column.name)
    others = (other for other in rated if other is not column)
    return [c for c in others if c.name in mates or _NUMBER.sub("", c.name) == series]


def _unlike_its_peers(column: Column, peers: list[Column]) -> Iterator[Range]:
    """Their range if it is longer, or that of its answers if these miss a well-used end."""
    assert column.scale
    low, high = own = column.scale.low, column.scale.high
    ranges = Counter((peer.scale.low, peer.scale.high) for peer in peers if peer.scale)
    for other, count in ranges.items():
        if count > 1 and high - low > 1 and other != own and other[0] <= low < high <= other[1]:
            yield other
    alike = [peer for peer in peers if peer.scale == column.scale]

    def stops_short(last: float, end: float) -> bool:
        sudden = last != end and _count([column], last) >= EXPECTED_AT_END
        return sudden and _count(alike, end) > EXPECTED_AT_END * len(alike)

    lowest, highest = _seen([column])
    bottom = 1 if low == 0 < lowest and stops_short(lowest, low) else low
    if (shorter := (bottom, highest if stops_short(highest, high) else high)) != own:
        yield shorter


def _may_be_another(scale: ResponseScale, *, worded: bool) -> bool:
    """Not if it lies evenly around a midpoint, or if the file numbers a label as its top."""
    labels = dict(scale.labels)
    if scale.high in labels:
        ends = meanings([labels.get(scale.low, ""), labels[scale.high]])
        if not worded or (ends and ends[0].strength == -ends[1].strength):
            return False
    return 0 <= scale.low < scale.high - 1 and scale.high < _LONGEST_RATING


def _seen(columns: Sequence[Column]) -> Range:
    values = np.array([column.values for column in columns])
    return float(np.nanmin(values)), float(np.nanmax(values))


def _count(columns: Sequence[Column], point: float) -> int:
    return sum(int(np.count_nonzero(column.values == point)) for column in columns)


def _dies_away(columns: Sequence[Column], end: float, step: int) -> bool:
    """Whether answers thin out towards an end so that chance could have left none beyond it."""
    at, before = _count(columns, end), _count(columns, end - step)
    return at * min(1, at / max(before, 1)) < EXPECTED_AT_END


def _assumed_range(
    scale: ResponseScale,
    others: list[Range],
    columns: Sequence[Column],
    keyed: set[str],
    dataset: Dataset,
) -> Notice:
    names, (lowest, highest) = tuple(column.name for column in columns), _seen(columns)
    items = tuple(name for name in names if name in keyed)
    message = msg(
        "Scale scores reverse {items} on a range of {low} to {high}. The answers run from "
        "{lowest} to {highest}, and do not show which others were on offer. Which was the range?",
        items=listing(items),
        low=quoted(scale.low),
        high=quoted(scale.high),
        lowest=quoted(lowest),
        highest=quoted(highest),
    )
    fixes = [
        Fix(
            msg("{low} to {high}", low=quoted(low), high=quoted(high)),
            reading={"response_range": (*dataset.options.response_range, (low, high, names))},
        )
        for low, high in sorted([(scale.low, scale.high), *others], key=lambda x: x[1] - x[0])
        if dataset.sheet
    ]
    hint = msg("Give it with --response-range.") if fixes else ""
    return Notice("assumed_range", message, items, tuple(fixes), Severity.ADVICE, hint)
