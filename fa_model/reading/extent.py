"""Measures a zipped workbook before calamine opens it.

calamine sets memory aside for the whole rectangle around a sheet's cells, and ends the process
if there is not enough, so one stray cell far from the data has to be found beforehand.
"""

import re
import struct
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from typing import IO
from xml.etree import ElementTree

from fa_model import progress
from fa_model.notices import InputError
from fa_model.reading.limits import check_bytes, check_cells

DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError),
    *(ElementTree.ParseError, struct.error, LookupError, UnicodeError, OverflowError),
)
_ALWAYS_FITS = 5_000_000  # cells
_REFERENCE = re.compile(rb""" r=["']([A-Za-z]{1,7})(\d{1,10})""")
_XLSB_DIMENSIONS = b"\x94\x01\x10"  # the type and length of the BrtWsDim record


def check_unpacked(path: Path) -> None:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
        check_bytes(size, "Unpacked, the workbook takes")


def check_sheet(path: Path, sheet: str) -> None:
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        for member in _members(archive, sheet):
            with archive.open(member) as stream:
                measure = _measure_xlsb if member.filename.endswith(".bin") else _measure_xlsx
                rows, columns = measure(stream)
            # A cell takes ten bytes or more, so such a rectangle is nearly all empty.
            if rows * columns > max(_ALWAYS_FITS, member.file_size):
                raise InputError(
                    f"The sheet “{sheet}” reaches to row {rows:,} and column {columns:,}, but is "
                    "nearly empty. Delete the stray cells far from the data (in Excel, Ctrl+End "
                    "goes there), or copy the data into a new workbook.",
                    kind="too_large",
                )
            check_cells(rows, columns)


def _members(archive: zipfile.ZipFile, sheet: str) -> list[zipfile.ZipInfo]:
    """The part that holds `sheet` or, where the index is not XML, those of every sheet."""
    parts = [m for m in archive.infolist() if re.search(r"sheets/[^/]+\.(xml|bin)$", m.filename)]
    index = ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
    if not set(index) <= set(archive.namelist()):
        return parts
    book, links = (ElementTree.fromstring(archive.read(name)) for name in index)
    entries = (entry for entry in book.iterfind(".//{*}sheet") if entry.get("name") == sheet)
    ids = {value for entry in entries for key, value in entry.items() if key.endswith("}id")}
    names = {PurePosixPath(link.get("Target", "")).name for link in links if link.get("Id") in ids}
    return [m for m in archive.infolist() if PurePosixPath(m.filename).name in names] or parts


def _measure_xlsx(stream: IO[bytes]) -> tuple[int, int]:
    """From the last filled cell of each row: the size that a sheet declares is often wrong."""
    rows, letters, carried = 0, {b""}, b""
    while block := stream.read(1 << 20):
        progress.report("Reading")
        text = carried + block
        for row in text.split(b"row>"):
            end = row.rfind(b"c>")  # a cell that is only formatted has no closing tag
            if end > 0 and (cell := _REFERENCE.match(row, max(row.rfind(b" r=", 0, end), 0))):
                letters.add(cell[1].upper())
                rows = max(rows, int(cell[2]))
        carried = text[-40_000:]  # longer than any cell
    widest = max(letters, key=lambda name: (len(name), name))
    return rows, sum((letter - 64) * 26**place for place, letter in enumerate(reversed(widest)))


def _measure_xlsb(stream: IO[bytes]) -> tuple[int, int]:
    _, found, record = stream.read(4096).partition(_XLSB_DIMENSIONS)
    _, last_row, _, last_column = struct.unpack_from("<4I", record) if found else (0, 0, 0, 0)
    return last_row + 1, last_column + 1
