"""One immutable value that holds every decision about how a file is read."""

import codecs
import csv
import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

from fa_model.base.messages import listing, msg
from fa_model.base.notices import InputError

Code = float | str  # a number or a word that stands in a cell
Range = tuple[float, float, tuple[str, ...]]  # the lowest and highest answer, and of which items
STRAY = "(…)"  # stands for a remark among the answers, wherever its text must not go
SAME = " = "  # joins answers that share a place in `answer_order`

_DELIMITERS = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "space": " ", "bar": "|"}
_ENDS = re.compile(r"(-?[\d.]+) *(?:-|–|:|,|to) *(-?[\d.]+)")
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def _parts(value: Any, separator: str = ",") -> list[Any]:
    """A list as it is, or text cut at `separator`, with "quotes" around a part that holds one."""
    if isinstance(value, str):
        rows = csv.reader(value.splitlines(), delimiter=separator, skipinitialspace=True)
        return [part.strip() for row in rows for part in row if part.strip()]
    return list(value) if isinstance(value, Iterable) else [value]


def _whole(value: Any, least: int) -> int:
    number = float(value)
    if isinstance(value, bool) or not number.is_integer() or number < least:
        raise ValueError
    return int(number)


def _truth(value: Any) -> bool:
    return _TRUTHS[str(value).lower()]


def _encoding(value: str) -> str:
    "a".encode(value)  # refuses the codecs that are not for text
    return codecs.lookup(value).name


def _delimiter(value: str) -> str:
    mark = _DELIMITERS.get(value.lower(), value)
    if len(mark) != 1 or mark in '"\r\n' or not mark.isascii():
        raise ValueError
    return mark


def _decimal(value: str) -> str:
    return {".": ".", ",": ",", "point": ".", "comma": ","}[value]


def _codes(value: Any) -> tuple[Code, ...]:
    def code(part: Any) -> Code:
        try:
            number = float(str(part).replace("−", "-"))
        except ValueError:
            return part.strip()
        return number if math.isfinite(number) else str(part)

    return tuple(dict.fromkeys(map(code, _parts(value))))


def _names(value: Any) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(str, _parts(value))))


def _scoped_codes(value: Any) -> tuple[tuple[Code, tuple[str, ...]], ...]:
    return tuple((_codes([code])[0], _names(names)) for code, names in _pairs(value))


def _pairs(value: Any) -> Iterable[Any]:
    if isinstance(value, str):
        return [part.split("=", 1) for part in _parts(value, ";")]
    return value.items() if isinstance(value, Mapping) else value


def _orders(value: Any) -> tuple[tuple[str, ...], ...]:
    if isinstance(value, str):
        mark = next((mark for mark in "|,<" if mark in value), ";")
        value = [_parts(scale, mark) for scale in (value.split(";") if mark != ";" else [value])]
    scales = list(value)
    if all(isinstance(answer, str) for answer in scales):
        scales = [scales]
    orders = tuple(tuple(map(str, _parts(scale))) for scale in scales if scale)
    if any(len(order) < 2 or len({a.casefold() for a in order}) < len(order) for order in orders):
        raise ValueError
    return orders


def _conditions(value: Any) -> tuple[str, ...]:
    parts = re.split(r"(?:;|&&?)(?=[^;&]*[=<>])", value) if isinstance(value, str) else value
    conditions = tuple(part.strip() for part in parts if part.strip())
    if not all(re.search(r".[=<>≠≤≥]", condition) for condition in conditions):
        raise ValueError
    return conditions


def _wording(value: Any) -> tuple[tuple[str, str], ...]:
    return tuple({str(name).strip(): str(text).strip() for name, text in _pairs(value)}.items())


def _numbered_names(value: Any) -> tuple[tuple[int, str], ...]:
    return tuple((_whole(number, 1), str(name).strip()) for number, name in _pairs(value))


def _ranges(value: Any) -> tuple[Range, ...]:
    """From “1-7”, (1, 7), “A1:A5=1-4; B1,B2=0-100” or {"A1:A5": (1, 4)}."""
    if isinstance(value, str):
        parts = [part.rpartition("=") for part in value.split(";") if part.strip()]
        value = {items: ends for items, _, ends in parts}
    if isinstance(value, Mapping):
        value = [(*_ends(ends), items) for items, ends in value.items()]
    if len(value) == 2 and not isinstance(value[0], Iterable):
        value = [(*value, ())]
    ranges = tuple((float(low), float(high), _names(items)) for low, high, items in value)
    if not all(-math.inf < low < high < math.inf for low, high, _ in ranges):
        raise ValueError
    return ranges


def _ends(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    found = _ENDS.fullmatch(value.replace("−", "-").strip())
    return found and found.groups()


def _three_names(value: Any) -> tuple[str, ...]:
    if len(names := _names(value)) not in (0, 3):
        raise ValueError
    return names


def _option(default: Any, meaning: str, parse: Callable[[Any], Any], wanted: str = "") -> Any:
    """A field with its help, what makes a friendly value exact, and what that accepts."""
    return field(default=default, metadata={"help": meaning, "parse": parse, "wanted": wanted})


def _switch(default: bool | None, meaning: str) -> Any:
    return _option(default, meaning, _truth, msg("true or false"))


def _rows(meaning: str) -> Any:
    def numbers(value: Any) -> tuple[int, ...]:
        return tuple(sorted({_whole(part, 1) for part in _parts(value)}))

    return _option((), meaning, numbers, msg("a list of row numbers"))


@dataclass(frozen=True, kw_only=True)
class ImportOptions:
    """None and () leave a decision to Latens."""

    sheet: str | None = _option(None, msg("The workbook's sheet, by name or number."), str)
    encoding: str | None = _option(
        None, msg("A text file's encoding."), _encoding, msg("a name such as utf-8 or cp1252")
    )
    delimiter: str | None = _option(
        None, msg("What parts a text file's cells."), _delimiter, msg("one character, tab or space")
    )
    decimal: str | None = _option(
        None, msg("A text file's decimal mark."), _decimal, msg("point or comma")
    )
    header_row: int | None = _option(
        None,
        msg("The row that holds the column names; 0 if there is none."),
        lambda value: _whole(value, 0),
        msg("a row number, or 0"),
    )
    transposed: bool | None = _switch(None, msg("Items are in rows and respondents in columns."))
    matrix: bool | None = _switch(
        None, msg("The file holds correlations or covariances, not answers.")
    )
    diagonal: bool | None = _switch(None, msg("A triangular matrix includes its diagonal."))
    ignore_diagonal: bool = _switch(
        False, msg("A matrix holds correlations, with reliabilities or the like on its diagonal.")
    )
    n: int | None = _option(
        None,
        msg("The number of respondents behind a matrix."),
        lambda value: _whole(value, 3),
        msg("a whole number of at least 3"),
    )
    long_format: bool | None = _switch(None, msg("The file has a row for each answer."))
    long_columns: tuple[str, ...] = _option(
        (),
        msg("The columns of the respondent, the item and the answer, in a file of long format."),
        _three_names,
        msg("three columns, such as id,item,response"),
    )
    frequency: str | None = _option(
        None, msg("The column that says how many respondents each row stands for."), str
    )
    rows_as_respondents: bool = _switch(
        False,
        msg("Count each row as one respondent, though ids repeat or it holds counts."),
    )
    response_range: tuple[Range, ...] = _option(
        (),
        msg("The lowest and highest answer on offer, such as 1-7 or “A1:A5=1-4; B1:B5=0-100”."),
        _ranges,
        msg("the lowest and the highest answer, such as 1-7 or A1:A5=1-4"),
    )
    missing_codes: tuple[Code, ...] = _option(
        (),
        msg("Values or words that mean “no answer”, such as 0,-1."),
        _codes,
        msg("a list such as 0,-1"),
    )
    missing_in: tuple[tuple[Code, tuple[str, ...]], ...] = _option(
        (),
        msg("Missing codes for some columns only, such as “0=Q1,Q2; 44=Q7”."),
        _scoped_codes,
        msg("pairs of a value and its columns"),
    )
    stray_cells: tuple[tuple[int, str], ...] = _option(
        (),
        msg("Cells whose text is no answer, by row and column, such as “12=Q3; 40=Q7”."),
        _numbered_names,
        msg("pairs of a row number and a column"),
    )
    real_answers: tuple[Code, ...] = _option(
        (),
        msg("Values or words to keep, though they look like missing codes."),
        _codes,
        msg("a list"),
    )
    answer_order: tuple[tuple[str, ...], ...] = _option(
        (),
        msg(
            "Worded answers from lowest to highest, such as “Cold|Warm|Hot”; "
            "“;” starts another scale."
        ),
        _orders,
        msg("two or more different answers, such as Cold|Warm|Hot"),
    )
    where: tuple[str, ...] = _option(
        (),
        msg("Keep the respondents who meet every condition, such as “Finished=True; age>=18”."),
        _conditions,
        msg("a condition such as Finished=True or age>=18"),
    )
    excluded_rows: tuple[int, ...] = _rows(msg("Rows of the file to leave out, by number."))
    summary_rows: tuple[int, ...] = _rows(
        msg("Rows that hold means, keys, notes or tests, and are no respondents.")
    )
    keep_rows: tuple[int, ...] = _rows(
        msg("Rows that are respondents, though they look like summaries.")
    )
    keep_previews: bool = _switch(False, msg("Keep preview and test responses."))
    keep_filtered: bool = _switch(False, msg("Keep the rows that a jamovi or JASP filter hides."))
    keep_short_rows: bool = _switch(
        False, msg("Rows with too few cells lack only their last answers.")
    )
    column_names: tuple[tuple[int, str], ...] = _option(
        (),
        msg("Names for columns, by their numbers, such as “7=Worry; 8=Sleep”."),
        _numbered_names,
        msg("pairs of a column number and a name"),
    )
    wording: tuple[tuple[str, str], ...] = _option(
        (),
        msg("Wording for items, such as “A1=Am kind; A2=Love children”."),
        _wording,
        msg("pairs of an item and its wording"),
    )
    personal: tuple[str, ...] = _option(
        (),
        msg("More columns to keep out of exports and projects."),
        _names,
        msg("a list of columns"),
    )
    not_personal: tuple[str, ...] = _option(
        (),
        msg("Columns that hold no personal details, though they seem to."),
        _names,
        msg("a list"),
    )

    def __post_init__(self) -> None:
        for option in fields(self):
            value = getattr(self, option.name)
            if value is None or (isinstance(value, str) and not value):
                object.__setattr__(self, option.name, option.default)
                continue
            try:
                object.__setattr__(self, option.name, option.metadata["parse"](value))
            except (ValueError, TypeError, LookupError, AttributeError, csv.Error) as error:
                message = msg(
                    "{option} must be {wanted}, not {value!r}.",
                    option=option.name,
                    wanted=option.metadata["wanted"],
                    value=value,
                )
                raise InputError(message, kind="option") from error
        if both := [code for code in self.missing_codes if code in self.real_answers]:
            names = listing(f"{code:g}" if isinstance(code, float) else code for code in both)
            message = msg("{names} cannot be both missing and a real answer.", names=names)
            raise InputError(message, kind="option")
        if rows := sorted({*self.summary_rows} & {*self.keep_rows}):
            message = msg(
                "Row {rows} cannot be both a summary and a respondent.", rows=listing(rows)
            )
            raise InputError(message, kind="option")

    def change(self, **changes: Any) -> "ImportOptions":
        """These options with `changes`, which may be lists, dicts or a command line's text."""
        if unknown := changes.keys() - {option.name for option in fields(self)}:
            message = msg("There is no option called {names}.", names=listing(unknown))
            raise InputError(message, kind="option")
        return replace(self, **changes)

    def deciding(
        self, codes: Iterable[Code], *, missing: bool, only: tuple[str, ...] = ()
    ) -> dict[str, Any]:
        """The changes that make `codes` real answers, or missing (`only` in these columns)."""
        codes = _codes(codes)
        absent, real = (
            tuple(code for code in decided if code not in codes)
            for decided in (self.missing_codes, self.real_answers)
        )
        if only and missing:
            scoped = (*self.missing_in, *((code, only) for code in codes))
            return {"missing_in": scoped, "real_answers": real}
        if missing:
            return {"missing_codes": absent + codes, "real_answers": real}
        scoped = tuple(pair for pair in self.missing_in if pair[0] not in codes)
        return {"missing_codes": absent, "missing_in": scoped, "real_answers": real + codes}


HELP: dict[str, str] = {option.name: option.metadata["help"] for option in fields(ImportOptions)}
