"""Excel's number formats, for workbooks and for cells that are pasted into one."""

from functools import cache

from fa_model.report.table import Cell, Format


def number_format(cell: Cell) -> str:
    """The format under which Excel shows a cell as the screen does, while keeping every digit."""
    assert isinstance(cell.value, int | float)
    digits = cell.format.digits + 2 * (cell.format.kind == "percent")
    return _pattern(cell.format, signed=cell.value >= 0 or round(cell.value, digits) != 0)


@cache
def _pattern(style: Format, signed: bool) -> str:
    decimals = "." + "0" * style.digits if style.digits else ""
    if style.kind == "p":
        return f'[<0.001]"<.001";#{decimals}'
    whole = "#" if style.kind == "coefficient" and decimals else "#,##0"
    size = whole + decimals + "%" * (style.kind == "percent")
    return f'{size};"−"{size}' if signed else f"{size};{size}"
