"""How the file is cut into cells, and how those are laid out."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QFormLayout, QSpinBox

from fa_gui.importing.page import ReviewPage, fill
from fa_gui.language import shown
from fa_gui.widgets import Choice, having, steady, tip
from fa_model.base.messages import known_as, msg, msg_as
from fa_model.data.dataset import Dataset
from fa_model.data.import_options import HELP

_ENCODINGS = {
    "utf-8": msg("Unicode (UTF-8)"),
    "utf-16": msg("Unicode (UTF-16)"),
    "cp1252": msg("Western European"),
    "mac-roman": msg("Western European (Mac)"),
    "cp1250": msg("Central European"),
    "cp1251": msg("Cyrillic"),
    "cp1253": msg("Greek"),
    "cp1254": msg("Turkish"),
    "cp1255": msg("Hebrew"),
    "cp1256": msg("Arabic"),
    "gb18030": msg("Simplified Chinese"),
    "big5": msg("Traditional Chinese"),
    "cp932": msg("Japanese"),
    "cp949": msg("Korean"),
}
_DELIMITERS = {
    ",": msg("Comma"),
    ";": msg("Semicolon"),
    "\t": msg("Tab"),
    "|": msg("Vertical bar"),
    " ": msg("Spaces"),
}
_DECIMALS = {".": msg("Point (1.5)"), ",": msg("Comma (1,5)")}
_CONTENTS = {
    "wide": msg("A row for each respondent"),
    "long": msg("A row for each answer"),
    "matrix": msg("Correlations or covariances"),
}
_LONG_COLUMNS = (msg("Respondent column"), msg("Item column"), msg("Answer column"))
# Decisions that name rows or columns mean nothing once those are other ones.
_OF_THE_LAYOUT = dict.fromkeys(
    (
        "header_row",
        "where",
        "excluded_rows",
        "summary_rows",
        "keep_rows",
        "missing_in",
        "stray_cells",
        "response_range",
        "frequency",
        "rows_as_respondents",
        "long_columns",
    )
)
_OF_THE_SHEET = _OF_THE_LAYOUT | dict.fromkeys(
    ("transposed", "matrix", "diagonal", "ignore_diagonal", "n", "long_format")
)


class FilePage(ReviewPage):
    def __init__(self) -> None:
        super().__init__()
        self._form = QFormLayout(verticalSpacing=10)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.sheet = self._choice("sheet", msg("Sheet"), _OF_THE_SHEET)
        self.encoding = self._choice("encoding", msg("Encoding"))
        self.delimiter = self._choice("delimiter", msg("Delimiter"), _OF_THE_LAYOUT)
        self.decimal = self._choice("decimal", msg("Decimal mark"))
        self.content = self._row(msg("Content"), self._pick_content)
        self.content.offer(_CONTENTS)
        self.long = [self._row(name, lambda _: self._pick_long()) for name in _LONG_COLUMNS]
        self.transposed = self._choice("transposed", msg("Items"), _OF_THE_LAYOUT)
        self.transposed.offer({False: msg("In columns"), True: msg("In rows")})
        self.header_row = having(
            steady(QSpinBox()), specialValueText=msg_as("no header row", "None"), maximum=9999
        )
        self.header_row.setKeyboardTracking(False)
        self.header_row.setAccessibleName(shown(msg("Header row")))
        self.header_row.setToolTip(tip(HELP["header_row"]))
        self.header_row.valueChanged.connect(lambda row: self.decide(header_row=row))
        self._form.addRow(shown(msg("Header row")), self.header_row)
        self.n = self.entry("n", msg("Number of respondents"), msg("Needed"))
        self._form.addRow(shown(msg("Respondents (N)")), self.n)
        self.diagonal = self.switch("diagonal", msg("The triangle includes the diagonal"))
        self._form.addRow(self.diagonal)
        self.ignoring = self.switch("ignore_diagonal", msg("Ignore what stands on the diagonal"))
        self._form.addRow(self.ignoring)
        self.lay_out(self._form, None)

    def _choice(self, option: str, name: str, forgotten: dict[str, Any] | None = None) -> Choice:
        choice = self._row(name, lambda value: self.decide(**(forgotten or {}) | {option: value}))
        choice.setToolTip(tip(HELP[option]))
        return choice

    def _row(self, name: str, changed: Callable[[Any], None]) -> Choice:
        choice = Choice(name)
        choice.picked.connect(changed)
        self._form.addRow(shown(name), choice)
        return choice

    def show_dataset(self, dataset: Dataset) -> None:
        sheet, found = dataset.sheet, dataset.arrangement
        assert sheet
        is_matrix = dataset.matrix is not None
        has_file = bool(dataset.source and dataset.source.is_absolute())
        encoding = sheet.encoding and sheet.encoding.removesuffix("-sig")
        for choice, names, value in (
            (self.sheet, {name: name for name in sheet.siblings}, sheet.name),
            (self.encoding, _ENCODINGS, encoding),
            (self.delimiter, _DELIMITERS, sheet.delimiter),
            (self.decimal, _DECIMALS, sheet.delimiter and sheet.decimal),
        ):
            choice.offer(names if value is None or value in names else {**names, value: value})
            choice.setEnabled(has_file)
            self._form.setRowVisible(choice, value is not None)
            choice.select(value)
        self._show_content(dataset)
        self.transposed.select(found.transposed)
        self.header_row.blockSignals(True)
        self.header_row.setValue(min(found.header_rows, default=0))
        self.header_row.blockSignals(False)
        fill(self.n, str(dataset.matrix_n or ""))
        self.diagonal.setChecked(bool(found.diagonal))
        self.ignoring.setChecked(dataset.options.ignore_diagonal)
        self._form.setRowVisible(self.transposed, not is_matrix and not sheet.variables)
        self._form.setRowVisible(self.header_row, not is_matrix and not sheet.variables)
        self._form.setRowVisible(self.n, is_matrix)
        self._form.setRowVisible(self.diagonal, found.diagonal is not None)
        self._form.setRowVisible(self.ignoring, dataset.matrix is not None)

    def _show_content(self, dataset: Dataset) -> None:
        long = dataset.sheet.long if dataset.sheet else None
        self.content.select("matrix" if dataset.matrix is not None else "long" if long else "wide")
        headers = long.headers if long else tuple(dataset.by_name)
        changeable = not long or long.sheet is not None  # a project keeps only the reshaped answers
        self.content.setEnabled(changeable)
        for place, choice in enumerate(self.long):
            choice.offer({header: known_as(header) for header in headers})
            choice.select(long.columns[place] if long else None)
            choice.setEnabled(changeable)
            self._form.setRowVisible(choice, bool(long))

    def _pick_content(self, content: str) -> None:
        """Long format waits for its three columns."""
        for choice in self.long:
            self._form.setRowVisible(choice, content == "long")
        if content != "long":
            self.decide(**_OF_THE_LAYOUT, matrix=content == "matrix", long_format=False)

    def _pick_long(self) -> None:
        columns = [choice.value for choice in self.long]
        if len(set(columns) - {None}) == len(columns):
            same_table = {"header_row": self.options.header_row, "long_columns": columns}
            self.decide(**_OF_THE_LAYOUT | same_table, matrix=False, long_format=True)
