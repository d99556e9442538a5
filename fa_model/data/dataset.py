"""A study's data as the analysis sees it: named columns of numbers, and what is known of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

from fa_model.base.arrays import Array, Indices, Mask
from fa_model.base.notices import Notice
from fa_model.data.import_options import Code, ImportOptions
from fa_model.data.sample import Sample
from fa_model.data.sheet import Cells, Sheet

Role = Literal["item", "id", "personal", "metadata", "demographic", "derived", "weight", "other"]


@dataclass(frozen=True)
class ResponseScale:
    """The answers that could be given, which may be more than those that were."""

    low: float
    high: float
    labels: tuple[tuple[float, str], ...] = ()


@dataclass(frozen=True, eq=False)
class Column:
    name: str  # unique, and short enough for a plot label
    number: int  # its 1-based place in the file
    wording: str = ""
    role: Role = "other"
    values: Array | None = None  # NaN where missing; None unless the column can be analysed
    text: pd.Categorical | None = None  # the cells as written, where they are not plain numbers
    scale: ResponseScale | None = None  # None for a continuous measure
    header: str = ""  # as it is written in the file
    stem: str = ""  # the question that it shares with its neighbours

    @property
    def identifying(self) -> bool:
        """Whether its cells may tell who a respondent is."""
        return self.role in ("personal", "id")

    @property
    def limits(self) -> tuple[float, float]:
        """Its response range or, for a measure that has none, the range of its values."""
        if self.scale:
            return self.scale.low, self.scale.high
        values = np.asarray(self.values)
        return float(np.fmin.reduce(values)), float(np.fmax.reduce(values))

    @property
    def in_words(self) -> str:
        """As the user knows it, which a name such as V7 is not."""
        return f"“{self.wording or self.name}”"


@dataclass(frozen=True)
class Block:
    """Items that share a response scale."""

    items: tuple[str, ...]
    title: str = ""  # see `described`


@dataclass(frozen=True)
class AnswerSet:
    """The worded answers that some columns share."""

    items: tuple[str, ...]
    answers: tuple[str, ...]  # lowest first, if `ordered`
    missing: tuple[str, ...]  # those that count as no answer
    ordered: bool


@dataclass(frozen=True)
class SuspectValue:
    """A value that is, or may be, no answer."""

    code: Code
    count: int
    items: tuple[str, ...]
    status: Literal["missing", "real", "open"]
    local: bool = False  # in other columns the same value is an ordinary answer
    stray_rows: tuple[int, ...] = ()  # where a remark stands, which may name somebody


@dataclass(frozen=True)
class Repeats:
    """A file with several rows for a person. The counts are those of the rows that are kept."""

    id: str  # the column that tells them apart; none where rows are copies of each other
    people: int
    later_rows: tuple[int, ...]  # all but each one's first
    occasion: str = ""  # the column that tells a person's rows apart, if one does
    occasions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Arrangement:
    """How the table turned out to be laid out."""

    header_rows: tuple[int, ...] = ()  # 1-based
    transposed: bool = False
    platform: str = ""
    previews: int = 0
    diagonal: bool | None = None  # whether a triangular matrix came with one
    diagonal_in_doubt: bool = False
    skipped_rows: tuple[int, ...] = ()  # summaries, notes and repeated headers
    doubtful_rows: tuple[int, ...] = ()  # could be such rows, and count as people meanwhile
    short_rows: tuple[int, ...] = ()  # those that the user has yet to decide about
    uncounted_rows: tuple[int, ...] = ()  # those whose frequency is 0
    # Signs that a row is not a respondent
    counts: str = ""  # the column that seems to hold frequencies
    repeats: Repeats | None = None
    crosstab: bool = False

    @property
    def tallied(self) -> bool:
        """Whether each row seems to count several people."""
        return bool(self.counts) or self.crosstab


@dataclass(frozen=True)
class Reason:
    """One of the reader's rules, and the columns about which it decided; none, for the file."""

    rule: str
    columns: tuple[str, ...] = ()


@dataclass(frozen=True)
class PassedOver:
    """Columns of numbers that are not among the proposed items."""

    reason: Literal["constant", "copy", "total", "apart"]
    items: tuple[str, ...]
    original: str = ""  # of the first copy


@dataclass(frozen=True, eq=False)
class SecondFile:
    """More respondents, who follow those of the first file and are read by the same decisions."""

    source: Path
    rows: Indices  # in their own file
    cells: Mapping[str, Cells]  # by the name of the data set's column


@dataclass(frozen=True, eq=False)
class Dataset:
    columns: tuple[Column, ...]
    rows: Indices  # 1-based, in the file, and counted on through a second one; empty for a matrix
    sample: Sample
    blocks: tuple[Block, ...]  # the proposal first
    matrix: Array | None = None  # correlations or covariances, where the file held no answers
    matrix_n: int | None = None
    index: pd.Index | None = None  # that of the DataFrame which this came from
    # Where it came from, and how it was read
    source: Path | None = None
    second: SecondFile | None = None
    also_read: tuple[Path, ...] = ()  # codebooks and earlier exports
    options: ImportOptions = field(default_factory=ImportOptions)
    sheet: Sheet | None = None  # the raw cells, from which `reread` starts again
    # What reading found
    arrangement: Arrangement = Arrangement()
    answer_sets: tuple[AnswerSet, ...] = ()
    suspect_values: tuple[SuspectValue, ...] = ()
    passed_over: tuple[PassedOver, ...] = ()
    recoded: tuple[str, ...] = ()  # columns whose labels were used in place of their codes
    reasons: tuple[Reason, ...] = ()
    # The same in words, which `described` adds and a project does not store
    summary: str = ""
    notices: tuple[Notice, ...] = ()
    questions: tuple[Notice, ...] = ()  # each bars any result that uses its items; all, if none

    @property
    def files(self) -> tuple[Path, ...]:
        """Every file that was read, none of which may be written over."""
        second = self.second.source if self.second else None
        return tuple(filter(None, (self.source, second, *self.also_read)))

    @property
    def own_rows(self) -> Indices:
        """Those of the first file."""
        return self.rows[: len(self.rows) - len(self.second.rows)] if self.second else self.rows

    @property
    def file_rows(self) -> Indices:
        """Each respondent's row in their own file."""
        return np.append(self.own_rows, self.second.rows) if self.second else self.rows

    @property
    def kept(self) -> Mask:
        return self.sample.kept

    @property
    def previews_left_out(self) -> int:
        return 0 if self.options.keep_previews else self.arrangement.previews

    @property
    def rows_passed_over(self) -> list[int]:
        """The summaries and notes that reading found by itself."""
        return sorted({*self.arrangement.skipped_rows} - {*self.options.summary_rows})

    @property
    def frame_index(self) -> pd.Index:
        """The index for a DataFrame of results, such as scores."""
        return pd.RangeIndex(len(self.rows)) if self.index is None else self.index

    @cached_property
    def by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @property
    def row_columns(self) -> set[str]:
        """Those that say what a row stands for, without which the data would be read wrongly."""
        found = self.arrangement
        occasion = found.repeats and found.repeats.occasion
        return {name for name in (self.options.frequency, found.counts, occasion) if name}

    def shared_question(self, items: Sequence[str]) -> str:
        """The stem that all these items have, or ""."""
        stems = {self.by_name[item].stem.strip("…") for item in items}
        return stems.pop() if len(stems) == 1 else ""

    def answers(self, items: Sequence[str]) -> Array:
        """Respondents × items, with a row for every row of the file."""
        return np.array([self.by_name[item].values for item in items], dtype=float).T
