"""The values that count as no answer, and those that may."""

from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from fa_gui.importing.page import ReviewPage, fill
from fa_gui.language import shown
from fa_gui.widgets import button, having, label, row, tip
from fa_model.base.messages import listing, msg, msg_as, plural
from fa_model.data.dataset import Dataset, SuspectValue
from fa_model.data.questions.asking import quoted, typed
from fa_model.data.questions.of_answers import as_missing

_STATES = {"missing": msg("Missing"), "real": msg("An answer"), "open": msg("Undecided")}


class MissingPage(ReviewPage):
    def __init__(self) -> None:
        super().__init__()
        self._suspects: list[SuspectValue] = []
        self.values = having(QTreeWidget(), rootIsDecorated=False, uniformRowHeights=True)
        self.values.setAccessibleName(shown(msg("Values that may be missing codes")))
        self.values.setHeaderLabels(
            shown([msg("Value"), msg("Read as"), msg("Cells"), msg_as("which columns", "In")])
        )
        self.values.currentItemChanged.connect(lambda: self._enable())
        self.blank = button(msg("Treat as missing"), lambda: self._decide(missing=True))
        self.keep = button(msg("Keep as an answer"), lambda: self._decide(missing=False))
        self.codes = self.entry("missing_codes", msg("Missing codes"), msg("Such as 0, 9, no idea"))
        self.lay_out(
            self.values,
            row(self.blank, self.keep, None),
            label(msg("Missing in every column"), "title"),
            self.codes,
        )

    def show_dataset(self, dataset: Dataset) -> None:
        current = self._current
        self._suspects = sorted(
            dataset.suspect_values, key=lambda suspect: suspect.status != "open"
        )
        self.values.clear()
        for suspect in self._suspects:
            items = listing(suspect.items, most=20)
            if suspect.stray_rows:
                rows = listing(suspect.stray_rows)
                items = plural(
                    "{item}, row {rows}",
                    "{item}, rows {rows}",
                    len(suspect.stray_rows),
                    item=items,
                    rows=rows,
                )
            entry = QTreeWidgetItem(
                shown([quoted(suspect.code), _STATES[suspect.status], f"{suspect.count:,}", items])
            )
            entry.setToolTip(0, tip(quoted(suspect.code)))
            entry.setToolTip(3, tip(items))
            self.values.addTopLevelItem(entry)
            if suspect is self._suspects[0] or (current and suspect.code == current.code):
                self.values.setCurrentItem(entry)
        for index in range(3):
            self.values.resizeColumnToContents(index)
            self.values.setColumnWidth(index, min(self.values.columnWidth(index) + 12, 160))
        fill(self.codes, typed(dataset.options.missing_codes, ", "))
        self._enable()

    @property
    def _current(self) -> SuspectValue | None:
        place = self.values.currentIndex().row()
        return self._suspects[place] if 0 <= place < len(self._suspects) else None

    def _enable(self) -> None:
        suspect = self._current
        stray_word = suspect and (
            suspect.stray_rows or (suspect.status == "open" and isinstance(suspect.code, str))
        )
        self.blank.setEnabled(bool(suspect and suspect.status != "missing"))
        self.keep.setEnabled(bool(suspect and suspect.status != "real" and not stray_word))

    def _decide(self, *, missing: bool) -> None:
        if suspect := self._current:
            self.values.setFocus()  # the button is about to be disabled
            keeping = self.options.deciding([suspect.code], missing=False)
            self.decide(**as_missing([suspect], self.options) if missing else keeping)
