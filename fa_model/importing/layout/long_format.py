"""Recognises a table with a row for each answer, and its three columns."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product

import numpy as np
import pandas as pd

from fa_model.base.arrays import Indices, Mask
from fa_model.base.messages import msg
from fa_model.data.dataset import Column
from fa_model.data.import_options import ImportOptions
from fa_model.data.selection import required_column
from fa_model.data.sheet import Cells, Variable
from fa_model.importing.knowledge import numerals, vocabulary
from fa_model.importing.knowledge.facts import header_is, spelling
from fa_model.importing.knowledge.ruling import Rule, Ruling, first
from fa_model.importing.knowledge.thresholds import (
    FEWEST_ITEMS,
    FEWEST_ROWS,
    GLANCE,
    LIKELY,
    MINORITY,
    MOST_ANSWERS,
    NEARLY_ALL,
    QUESTIONNAIRE,
)
from fa_model.importing.layout.headings import ColumnHeader
from fa_model.importing.layout.places import Places
from fa_model.importing.layout.row_keys import joint, turns, unmerged


@dataclass(frozen=True, eq=False)
class LongColumn:
    heading: ColumnHeader
    number: int
    places: Places

    @cached_property
    def cells(self) -> Cells:
        cells = self.places.answers(self.number)
        return unmerged(cells) if self.number == 1 or self.called("person") else cells

    @cached_property
    def levels(self) -> Indices:
        """Ids and items are the same however they are spelt, and “NA” is none."""
        cells = self.cells
        if not cells.words or 2 * len(cells.words) > len(cells):
            return cells.levels()
        meant = Cells.of([_meant(word) for word in cells.words])
        numbers, codes = (
            np.append(x, y)[cells.codes] for x, y in ((meant.numbers, np.nan), (meant.codes, -1))
        )
        return Cells(np.fmax(cells.numbers, numbers), codes, meant.words).levels()

    @cached_property
    def count(self) -> int:
        return int(self.levels.max()) + 1

    @property
    def variable(self) -> Variable:
        variables = self.places.upright.variables
        return variables[self.number - 1] if variables else Variable()

    def called(self, kind: str, section: str = "cues") -> bool:
        return header_is(section, kind, self.heading.name, self.heading.wording, False)

    def follows(self, groups: Indices, slips: float = 0) -> bool:
        """Whether the rows of a group never differ in it, but for a share of `slips`."""
        given = (self.levels >= 0) & (groups >= 0)
        pairs, each = (len(pd.unique(x[given])) for x in (joint(groups, self.levels), groups))
        return pairs <= each * (1 + slips)


def _meant(word: str) -> float | str | None:
    number = numerals.number(word)
    if vocabulary.is_blank(word) or vocabulary.is_opt_out(word):
        return None
    return spelling(unicodedata.normalize("NFKC", word)) if number is None else number


Triple = tuple[LongColumn, LongColumn, LongColumn]  # the respondent, the item and the answer


def recognised(fields: Sequence[LongColumn], options: ImportOptions) -> Ruling[Triple] | None:
    return _columns_named(fields, options) or first((_packed, _called_long, _full_grid), fields)


def rivals(triple: Triple, fields: Sequence[LongColumn]) -> list[LongColumn]:
    """Other columns that are called an answer, and are not the same answers in other words."""
    person, item, answer = triple
    called = (f for f in fields if f not in triple and f.called("answer") and not is_packed(answer))
    own = (field for field in called if _varies(field, person, item))
    return [f for f in own if not (f.follows(answer.levels) and answer.follows(f.levels))]


def _varies(answer: LongColumn, person: LongColumn, item: LongColumn) -> bool:
    """Unlike a person's total score, or an item's correct answer."""
    return not (answer.follows(person.levels) or answer.follows(item.levels))


@Rule(msg("You have named the columns of the respondent, the item and the answer."))
def _columns_named(fields: Sequence[LongColumn], options: ImportOptions) -> Triple | None:
    if not options.long_columns:
        return None
    columns = [Column(f.heading.name, f.number, header=f.heading.header) for f in fields]
    person, item, answer = (required_column(columns, key).number for key in options.long_columns)
    return fields[person - 1], fields[item - 1], fields[answer - 1]


@Rule(msg("Each row is a page, with all its answers in one cell."))
def _packed(fields: Sequence[LongColumn]) -> Triple | None:
    """The cells name the items themselves, so any other column will do for the page."""
    answers = [field for field in fields if field.called("answer") and is_packed(field)]
    people = [field for field in fields if answers and field.called("person") and field.count > 1]
    pages = sorted(fields, key=lambda field: not field.called("item"))
    return next((triple for triple in product(people, pages, answers) if len({*triple}) > 2), None)


@Rule(msg("Respondents recur, beside columns that are called an item and an answer."))
def _called_long(fields: Sequence[LongColumn]) -> Triple | None:
    answers = [field for field in fields if field.called("answer")]
    items = [field for field in fields if answers and field.called("item")]
    for person, item, answer in product(_people(fields) if items else (), items, answers):
        given = (person.levels >= 0) & (item.levels >= 0) & (answer.levels >= 0)
        pairs = len(pd.unique(joint(person.levels, item.levels)[given]))
        if pairs >= FEWEST_ITEMS * person.count and _varies(answer, person, item):
            return _by_item_not_position((person, item, answer), fields)
    return None


@Rule(msg("Each respondent has one row for each item, and only one column holds answers."))
def _full_grid(fields: Sequence[LongColumn]) -> Triple | None:
    narrow = [f for f in fields if _recurs(f)] if len(fields) < QUESTIONNAIRE else []
    pairs = [sorted(pair, key=lambda field: -field.count) for pair in combinations(narrow, 2)]
    # Two columns of ratings can form a grid by chance, but have too few values to be people.
    pairs = [pair for pair in pairs if pair[0].count >= FEWEST_ROWS]
    for person, item in [*product(_people(fields), fields), *pairs]:
        if item.count < FEWEST_ITEMS or item.called("occasion"):
            continue
        if _is_grid(person, item):
            items = item.levels
        elif item in narrow and (scale := questionnaire_of(person, item, narrow)):
            items = joint(scale.levels, item.levels)
        else:
            continue
        free = [
            f for f in fields if not any(f.follows(by, MINORITY) for by in (person.levels, items))
        ]
        free = [f for f in free if f.called("answer") or not _is_bookkeeping(f)]
        free = [f for f in free if not _is_grid(person, f)] or free
        if len(free) == 1 and free[0].count > 1:
            return _by_item_not_position((person, item, free[0]), fields)
    return None


def _is_bookkeeping(field: LongColumn) -> bool:
    return field.called("metadata", "roles") or field.called("id", "roles")


def _by_item_not_position(triple: Triple, fields: Sequence[LongColumn]) -> Triple:
    """Where items were shuffled, their position runs once through each person too.

    The answers tell which is which, even in a file that was sorted since. Failing that, a position
    is a number and follows the order of the rows.
    """
    person, item, answer = triple
    others = [field for field in fields if field not in triple]
    scales = [f.levels for f in others if f.called("questionnaire")]
    sitting = [person.levels, *(f.levels for f in others if f.called("occasion"))]
    few = np.flatnonzero((person.levels >= 0) & (person.levels < FEWEST_ROWS))

    def runs_once(field: LongColumn) -> bool:
        levels = (each[few] for each in (*sitting, *scales, field.levels))
        return bool(np.mean(turns(*levels) == 0) >= NEARLY_ALL)

    def likeness(field: LongColumn) -> tuple[float, bool, bool]:
        contrast = _contrast(joint(*sitting), joint(*scales, field.levels), answer)
        ordered = field.follows(turns(*sitting, *scales), MINORITY)
        return (
            contrast // LIKELY,
            bool(field.cells.words) and not field.called("wording"),
            not ordered,
        )

    rivals = [f for f in others if (f.count <= 2 * item.count or f.called("item")) and runs_once(f)]
    return (person, max([item, *rivals], key=likeness), answer) if rivals else triple


def _contrast(people: Indices, items: Indices, answer: LongColumn) -> float:
    """How much pairs of items differ in going together. About 1 if each is a mixture of all."""
    given = (answer.levels >= 0) & (people < GLANCE) & (items < GLANCE)
    ranks = pd.Series(np.fmax(answer.cells.numbers, answer.cells.codes)[given]).rank()
    own = ranks - ranks.groupby(people[given]).transform("mean")
    table, seen = np.zeros((2, GLANCE, min(items.max() + 1, GLANCE)))
    table[people[given], items[given]] = own / (own.std() or 1)
    seen[people[given], items[given]] = 1
    pairs = np.triu(seen.T @ seen, 1)
    return (
        float(np.var((table.T @ table)[pairs > 0] / np.sqrt(pairs[pairs > 0])))
        if pairs.any()
        else 0
    )


def _is_grid(person: LongColumn, item: LongColumn, *scale: LongColumn) -> bool:
    """Whether people answer each item once, of those questionnaires that they were given."""
    rows = len(person.levels)
    cells = sum(_counts(person, *scale) * _counts(item, *scale))
    whole = NEARLY_ALL * rows <= cells < 2 * rows
    return bool(whole) and share_unique(person, item, *scale) >= NEARLY_ALL


def _counts(field: LongColumn, scale: LongColumn | None = None) -> Indices:
    """Of its levels, in each questionnaire."""
    if not scale:
        return np.array([field.count])
    return pd.Series(field.levels).groupby(scale.levels).nunique().to_numpy()


def questionnaire_of(
    person: LongColumn, item: LongColumn, fields: Sequence[LongColumn]
) -> LongColumn | None:
    """The column of names within which items are numbered, whatever its header."""
    for field in fields:
        named = field.cells.words and not item.cells.words and not field.called("occasion")
        if named and field is not person and _recurs(field) and _is_grid(person, item, field):
            return field
    return None


def _people(fields: Sequence[LongColumn]) -> list[LongColumn]:
    return [field for field in fields if field.called("person") and _recurs(field)]


def _recurs(field: LongColumn) -> bool:
    few = 2 * len(field.cells.words) <= len(field.cells)  # quicker than counting
    return few and 1 < field.count <= (field.levels >= 0).sum() / FEWEST_ITEMS


def share_unique(*fields: LongColumn, among: Mask | None = None) -> float:
    keys = joint(*(field.levels for field in fields))[slice(None) if among is None else among]
    return len(pd.unique(keys)) / max(len(keys), 1)


def is_packed(answer: LongColumn) -> bool:
    return any(word.startswith('{"') for word in answer.cells.words[:MOST_ANSWERS])
