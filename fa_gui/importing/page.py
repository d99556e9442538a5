"""What the pages of the review have in common."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from fa_gui.language import shown
from fa_gui.widgets import Part, column, tip
from fa_model.data.dataset import Dataset
from fa_model.data.import_options import HELP, ImportOptions


class ReviewPage(QWidget):
    """Shows some decisions. It never changes them itself, but asks for changes."""

    decided = Signal(object)  # keywords for `ImportOptions.change`
    refused = Signal(object)  # a message, which as `str` would lose its template

    def __init__(self) -> None:
        super().__init__()
        self.options = ImportOptions()  # the newest, which may be ahead of the data on screen

    def show_dataset(self, dataset: Dataset) -> None:
        raise NotImplementedError

    def decide(self, **changes: Any) -> None:
        self.decided.emit(changes)

    def lay_out(self, *parts: Part) -> None:
        self.setLayout(column(*parts, spacing=8))

    def switch(self, option: str, text: str) -> QCheckBox:
        box = QCheckBox(shown(text))
        box.setToolTip(tip(HELP[option]))
        box.clicked.connect(lambda: self.decide(**{option: box.isChecked()}))
        return box

    def entry(self, option: str, name: str, placeholder: str = "") -> QLineEdit:
        """A field whose text means what it would on the command line."""
        return self.field(name, HELP[option], lambda x: self.decide(**{option: x}), placeholder)

    def field(
        self, name: str, meaning: str, typed: Callable[[str], None], placeholder: str
    ) -> QLineEdit:
        field = QLineEdit(placeholderText=shown(placeholder))
        field.setAccessibleName(shown(name))
        field.setToolTip(tip(meaning))

        def finish() -> None:
            if field.isModified():
                field.setModified(False)
                typed(field.text().strip())

        field.editingFinished.connect(finish)
        return field


def unordered_items(dataset: Dataset) -> set[str]:
    """Those whose worded answers have no order yet, and so no numbers."""
    return {item for each in dataset.answer_sets if not each.ordered for item in each.items}


def fill(field: QLineEdit, text: str) -> None:
    """Show `text`, unless the user is in the middle of typing."""
    if not field.isModified():
        field.setText(text)
