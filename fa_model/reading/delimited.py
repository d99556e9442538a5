"""CSV, TSV and other text, from a file or the clipboard."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from operator import length_hint
from pathlib import Path
from statistics import multimode
from typing import Any, TextIO

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fa_model import progress
from fa_model.notices import InputError
from fa_model.reading import dialect
from fa_model.reading.collector import PLAIN_NUMBER, Collector, batches
from fa_model.reading.limits import MOST_CELLS, check_cells
from fa_model.reading.table import Cells, Table

_HEAD_ROWS = 200  # titles and headers lie within these, so the rest can be read by type
_BLANKS = ("", "NA")
_CHUNK_CELLS = 1_300_000
_LONGEST_LINE = 5_000_000
_NOT_TEXT = (
    "This file is not a table of text, a workbook or an SPSS, Stata or SAS file. "
    "It may be damaged, or in another encoding."
)


def read_delimited(
    path: Path, encoding: str | None, delimiter: str | None, decimal: str | None
) -> Table:
    encoding = encoding or dialect.detect_encoding(path)
    size = path.stat().st_size
    if size > MOST_CELLS:
        _count_cells(path)
    with path.open("rb") as raw:
        text = io.TextIOWrapper(raw, encoding, errors="replace")
        return _read(text, lambda: raw.tell() / size, encoding, delimiter, decimal)


def _count_cells(path: Path) -> None:
    """Refuse an oversized file at the speed of the disk, before any memory is spent on it."""
    counts = np.zeros(256, np.int64)
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            progress.checkpoint()
            marks = np.frombuffer(block, np.uint8)
            for mark in b",;\t|":
                counts[mark] += np.count_nonzero(marks == mark)
            check_cells(int(counts.max()), 1)


def read_text(text: str) -> Table:
    stream = io.StringIO(text, newline=None)
    return _read(stream, lambda: stream.tell() / len(text), None, None, None)


def _read(
    text: TextIO,
    share: Callable[[], float],
    encoding: str | None,
    delimiter: str | None,
    decimal: str | None,
    by_type: bool = True,
) -> Table:
    opening = _opening(text)
    if opening and (declared := re.fullmatch(r'"?sep=(.)"?\s*', opening[0])):  # Excel's own hint
        delimiter, opening[0] = delimiter or declared[1], "\n"
    delimiter = delimiter or dialect.detect_delimiter(opening)
    waiting = iter(opening)
    rows = _rows(chain(waiting, _lines(text)), delimiter)
    head = []
    for row in rows:
        head.append(row)
        if not length_hint(waiting):
            break
    decimal = decimal or dialect.detect_decimal(head, delimiter)
    collector = Collector(decimal)
    for batch in batches(head):
        collector.add_rows(batch)
    even = True
    if by_type and delimiter != " " and len(opening) == _HEAD_ROWS:
        even = _collect_by_type(collector, _typed_chunks(text, head, delimiter, decimal), share)
    for batch in batches(rows if even else ()):
        collector.add_rows(batch)
        progress.report("Reading", share())
    columns = collector.finish()
    if by_type and (not even or _holds_rows(columns, delimiter)):
        text.seek(0)  # only `csv` takes uneven rows, and can tell where a quotation goes wrong
        return _read(text, share, encoding, delimiter, decimal, by_type=False)
    widths = tuple(map(len, head))
    return Table(
        columns,
        encoding=encoding,
        delimiter=delimiter,
        decimal=decimal,
        line_widths=widths,
        short_rows=_short_rows(text, columns, widths, delimiter),
    )


def _collect_by_type(
    collector: Collector, chunks: Iterator[list[NDArray[Any]]], share: Callable[[], float]
) -> bool:
    """Whether pandas got to the end."""
    try:
        for columns in chunks:
            height = collector.height + len(columns[0])
            collector.expected = min(int(1.2 * height / share()), MOST_CELLS // len(columns))
            collector.add_columns(columns, len(columns[0]))
            progress.report("Reading", share())
    except pd.errors.ParserError:
        return False
    return True


def _short_rows(
    text: TextIO, columns: Sequence[Cells], widths: Sequence[int], delimiter: str
) -> tuple[int, ...]:
    """pandas pads a short row without a word, so rows that end in a blank are measured again."""
    usual = max(multimode(width for width in widths if width), default=0)
    if not usual or len(open_ended := np.flatnonzero(~columns[usual - 1].filled)) == 0:
        return ()
    text.seek(0)
    lines, short = iter(text), []
    for row, line in zip(range(open_ended[-1] + 1), lines, strict=False):
        if row % 4096 == 0:
            progress.checkpoint()
        width = line.count(delimiter) + 1
        if delimiter == " " or ('"' in line and (width != usual or line.count('"') % 2)):
            width = len(next(dialect.split(chain([line], lines), delimiter)))
        if width < usual and line.strip():
            short.append(row)
    return tuple(short)


def _holds_rows(columns: Sequence[Cells], delimiter: str) -> bool:
    """Whether a cell looks like rows that a stray quotation mark has swallowed."""
    broken = (word for cells in columns for word in cells.words if "\n" in word)
    return any(word.count(delimiter) >= len(columns) - 1 for word in broken)


def _lines(text: TextIO) -> Iterator[str]:
    while line := text.readline(_LONGEST_LINE):
        if len(line) == _LONGEST_LINE:
            raise InputError(_NOT_TEXT)
        yield line.replace("\0", "").removesuffix("\x1a")  # padding, and DOS's end-of-file mark


def _opening(text: TextIO) -> list[str]:
    sample = text.read(4096)
    if len(re.findall(r"[\0-\x08\x0e-\x19]", sample)) > 2 + 0.02 * len(sample):
        raise InputError(_NOT_TEXT)
    text.seek(0)
    lines = list(islice(_lines(text), _HEAD_ROWS))
    return [line.lstrip("\ufeff") for line in lines]


def _rows(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    """Rows, refusing a stray quotation mark that would swallow the lines after it."""
    taken: list[str] = []

    def watched() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    start = 1
    try:
        for row in dialect.split(watched(), delimiter):
            if len(taken) > 1:
                list(dialect.split(taken, delimiter, strict=True))
            start += len(taken)
            taken.clear()
            yield row
    except csv.Error as error:
        raise InputError(
            f"Line {start:,} opens a quotation mark that is not closed, or holds a cell of "
            "enormous length. The file may have been cut short or edited by hand."
        ) from error


def _typed_chunks(
    text: TextIO, head: Sequence[Sequence[str]], delimiter: str, decimal: str
) -> Iterator[list[NDArray[Any]]]:
    """The rest of the file through pandas, which parses numbers many times faster."""
    width = max(map(len, head))
    plain = PLAIN_NUMBER[decimal].fullmatch
    cells = {pair for row in head for pair in enumerate(row)}
    ids = {index for index, cell in cells if cell.isdigit() and not plain(cell)}  # such as 007
    recent = {pair for row in head[-60:] for pair in enumerate(row)}
    words = Counter(index for index, cell in recent if cell not in _BLANKS and not plain(cell))
    worded = [index for index, count in words.items() if 1 < count < 12]
    with pd.read_csv(
        text,
        sep=delimiter,
        decimal=decimal,
        # pandas drops the surplus of a long row that opens a chunk; a spare column shows it.
        names=range(width + 1),
        dtype=dict.fromkeys(worded, "category") | dict.fromkeys(ids, object) or None,
        keep_default_na=False,
        na_values=_BLANKS,
        skip_blank_lines=False,
        skipinitialspace=True,
        low_memory=False,
        chunksize=_CHUNK_CELLS // (width + len(words) + 8 * (len(words) - len(worded))) + 1,
    ) as chunks:
        for frame in chunks:
            *columns, spare = (
                cells.array
                if isinstance(cells.dtype, pd.CategoricalDtype)
                else np.asarray(cells.array)
                for _, cells in frame.items()
            )
            if pd.notna(spare).any() or not isinstance(frame.index, pd.RangeIndex):
                raise pd.errors.ParserError
            yield columns
