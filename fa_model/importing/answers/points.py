"""Which of a block's values are the points of its scale, and which lie off it."""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from fa_model.base.messages import msg
from fa_model.data.dataset import ResponseScale
from fa_model.importing.answers import leaning
from fa_model.importing.answers.draft import Draft, Tally
from fa_model.importing.answers.ratings import pooled, possible_points, straddles_zero
from fa_model.importing.knowledge import vocabulary
from fa_model.importing.knowledge.numerals import USUAL_CODES
from fa_model.importing.knowledge.ruling import Rule, Ruling
from fa_model.importing.knowledge.thresholds import (
    FEWEST_ITEMS,
    GAP,
    GLANCE,
    HANDFUL,
    HIGHEST,
    LOWEST,
    MINORITY,
    MOST_CODED,
    MOST_COMPARED,
    RARE,
    SHORT_TOP,
    SLIP,
    USUAL_TOP,
    VERY_RARE,
)

Points = list[float]
Cuts = dict[float, Ruling[Points]]  # why each value is no point

_USUAL_SCALES = {(1, 5), (1, 7), (0, 4), (0, 10)}
_TEN = 10
_ENOUGH_CELLS, _ENOUGH_ROWS = 500, 250  # more would add time, but no certainty


@dataclass(frozen=True)
class _Answers:
    members: Sequence[Draft]
    counts: Tally
    points: Points  # those that no rule has cut yet

    @property
    def labels(self) -> dict[float, str]:
        return {value: label for draft in self.members for value, label in draft.labels.items()}

    def is_odd(self, end: float) -> bool:
        """Whether the scale would be a usual one without it."""
        rest = [point for point in self.points if point != end]
        return (min(rest[0], 1), rest[-1]) in _USUAL_SCALES

    def is_real(self, end: float) -> bool | None:
        """Whether those who gave the first or last point answer so on other items."""
        holders = sum(end in draft.tally for draft in self.members)
        odd = self.is_odd(end) or 2 * holders < len(self.members)
        share = self.counts[end] / self.counts.total()
        if len(self.members) < FEWEST_ITEMS:
            return None
        if share > (MINORITY if odd else MOST_CODED):
            return True
        witnesses = self.members[:GLANCE]
        rows = np.clip(_ENOUGH_CELLS / (share * len(witnesses)), _ENOUGH_ROWS, MOST_COMPARED)
        cells = leaning.sample_of(witnesses, int(rows))
        cells[(cells < self.points[0]) | (cells > self.points[-1])] = np.nan
        return leaning.behaves_as_answer(cells, end, odd=odd)


def judged(members: Sequence[Draft], real: Collection[float], *, ask: bool = True) -> list[Draft]:
    """With their common scale, without sure missing codes, and with the values to ask about.

    `real` are values that the user has confirmed. Without `ask`, no end of the scale is doubted.
    """
    answers, cuts = _cut(members, (*_OFF_THE_SCALE, *(_DOUBTED_ENDS if ask else ())))
    labelled = set(answers.labels)
    # A label such as “No data” does not make −9 an answer.
    vouched = {v for v in labelled if v not in USUAL_CODES or {v + 1, -v} <= labelled}
    vouched -= {value for value, why in cuts.items() if _overrules(why, answers.labels.get(value))}
    low, high = answers.points[0], answers.points[-1]
    points = [low, high, *(v for v in real if v in answers.counts and low - GAP <= v <= high + GAP)]
    points += [value for value in vouched if LOWEST <= value <= HIGHEST]
    low, high = min(points), max(points)
    wider = _unchosen_end(low, high) if len(members) >= FEWEST_ITEMS else None
    off = answers.counts.keys() - {*answers.points, *vouched, *real}
    unsure = _other_side(answers.counts, high)
    ends = wider.value if wider else (low, high)
    return [
        d if d.declared else _rid_of(d, off, cuts, unsure).ranging(*ends, wider) for d in members
    ]


def _overrules(cut: Ruling[Points], label: str | None) -> bool:
    """Nor does “No experience” make 6 one, where there is reason to doubt it."""
    doubts = (_beyond_the_last_word.__name__, _ends_from_anybody.__name__, _not_asked.__name__)
    return bool(label and cut.rule in doubts and not vocabulary.is_answer(label))


def as_declared(draft: Draft, real: Collection[object]) -> Draft:
    """On the range that the user has given, if any."""
    if not (declared := _declared_range(draft)):
        return draft
    (low, high), values = declared.value, draft.numbers
    off = set(values[(values < low) | (values > high)].tolist()).difference(real)
    return _rid_of(draft, off, {}, set()).ranging(low, high, declared)


def longer_by_codes(some: Sequence[Draft], others: Sequence[Draft], theirs: ResponseScale) -> bool:
    """Whether `some` exceed the `others`' scale only by what would be codes among them all."""
    own = possible_points(pooled(some))
    extra = {v for v in own if not theirs.low <= v <= theirs.high and own[-1] >= theirs.high}
    rules = (_beyond_nine, _ends_from_anybody)
    return 0 < len(extra) <= GAP and extra <= _cut([*some, *others], rules)[1].keys()


def _cut(
    members: Sequence[Draft], rules: Iterable[Callable[[_Answers], Ruling[Points] | None]]
) -> tuple[_Answers, Cuts]:
    counts, cuts = pooled(members), Cuts()
    answers = _Answers(members, counts, possible_points(counts))
    for rule in rules:
        if cut := rule(answers):
            answers = replace(answers, points=sorted({*answers.points} - {*cut.value}))
            cuts |= dict.fromkeys(cut.value, cut)
    return answers, cuts


def _rid_of(draft: Draft, off: set[float], cuts: Cuts, unsure: set[float]) -> Draft:
    """Of the values `off` the scale, the usual codes are blanked, and the others asked about."""
    off = off & draft.tally.keys() if draft.rating else off
    if codes := _usual_codes(off - unsure):
        draft, off = draft.without(codes.value, codes), off - codes.value
    for value in sorted(off):
        draft = draft.doubting([value], cuts.get(value) or _no_point([value]))
    return draft


def _other_side(counts: Tally, top: float) -> set[float]:
    """Beside 0 … 3, a −1 may be a code, or the lowest answer that anyone gave on −3 … 3."""
    points = [point for point in possible_points(counts) if -top <= point <= top]
    near = points and points[0] < 0 and top <= 1 - 2 * points[0] and straddles_zero(points)
    return {point for point in points if near and point < 0}


@Rule(msg("You have given the response range."))
def _declared_range(draft: Draft) -> tuple[float, float] | None:
    return draft.declared


@Rule(msg("A usual code for no answer, such as −9 or 99, lies off the scale."))
def _usual_codes(off: set[float]) -> set[float]:
    return off & USUAL_CODES


@Rule(msg("A value is no point of the scale."))
def _no_point(values: Points) -> Points:
    return values


@Rule(msg("Nobody chose one end, but scales start at 0 or 1, or lie evenly around 0."))
def _unchosen_end(low: float, high: float) -> tuple[float, float] | None:
    if low < 0 < high != -low:
        return -max(-low, high), max(-low, high)
    return (1.0, high) if low > 1 else None


# Each of these rules is given the points that those before it have left, and names some to go.


@Rule(msg("The negative values do not mirror the positive ones."))
def _lopsided_negatives(answers: _Answers) -> Points:
    counts, low, top = answers.counts, answers.points[0], answers.points[-1]
    negatives = [point for point in answers.points if point < 0]
    # Where they taper off or are many, and stop one point short, nobody may have chosen that end.
    tapering = low < -1 and 0 < counts[low] < counts[low + 1] < counts[0]
    short = tapering or len(negatives) >= SHORT_TOP
    mirrored = 2 * len(negatives) > -low >= top - short
    return [] if mirrored or top < 0 else negatives


@Rule(msg("The answers break off below these values, more sharply than chance would have it."))
def _beyond_a_break(answers: _Answers) -> Points:
    counts, points = answers.counts, answers.points
    for place, (top, following) in enumerate(pairwise(points), 1):
        beyond = points[place:]
        count = sum(counts[point] for point in beyond)
        steep = place > 1 and count <= (VERY_RARE if top >= SHORT_TOP else SLIP) * counts[top]
        gap = following - top > (1 if counts[top] > HANDFUL else GAP)
        coded = following >= USUAL_TOP and beyond[-1] < _TEN
        if steep or (gap and (coded or count < RARE * counts.total())):
            return beyond
    return []


@Rule(msg("Nearly all items stop at 9, or no usual scale would reach this value."))
def _beyond_nine(answers: _Answers) -> Points:
    """10 and 11 are codes beside 1 … 9, and 11 is one beside 0 … 10."""
    if len(answers.members) < FEWEST_ITEMS:
        return []
    tops = sorted(max(d.tally.keys() & answers.points, default=0) for d in answers.members)
    nearly_all = tops[-1 - math.ceil(RARE * len(tops))]
    top = _TEN if answers.points[0] == 0 else max(nearly_all, _TEN - 1)
    return [point for point in answers.points if point > top]


@Rule(msg("The other labels make a whole scale, from one pole to the other, without this one."))
def _beyond_the_last_word(answers: _Answers) -> Points:
    labels, points = answers.labels, answers.points
    for end, rest in ((points[-1], points[:-1]), (points[0], points[1:])):
        if len(rest) > 1 and {end, rest[0], rest[-1]} <= labels.keys():
            poles = vocabulary.meanings([labels[rest[0]], labels[rest[-1]]])
            whole = poles and (poles[0].strength == -poles[1].strength)
            if whole and not vocabulary.is_answer(labels[end]):
                return [end]
    return []


@Rule(msg("An end of the scale fills whole rows, as a code for those who were not asked does."))
def _not_asked(answers: _Answers) -> Points:
    points, counts, members = answers.points, answers.counts, answers.members
    ends = [x for x in (*{points[0]} & {0}, points[-1]) if counts[x] > MOST_CODED * counts.total()]
    if not ends or len(points) < FEWEST_ITEMS or len(members) < HANDFUL:
        return []
    cells = leaning.sample_of(members[: leaning.ENOUGH_ITEMS], MOST_COMPARED)
    return [end for end in ends if leaning.fills_rows(cells, end)]


@Rule(msg("Those who gave the lowest or highest value do not answer so on the other items."))
def _ends_from_anybody(answers: _Answers) -> Points:
    points = answers.points
    ends = (*{points[0]} & {0}, points[-1]) if len(points) >= SHORT_TOP else ()
    if len(points) == SHORT_TOP - 1:  # yes and no, and perhaps a code at either end
        most = MINORITY * min(answers.counts[points[1]], answers.counts.total() / 2)
        ends = tuple(end for end in points[::2] if end != points[0] or end <= 0)
        ends = tuple(end for end in ends if answers.counts[end] < most)
    return [end for end in ends if answers.is_real(end) is False]


@Rule(msg("The zeros are very rare, and nothing shows that they are answers."))
def _rare_zeros(answers: _Answers) -> Points:
    counts = answers.counts
    if answers.points[0] != 0 or not 1 < answers.points[-1] < _TEN:
        return []
    share, beside = counts[0] / counts.total(), counts[1] / counts.total()
    if answers.is_odd(0) and share < SLIP:
        return [0.0]
    few = max(MINORITY * beside, VERY_RARE) if answers.is_odd(0) or not beside else RARE * beside
    return [0.0] if share < min(few, RARE) and not answers.is_real(0) else []


_OFF_THE_SCALE = (_beyond_a_break, _lopsided_negatives)
_DOUBTED_ENDS = (_beyond_nine, _beyond_the_last_word, _not_asked, _ends_from_anybody, _rare_zeros)
