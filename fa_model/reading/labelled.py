"""SPSS, Stata and SAS files, with their labels and user-missing values."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from fa_model import progress
from fa_model.notices import InputError
from fa_model.reading.collector import Collector
from fa_model.reading.limits import check_cells
from fa_model.reading.table import Table, Variable

PROGRAMS = {"sav": "SPSS", "por": "SPSS", "dta": "Stata", "sas7bdat": "SAS", "xport": "SAS"}
_CHUNK_CELLS = 300_000


def read_labelled(path: Path, kind: str, encoding: str | None) -> Table:
    import pyreadstat  # slow to load, and most files do not need it

    settings: dict[str, Any] = {"output_format": "dict"}
    if kind == "sav":
        settings["user_missing"] = True  # masked later, so that it can be shown and undone
    if encoding and kind != "por":
        settings["encoding"] = encoding
    reader = getattr(pyreadstat, f"read_{kind}")
    collector = Collector()
    try:
        _, about = reader(path, metadataonly=True, **settings)
        check_cells(about.number_rows or 0, about.number_columns)
        collector.add_rows([about.column_names])
        for columns in _chunks(reader, path, about, settings):
            collector.add_columns(columns, len(columns[0]))
            done = collector.height / (about.number_rows + 1) if about.number_rows else None
            progress.report("Reading", done)
        if collector.height <= (about.number_rows or 0):
            raise EOFError
    except InputError:
        raise
    except (
        *(pyreadstat.ReadstatError, pyreadstat.PyreadstatError),
        *(EOFError, OverflowError, ValueError, LookupError, TypeError),
    ) as error:
        raise InputError(
            f"{path.name} cannot be read as a file from {PROGRAMS[kind]}. "
            "It may be damaged, cut short or in another encoding."
        ) from error
    variables = tuple(_variable(name, about) for name in about.column_names)
    return Table(collector.finish(), variables)


def _chunks(reader: Any, path: Path, about: Any, settings: dict[str, Any]) -> Iterator[list[Any]]:
    """pyreadstat holds the interpreter for the whole of a call, so it gets many short ones."""
    size = _CHUNK_CELLS // max(about.number_columns, 1) + 1
    offset = 0
    while about.column_names:
        chunk, _ = reader(path, row_offset=offset, row_limit=size, **settings)
        columns = [np.asarray(values, dtype=object) for values in chunk.values()]
        yield columns
        offset += size
        if len(columns[0]) < size or offset == about.number_rows:
            return


def _variable(name: str, about: Any) -> Variable:
    labels = about.variable_value_labels.get(name, {}).items()
    ranges = [(span["lo"], span["hi"]) for span in about.missing_ranges.get(name, ())]
    largest = float(np.finfo(float).max)  # stands for LO and HI
    return Variable(
        about.column_names_to_labels.get(name) or "",
        tuple(
            (float(value), label)
            for value, label in labels
            if isinstance(value, int | float) and np.isfinite(value)
        ),
        tuple(
            (low if low > -largest else -largest, high if high < largest else largest)
            for low, high in ranges
            if not isinstance(low, str)
        ),
    )
