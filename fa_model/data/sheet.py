"""The cells of one sheet, kept column by column."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from fa_model.base.arrays import Array, Indices, Mask

_HUGE = 1e300


def written(value: float | str) -> str:
    """A cell as a person would type it: 3, not 3.0."""
    return value if isinstance(value, str) else f"{value:.15g}"


def code_type(words: int) -> np.dtype:
    """The smallest integer type that can number so many words, and hold −1."""
    return np.min_scalar_type(-words - 2)


@dataclass(frozen=True, eq=False)
class Cells:
    """One column. A cell is a plain number, a word (any other text, trimmed) or blank."""

    numbers: Array  # NaN where the cell is a word or blank
    codes: Indices  # places in `words`; −1 where the cell is a number or blank
    words: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        self.numbers.flags.writeable = self.codes.flags.writeable = False

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, row: int) -> float | str:
        if (code := self.codes[row]) >= 0:
            return self.words[code]
        number = float(self.numbers[row])
        return number if number == number else ""

    def at(self, rows: Indices) -> list[float | str]:
        """The cells of these rows, as indexing gives them."""
        cells: list[float | str] = (numbers := self.numbers[rows]).tolist()
        others = np.flatnonzero(numbers != numbers)
        for place, code in zip(others.tolist(), self.codes[rows[others]].tolist(), strict=True):
            cells[place] = self.words[code] if code >= 0 else ""
        return cells

    def among(self, chosen: Iterable[bool]) -> Mask:
        """The rows that hold a word for which `chosen`, with one entry a word, is true."""
        return np.array([*chosen, False])[self.codes]

    @property
    def filled(self) -> Mask:
        filled = self.numbers == self.numbers
        return filled | (self.codes >= 0) if self.words else filled

    def levels(self) -> Indices:
        """For each row, a number that it shares with the cells like it; −1 for a blank."""
        numbers, distinct = pd.factorize(self.numbers)
        return np.where(self.codes >= 0, len(distinct) + self.codes.astype(np.intp), numbers)

    def numbered(self, rows: Mask) -> "Cells":
        """With 1, 2, 3 … in place of what these rows hold, so that only their likeness is left."""
        given = rows & self.filled
        numbers = self.numbers.copy()
        numbers[given] = 1 + pd.factorize(self.levels()[given])[0]
        return Cells(numbers, np.where(given, -1, self.codes), self.words).take(slice(None))

    def take(self, rows: Indices | slice) -> "Cells":
        """These rows, with only the words that they use. A slice shares the numbers."""
        codes = self.codes[rows]
        if not self.words or codes.max(initial=-1) < 0:
            return Cells(self.numbers[rows], codes)
        used = np.zeros(len(self.words) + 1, bool)
        codes = codes.astype(np.intp)  # NumPy would convert them for each use as an index
        used[codes] = True
        places = np.flatnonzero(used[:-1])
        renumbered = np.full(len(used), -1, self.codes.dtype)
        renumbered[places] = np.arange(len(places))
        words = self.words[places[0] : places[-1] + 1]  # mostly, only the header has gone
        if len(words) > len(places):
            words = tuple(map(self.words.__getitem__, places.tolist()))
        return Cells(self.numbers[rows], renumbered[codes], words)

    def followed_by(self, more: "Cells") -> "Cells":
        words = tuple(dict.fromkeys((*self.words, *more.words)))
        places = {word: place for place, word in enumerate(words)}
        codes = np.array([*map(places.get, more.words), -1])[more.codes]
        return Cells(np.append(self.numbers, more.numbers), np.append(self.codes, codes), words)

    def overwritten(self, rows: Mask, word: str = "") -> "Cells":
        """With `word`, or else a blank, in these rows."""
        words = tuple(dict.fromkeys((*self.words, word))) if word else self.words
        codes = np.where(rows, words.index(word) if word else -1, self.codes.astype(np.int32))
        return Cells(np.where(rows, np.nan, self.numbers), codes, words).take(slice(None))

    @classmethod
    def of(cls, cells: Sequence[object]) -> "Cells":
        """Anything but a number or None becomes a word."""
        numbers = [
            float(x) if isinstance(x, int | float) and abs(x) < _HUGE else np.nan for x in cells
        ]
        texts = ["" if x is None or isinstance(x, int | float) else str(x).strip() for x in cells]
        codes, words = pd.factorize(np.array([text or None for text in texts], object))
        return cls(np.array(numbers), codes, tuple(words))

    @classmethod
    def blank(cls, height: int) -> "Cells":
        return cls(np.broadcast_to(np.nan, height), np.broadcast_to(np.int8(-1), height))


@dataclass(frozen=True)
class Variable:
    """What a statistics program stores about a column."""

    label: str = ""
    value_labels: tuple[tuple[float, str], ...] = ()
    missing_ranges: tuple[tuple[float, float], ...] = ()
    filters: bool = False  # the program left out the rows in which this column is 0
    weights: bool = False  # the program weighted the rows by this column


@dataclass(frozen=True, eq=False)
class LongFormat:
    """The table with a row for each answer from which a sheet was reshaped."""

    columns: tuple[str, ...]  # of the respondent, the item and the answer
    headers: tuple[str, ...]  # of all its columns
    rows: int
    rivals: tuple[str, ...] = ()  # other columns that could hold the answers
    sheet: "Sheet | None" = None  # which a project does not store


@dataclass(frozen=True, eq=False)
class Sheet:
    columns: tuple[Cells, ...]
    variables: tuple[Variable, ...] = ()  # if there are any, the first row holds their names
    name: str | None = None  # in its workbook
    siblings: tuple[str, ...] = ()  # the names of all the workbook's sheets
    encoding: str | None = None
    delimiter: str | None = None
    decimal: str = "."
    line_widths: tuple[int, ...] = ()  # the cells in each of a text file's first rows
    short_rows: tuple[int, ...] = ()  # those of a text file with fewer cells than is usual in it
    long: LongFormat | None = None
    hidden_rows: tuple[int, ...] = ()  # of an .xlsx, by a filter or by hand; 1-based

    @property
    def height(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    @property
    def width(self) -> int:
        return len(self.columns)

    @property
    def filtered(self) -> int:
        """How many rows the file's own filters hide."""
        pairs = zip(self.columns, self.variables, strict=False)
        return int(np.any([c.numbers == 0 for c, about in pairs if about.filters], axis=0).sum())

    def row(self, index: int) -> list[float | str]:
        return [cells[index] for cells in self.columns]

    @cached_property
    def filled(self) -> Indices:
        """How many cells of each row hold something."""
        counts = np.zeros(self.height, np.int16)  # holds the most columns that a file may have
        for cells in self.columns:
            counts += cells.filled.view(np.int8)
        return counts.astype(np.int32)

    def renumbered(self) -> "Sheet":
        """Without what was known of its rows by their numbers."""
        return replace(self, line_widths=(), short_rows=(), hidden_rows=())

    def transposed(self, rows: Indices) -> "Sheet":
        """These rows as columns."""
        columns = [cells.take(rows) for cells in self.columns]
        places: dict[str, int] = {}
        codes = np.empty((len(rows), len(columns)), np.int32)
        for index, cells in enumerate(columns):
            shared = [places.setdefault(word, len(places)) for word in cells.words]
            codes[:, index] = np.array([*shared, -1])[cells.codes]
        numbers = np.column_stack([cells.numbers for cells in columns])
        words = tuple(places)
        turned = (Cells(*row, words).take(slice(None)) for row in zip(numbers, codes, strict=True))
        return replace(self, columns=tuple(turned), variables=()).renumbered()
