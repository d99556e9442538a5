"""How a text file is written: its encoding, its delimiter and its decimal mark."""

import codecs
import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, zip_longest
from pathlib import Path

import chardet

from fa_model.base import progress

ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1254", "mac-roman"),
    *("gb18030", "big5", "cp932", "cp949"),
)

_SAMPLE_BYTES = 30_000
_FRACTION = {mark: re.compile(rf"[-+−]?[\d.,]*\{mark}\d+([eE][-+]?\d+)?\**") for mark in ".,"}
_UNPARTED = re.compile(r'[\t;|"]|\d[, ]+[-.]?\d+[, .]|,$')
_HUNDREDS = re.compile(r"[1-8]\d\d|9[0-8]\d")  # but not a code such as 999
_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}(?:(?:\.\d{3})+|(?:,\d{3})+)")


def detect_encoding(path: Path) -> str:
    """Plain ASCII says nothing about an encoding, so the detector sees the other cells."""
    with path.open("rb") as file:
        if b"\0" in (start := file.read(4096)):
            return _detected(start)
        file.seek(0)
        foreign = bytearray()
        while len(foreign) < _SAMPLE_BYTES and (block := file.read(65536) + file.readline(9999)):
            progress.checkpoint()
            if not block.isascii():
                cells = dict.fromkeys(re.split(rb'[,;\t\r\n"]+', block))
                foreign += b"".join(cell + b"\n" for cell in cells if not cell.isascii())
    return _detected(_each_once(bytes(foreign).splitlines()))


def encoding_of(texts: Collection[bytes], declared: str = "") -> str:
    """That of the labels and words in a statistics program's file, some of which may be broken."""
    with suppress(LookupError):
        return codecs.lookup(declared).name
    foreign = sorted(text for text in texts if not text.isascii())
    if 2 * sum("\ufffd" not in text.decode(errors="replace") for text in foreign) >= len(foreign):
        return "utf-8"
    return _detected(_each_once(foreign)[:_SAMPLE_BYTES])


def _each_once(texts: Iterable[bytes]) -> bytes:
    """One word over and over, as in 问题1, 问题2 …, looks like no language to the detector."""
    return b"".join(dict.fromkeys(text.translate(None, b"0123456789") + b" " for text in texts))


def _detected(sample: bytes) -> str:
    found = chardet.detect(sample, include_encodings=ENCODINGS, compat_names=False)
    return codecs.lookup(found["encoding"] or "utf-8").name


def split(lines: Iterable[str], delimiter: str, *, strict: bool = False) -> Iterator[list[str]]:
    """The rows of `lines`. With a space as the delimiter, any run of blanks parts two cells."""
    if delimiter == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def detect_delimiter(lines: Sequence[str]) -> str:
    """The delimiter that parts most rows evenly, and leaves the fewest others inside cells.

    `csv.Sniffer` is misled by title rows, decimal commas and triangles of correlations.
    """
    lines = lines[: 30 + 100_000 // (1 + max(map(len, lines), default=0))]

    def merit(delimiter: str) -> float:
        try:
            rows = [row for row in split(lines, delimiter) if row]
        except csv.Error:
            return 0
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if not widths:
            return 0
        width, even = widths.most_common(1)[0]
        cells = Counter(chain.from_iterable(rows))
        whole = sum(count for cell, count in cells.items() if not _UNPARTED.search(cell.strip()))
        # A triangle's rows all differ, so evenness counts for little unless it is perfect.
        # Where nearly every row has tabs, one without any is a title or a note.
        tabbed = delimiter == "\t" and even >= 0.9 * len(rows)
        perfect = even == (widths.total() if tabbed else len(rows))
        evenness = (even + 2 * widths.total()) / (3 * len(rows)) + 2 * perfect
        prior = {"\t": 1.3, ";": 1.2, " ": 0.6}.get(delimiter, 1)
        return evenness * (0.3 + whole / cells.total()) * prior * (0.5 if width == 2 < even else 1)

    return max(",\t;| ", key=merit)


def detect_decimal(rows: Sequence[Sequence[str]], delimiter: str) -> str:
    """The mark of most fractions. 1.234 and 1,234 count only where nothing else tells."""
    cells = {cell.strip() for cell in set(chain.from_iterable(rows))}
    points, commas = ({cell for cell in cells if _FRACTION[m].fullmatch(cell)} for m in ".,")
    # Several marks of one kind make a date, an address or a list of ticked boxes.
    sure_points, sure_commas = (
        sum(cell.count(mark) == 1 and not _THOUSANDS.fullmatch(cell) for cell in fractions)
        for mark, fractions in ((".", points), (",", commas))
    )
    if sure_points or sure_commas:
        return "," if sure_commas > sure_points else "."
    for column in zip_longest(*rows, fillvalue="") if points or commas else ():
        if any(map(_HUNDREDS.fullmatch, column)):  # beside 987, 1.204 is no fraction
            if not points.isdisjoint(column):
                return ","
            if not commas.isdisjoint(column):
                return "."
    return "," if commas and delimiter == ";" else "."
