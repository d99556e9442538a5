"""Recognises a correlation or covariance matrix: full or a triangle, named or not."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from fa_model import progress
from fa_model.arrays import Array, Mask
from fa_model.notices import Fix, InputError, Notice, Severity
from fa_model.phrases import counted
from fa_model.reading import Cells, Table
from fa_model.reading.table import written
from fa_model.survey import numerals
from fa_model.survey.dataset import Arrangement, Block, Column, Dataset
from fa_model.survey.headings import headings_of
from fa_model.survey.import_options import ImportOptions
from fa_model.survey.knowledge import fold

_MARGIN = 8  # rows or columns of numbers around a matrix: numbering, means, deviations, N
_LARGEST = 2000
_STATED_N = re.compile(r"\b[Nn] ?= ?(\d[\d,]*)")


@dataclass
class _Found:
    square: Array  # NaN where the file has nothing
    rows: Sequence[int]  # where it lies in the table
    columns: Sequence[int]
    shape: str  # "full", "lower" or "upper"


def read_matrix(table: Table, options: ImportOptions) -> Dataset | None:
    """The matrix in `table`, or None if its rows are respondents."""
    found = None if options.matrix is False else _find(table)
    if found is None:
        if options.matrix:
            raise InputError(
                "No correlation or covariance matrix was found. It has to be square or a triangle, "
                "with a number in every cell.",
                kind="layout",
                fixes=[Fix("Read as answers", reading={"matrix": None})],
            )
        return None
    top, side = _labels(table, found)
    diagonal, sure = _has_diagonal(found, top, side, options)
    matrix = _completed(found, diagonal)
    names = _names(found, top, side, len(matrix))
    columns = _columns(names, options)
    _check(matrix, [column.name for column in columns])
    n = options.n or _stated_n(table, found)
    questions = [*([] if sure else [_DIAGONAL]), *([] if n else [_SAMPLE_SIZE])]
    kind = "Correlation" if np.allclose(np.diag(matrix), 1) else "Covariance"
    size = counted(len(matrix), "item")
    return Dataset(
        columns,
        rows=np.arange(0),
        kept=np.zeros(0, bool),
        blocks=(Block(size, tuple(column.name for column in columns)),),
        summary=f"{kind} matrix · {size} · " + (f"N = {n:,}" if n else "N is needed"),
        questions=tuple(questions),
        matrix=matrix,
        matrix_n=n,
        options=options,
        table=table,
        clean=False,
        arrangement=Arrangement(diagonal=None if found.shape == "full" else diagonal),
    )


_SAMPLE_SIZE = Notice(
    "sample_size",
    "This is a matrix of correlations or covariances. How many respondents is it based on?",
    severity=Severity.WARNING,
    hint="Give their number with --n.",
)
_DIAGONAL = Notice(
    "diagonal",
    "This triangle could be covariances with their diagonal, or correlations without one.",
    fixes=(
        Fix("Covariances, with the diagonal", reading={"diagonal": True}),
        Fix("Correlations, without it", reading={"diagonal": False}),
    ),
    severity=Severity.WARNING,
    hint="Say which with --diagonal or --no-diagonal.",
)


def _numbers(cells: Cells, decimal: str) -> Array:
    """Stars for significance are dropped. A reliability in brackets stands for the diagonal's 1."""

    def value(word: str) -> float:
        if re.fullmatch(r"[(\[]0?[.,]\d+[)\]]", word):
            return 1
        number = numerals.number(word.rstrip("*†ᵃᵇ "), decimal)
        return np.nan if number is None else number

    return np.fmax(cells.numbers, np.array([*map(value, cells.words), np.nan])[cells.codes])


def _find(table: Table) -> _Found | None:
    height = np.count_nonzero(table.filled)
    if height > 3 * (table.width + _MARGIN) or table.width > min(_LARGEST, 3 * height + _MARGIN):
        return None
    grid = np.column_stack([_numbers(cells, table.decimal) for cells in table.columns])
    rows = np.flatnonzero(~np.isnan(grid).all(1) & ~_significance_rows(table))
    columns = np.flatnonzero(~np.isnan(grid[rows]).all(0))
    grid = grid[np.ix_(rows, columns)]
    best = None
    for top, left, size in _placings(*grid.shape):
        progress.checkpoint()
        if best and size < len(best.square):
            break
        square = grid[top : top + size, left : left + size]
        if (shape := _shape(square)) and not best:
            best = _Found(square, rows[top:][:size].tolist(), columns[left:][:size].tolist(), shape)
    return best


def _significance_rows(table: Table) -> Mask:
    """SPSS follows each row of correlations with one of p-values and one of N."""
    found = np.zeros(table.height, bool)
    for cells in table.columns[:3]:
        extra = [bool(re.match(r"(sig|p value)\b|n$", fold(word))) for word in cells.words]
        marked = np.array([*extra, False])[cells.codes]
        found |= marked & (marked.sum() > 2)
    return found


def _placings(height: int, width: int) -> Iterator[tuple[int, int, int]]:
    """Squares that fill most of the grid, the largest first."""
    smallest = max(2, height - _MARGIN, width - _MARGIN, (max(height, width) + 1) // 2)
    for size in range(min(height, width), smallest - 1, -1):
        for top in range(height - size + 1):
            for left in range(width - size + 1):
                yield top, left, size


def _shape(square: Array) -> str | None:
    size = len(square)
    if size > 12 and not _shape(square[:12, :12]):  # spares the whole comparison
        return None
    below = np.tril_indices(size, -1)
    lower, upper, diagonal = square[below], square.T[below], np.diag(square)
    unit = bool((diagonal == 1).all())
    for shape, half, other in (("lower", lower, upper), ("upper", upper, lower)):
        blank = np.isnan(other).all() or (size > 2 and not other.any() and (half % 1 != 0).any())
        if blank and not np.isnan(half).any() and not np.isnan(diagonal).any():
            small = np.abs(np.append(half, diagonal)).max() <= 1
            if (small and (np.append(half, diagonal) % 1 != 0).any()) or (
                size > 2 and _is_covariance(diagonal, half)
            ):
                return shape
    if size < 3 or np.mean(np.isnan(lower) | np.isnan(upper)) > 0.2:
        return None
    mirrored = np.mean(np.isclose(lower, upper, rtol=0.01, atol=0.0051))
    both = np.nan_to_num(np.append(lower, upper))
    fractions = bool((both % 1 != 0).any())
    if (unit or np.isnan(diagonal).all()) and fractions and np.mean(np.abs(both) <= 1) > 0.8:
        return "full"
    if mirrored > 0.8 and (fractions or _is_covariance(diagonal, lower)) and (diagonal > 0).all():
        return "full"
    return "full" if unit and not both.any() else None


def _is_covariance(diagonal: Array, half: Array) -> bool:
    if not (diagonal > 0).all():
        return False
    row, column = np.tril_indices(len(diagonal), -1)
    deviations = np.sqrt(diagonal)
    return bool(np.mean(np.abs(half) < deviations[row] * deviations[column]) > 0.9)


def _labels(table: Table, found: _Found) -> tuple[list[str], list[str]]:
    """The words above the matrix and those beside it, with one more on either end."""

    def word(row: int, column: int) -> str:
        inside = 0 <= row < table.height and 0 <= column < table.width
        cell = table.columns[column][row] if inside else ""
        return cell if isinstance(cell, str) and re.search(r"[^\W\d]", cell) else ""

    rows = [found.rows[0] - 1, *found.rows, found.rows[-1] + 1]
    columns = [found.columns[0] - 1, *found.columns, found.columns[-1] + 1]
    tops = [[word(row, c) for c in columns] for row in range(found.rows[0])][-4:]
    sides = [[word(r, column) for r in rows] for column in range(found.columns[0])]
    top, side = (
        max(reversed(lines), key=lambda line: len(set(line[1:-1]) - {""}), default=[])
        for lines in (tops, sides)
    )
    size = len(found.square)
    if found.rows[0] and len(table.line_widths) > found.rows[0] and any(side):
        # R writes no header over its row names, so the side is right where the top is shifted.
        top = top if len(set(top) - {""}) >= size else []
    return top, side


def _has_diagonal(
    found: _Found, top: list[str], side: list[str], options: ImportOptions
) -> tuple[bool, bool]:
    """Whether the longest diagonal of what was found is the matrix's own, and whether surely."""
    diagonal = np.diag(found.square)
    if found.shape == "full" or (diagonal == 1).all() or np.nanmax(np.abs(found.square)) > 1:
        return True, True
    if options.diagonal is not None:
        return options.diagonal, True
    if not (diagonal > 0).all() or np.linalg.eigvalsh(_completed(found, True))[0] <= 0:
        return False, True
    if top[1:-1] and side[1:-1] and all(top[1:-1]) and all(side[1:-1]):
        return top[1:-1] == side[1:-1], True
    return True, bool(np.linalg.eigvalsh(_completed(found, False))[0] < 0)


def _completed(found: _Found, diagonal: bool) -> Array:
    square = found.square.T if found.shape == "upper" else found.square
    if found.shape == "full":
        matrix = square.copy()
        np.fill_diagonal(matrix, np.nan_to_num(np.diag(square), nan=1))
        return np.where(np.isnan(matrix), matrix.T, matrix)
    lower = np.tril(np.nan_to_num(square))
    if not diagonal:
        lower = np.pad(lower, ((1, 0), (0, 1))) + np.eye(len(lower) + 1)
    return lower + np.tril(lower, -1).T


def _names(found: _Found, top: list[str], side: list[str], size: int) -> list[str]:
    if size == len(found.square):
        choices = [side[1:-1], top[1:-1]]
    else:  # without a diagonal, the first or the last item has no row of numbers
        late, early = (side, top) if found.shape == "lower" else (top, side)
        choices = [early[1:2] + late[1:-1], late[:-1], early[1:]]
    complete = (names for names in choices if len(set(names) - {""}) == size)
    return next(complete, [""] * size)


def _columns(names: Sequence[str], options: ImportOptions) -> tuple[Column, ...]:
    edits = dict(options.wording)
    numbered = all(re.match(rf"\(?{n}[.)] ", name) for n, name in enumerate(names, 1))
    found = headings_of([name.split(" ", 1)[1] for name in names] if numbered else names)
    return tuple(
        Column(h.name, number, edits.get(h.name, h.wording), "item", header=h.header)
        for number, h in enumerate(found, 1)
    )


def _check(matrix: Array, names: Sequence[str]) -> None:
    """Refuses a slip of the pen, and evens out what rounding left between the two halves."""
    deviations = np.sqrt(np.abs(np.diag(matrix)))
    unit = np.outer(deviations, deviations)
    faults = {
        "has no value": np.isnan(matrix),
        "has {0} below the diagonal but {1} above it": np.abs(matrix - matrix.T) > 0.011 * unit,
        "has {0}, which is more than a perfect correlation": np.abs(matrix) > 1.0001 * unit,
    }
    for fault, cells in faults.items():
        for row, column in np.argwhere(np.tril(cells | cells.T))[:1]:
            told = fault.format(written(matrix[row, column]), written(matrix[column, row]))
            raise InputError(
                f"This looks like a matrix of correlations or covariances, but the pair "
                f"{names[column]} and {names[row]} {told}.",
                kind="layout",
                items=(names[column], names[row]),
            )
    matrix[:] = (matrix + matrix.T) / 2


def _stated_n(table: Table, found: _Found) -> int | None:
    """From “N = 213” in a title or a note, or from a row of N, if the file gives only one."""
    stated = {
        float(number.replace(",", ""))
        for cells in table.columns
        for word in cells.words
        for number in _STATED_N.findall(word)
    }
    for cells in table.columns[: found.columns[0]]:
        for row in set(range(table.height)) - set(found.rows):
            if cells[row] in ("N", "n"):
                stated.update(cell for cell in table.row(row) if not isinstance(cell, str))
    n = stated.pop() if len(stated) == 1 else 0.0
    return int(n) if n.is_integer() and n > len(found.square) else None
