"""A column on its way to being understood. Each step of `interpret` returns it more complete."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from fa_model.base.arrays import Array, Indices, Mask
from fa_model.data.dataset import Column, ResponseScale, Role
from fa_model.data.import_options import Code
from fa_model.data.sheet import Cells, Variable, written
from fa_model.importing.knowledge.facts import header_is, header_kinds, spelling
from fa_model.importing.knowledge.ruling import Ruling
from fa_model.importing.layout.headings import ColumnHeader

Tally = Counter[float]


@dataclass(frozen=True)
class Rating:
    tally: Tally
    low: float  # of the whole numbers that could be points of a scale
    high: float


@dataclass(frozen=True, eq=False)
class Draft:
    number: int
    heading: ColumnHeader
    cells: Cells
    variable: Variable = field(default_factory=Variable)
    declared: tuple[float, float] | None = None  # the response range, by the user's word
    # From its own cells
    values: Array | None = None
    labels: Mapping[float, str] = field(default_factory=dict)
    words: Counter[str] = field(default_factory=Counter)  # those that have no value yet
    missing: Counter[Code] = field(default_factory=Counter)  # codes that were blanked
    rating: Rating | None = None  # where its numbers could be ratings
    # From the other columns too
    genuine: Indices | None = None  # the rows that are no previews, where some are
    worded: bool = False
    role: Role | None = None
    place: int = 0  # among the questions, which timers and attention checks do not part
    group: int | None = None  # the number of the first column that shares its scale
    scale: ResponseScale | None = None
    doubtful: tuple[Code, ...] = ()  # codes to ask about
    reasons: tuple[str, ...] = ()  # the rules that have decided about it

    @property
    def name(self) -> str:
        return self.heading.name

    @property
    def family(self) -> str:
        return self.heading.family

    @property
    def numbers(self) -> Array:
        """Its values, of a column that is known to have some."""
        assert self.values is not None
        return self.values

    @property
    def tally(self) -> Tally:
        return self.rating.tally if self.rating else Counter()

    @property
    def width(self) -> float:
        return self.scale.high - self.scale.low if self.scale else np.inf

    @property
    def header_roles(self) -> tuple[str, ...]:
        """Those of headers.toml that the column's header matches."""
        return header_kinds("roles", *self._header)

    def has_cue(self, cue: str) -> bool:
        return header_is("cues", cue, *self._header)

    @property
    def _header(self) -> tuple[str, str, bool]:
        return self.name, self.heading.wording, self.values is not None and bool(self.family)

    def holding(self, code: Code) -> Mask:
        """The rows whose cell is this word, or whose value is this number."""
        if isinstance(code, str):
            return self.cells.among(spelling(word) == spelling(code) for word in self.cells.words)
        return (self.cells.numbers if self.values is None else self.values) == code

    def but(self, **changes: Any) -> "Draft":
        """As `dataclasses.replace`, which would take a fifth of the time to read a file."""
        later = object.__new__(Draft)
        later.__dict__.update(self.__dict__, **changes)
        return later

    def because(self, ruling: Ruling[Any] | None, **changes: Any) -> "Draft":
        return self.but(reasons=(*self.reasons, ruling.rule) if ruling else self.reasons, **changes)

    def ranging(self, low: float, high: float, why: Ruling[Any] | None) -> "Draft":
        labels = sorted((v, label) for v, label in self.labels.items() if low <= v <= high)
        return self.because(why, scale=ResponseScale(low, high, tuple(labels)))

    def doubting(self, codes: Iterable[Code], verdict: Ruling[Any] | None = None) -> "Draft":
        new = [code for code in codes if code not in self.doubtful]
        return self.because(verdict, doubtful=(*self.doubtful, *new)) if new else self

    def without(self, codes: Iterable[float], verdict: Ruling[Any] | None = None) -> "Draft":
        """With these numbers as missing answers."""
        if not (codes := sorted(codes)):
            return self
        counts = +Counter[Code]({code: int(self.holding(code).sum()) for code in codes})
        values = self.values
        if counts and values is not None:
            values = np.where(np.isin(values, codes), np.nan, values)
        return self.because(
            verdict if counts else None,
            values=values,
            missing=self.missing + counts,
            labels={value: label for value, label in self.labels.items() if value not in codes},
            doubtful=tuple(code for code in self.doubtful if code not in codes),
        )

    def with_values(self, values: Mapping[str, float]) -> "Draft":
        """With these values in the cells that hold these words."""
        current = self.cells.numbers if self.values is None else self.values
        lookup = np.array([*(values.get(word, np.nan) for word in self.cells.words), np.nan])
        return self.but(values=np.fmax(current, lookup[self.cells.codes]))

    @property
    def column(self) -> Column:
        withheld = self.role == "personal" or (self.role == "id" and self.cells.words)
        values, cells = None if withheld else self.values, self.cells
        worded = cells.words and (values is None or self.scale or self.words or self.missing)
        if values is not None:
            values.flags.writeable = False
        elif self.missing and not withheld:  # no answer is no group either
            cells = cells.overwritten(np.any([self.holding(c) for c in self.missing], axis=0))
        return Column(
            self.name,
            self.number,
            self.heading.wording,
            self.role or "other",
            values,
            as_written(cells) if withheld or worded else None,
            self.scale,
            header=self.heading.header,
            stem=self.heading.stem,
        )


def updated(drafts: Sequence[Draft], changed: Iterable[Draft]) -> list[Draft]:
    """`drafts`, with those that have `changed` in their places."""
    later = {draft.number: draft for draft in changed}
    return [later.get(draft.number, draft) for draft in drafts]


def gathered(drafts: Iterable[Draft], key: Callable[[Draft], Hashable]) -> list[list[Draft]]:
    """The drafts for which `key` gives the same, in order of first appearance."""
    found: dict[object, list[Draft]] = {}
    for draft in drafts:
        found.setdefault(key(draft), []).append(draft)
    return list(found.values())


def runs(drafts: Iterable[Draft], gap: int) -> list[list[Draft]]:
    """Of neighbours."""
    found: list[list[Draft]] = []
    for draft in drafts:
        if not found or draft.place - found[-1][-1].place > gap:
            found.append([])
        found[-1].append(draft)
    return found


def with_kin(some: Iterable[Draft], drafts: Iterable[Draft]) -> list[Draft]:
    """Those of `drafts` that are among `some`, or of one family with any of them."""
    kin = {draft.family or draft for draft in some}
    return [draft for draft in drafts if (draft.family or draft) in kin]


def as_written(cells: Cells) -> pd.Categorical:
    """Every cell as text, so that nothing is lost of a column that mixes words and numbers."""
    codes, words = cells.codes, list(cells.words)
    if not np.isnan(cells.numbers).all():
        which, numbers = pd.factorize(cells.numbers)
        places = {word: place for place, word in enumerate(words)}
        found = [places.setdefault(written(number), len(places)) for number in numbers.tolist()]
        codes, words = np.where(which >= 0, np.array(found)[which], codes), list(places)
    return pd.Categorical.from_codes(codes, pd.Index(words, dtype=object))
