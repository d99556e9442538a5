"""Who is left out: previews, those who fail a filter, and single rows."""

from PySide6.QtWidgets import QComboBox, QFormLayout

from fa_gui.importing.page import ReviewPage, fill
from fa_gui.language import shown
from fa_gui.tables.lists import WrappingList
from fa_gui.widgets import Choice, button, label, row
from fa_model.base.messages import msg, plural
from fa_model.base.notices import InputError
from fa_model.data.dataset import Dataset
from fa_model.data.import_options import HELP, ImportOptions
from fa_model.data.made_up_names import worded_condition
from fa_model.importing.columns.conditions import usual_values
from fa_model.report.solution.loading_tables import item_label

_SIGNS = {
    "=": msg("is"),
    "!=": msg("is not"),
    ">=": msg("at least"),
    "<=": msg("at most"),
    ">": msg("over"),
    "<": msg("under"),
}


class RespondentsPage(ReviewPage):
    def __init__(self) -> None:
        super().__init__()
        self._dataset: Dataset | None = None
        self.previews = self.switch("keep_previews", msg("Keep previews"))
        self.filtered = self.switch("keep_filtered", msg("Keep rows that the file's filter hides"))
        self._form = QFormLayout()
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.occasion, self.frequency = Choice(msg("Occasion")), Choice(msg("Each row counts"))
        self.occasion.setPlaceholderText(shown(msg("Not yet chosen")))
        self.occasion.picked.connect(self._pick_occasion)
        self.frequency.picked.connect(self._pick_frequency)
        for choice in (self.occasion, self.frequency):
            self._form.addRow(choice.accessibleName(), choice)
        self.column = Choice(msg("Column to filter on"))
        self.column.picked.connect(lambda: self._offer_values())
        self.sign = Choice(msg("Comparison"), _SIGNS, width=6)
        self.value = QComboBox(editable=True, minimumContentsLength=8)
        self.value.setSizeAdjustPolicy(self.sign.sizeAdjustPolicy())
        self.value.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.value.setAccessibleName(shown(msg("Value to compare with")))
        field = self.value.lineEdit()
        assert field
        field.setPlaceholderText(shown(msg("blank")))
        field.returnPressed.connect(self.add_typed)
        self.add = button(msg("Add"), self._add)
        self.conditions = WrappingList(msg("Conditions that respondents must meet"))
        self.remove = button(msg("Remove condition"), self._remove)
        numbers = msg("Row numbers, such as 12, 40")
        self.rows = self.entry("excluded_rows", msg("Rows to leave out"), numbers)
        self.summaries = self.field(
            msg("Rows that are no respondents"), HELP["summary_rows"], self._set_summaries, numbers
        )
        lists = QFormLayout()
        lists.setFieldGrowthPolicy(self._form.fieldGrowthPolicy())
        lists.addRow(shown(msg("Respondents")), self.rows)
        lists.addRow(shown(msg("Other rows")), self.summaries)
        comparison = row(self.sign, self.value, self.add, grow=self.value)
        self.lay_out(
            self._form,
            self.previews,
            self.filtered,
            label(msg("Keep only respondents whose"), "title"),
            self.column,
            comparison,
            self.conditions,
            row(self.remove, None),
            label(msg("Leave out these rows"), "title"),
            lists,
        )

    def show_dataset(self, dataset: Dataset) -> None:
        self._dataset, options = dataset, dataset.options
        previews = dataset.arrangement.previews
        keep = plural(
            "Keep {count:,} preview or test response",
            "Keep {count:,} preview or test responses",
            previews,
        )
        self.previews.setText(shown(keep))
        self.previews.setChecked(options.keep_previews)
        self.previews.setVisible(previews > 0)
        self.filtered.setChecked(options.keep_filtered)
        self.filtered.setVisible(bool(dataset.sheet and dataset.sheet.filtered))
        self._show_occasions(dataset)
        self._show_frequencies(dataset)
        filled = [c for c in dataset.columns if c.values is not None or c.text is not None]
        self.column.offer({c.name: item_label(c.name, c.wording) for c in filled})
        if not self.value.currentText():
            self._offer_values()
        self.conditions.clear()
        self.conditions.addItems(shown([worded_condition(dataset, x) for x in options.where]))
        self.conditions.setCurrentRow(len(options.where) - 1)
        self.remove.setEnabled(bool(options.where))
        fill(self.rows, ", ".join(map(str, options.excluded_rows)))
        fill(self.summaries, ", ".join(map(str, dataset.arrangement.skipped_rows)))

    def _set_summaries(self, text: str) -> None:
        """The field lists those that were found too, so a row that is deleted from it is kept."""
        assert self._dataset
        try:
            now = {*ImportOptions().change(summary_rows=text).summary_rows}
        except InputError as error:
            self.refused.emit(error.notice.message)
            return
        before, options = {*self._dataset.arrangement.skipped_rows}, self.options
        self.decide(
            summary_rows=now & {*options.summary_rows} | now - before,
            keep_rows=(before | {*options.keep_rows}) - now,
        )

    def _show_occasions(self, dataset: Dataset) -> None:
        repeats, options = dataset.arrangement.repeats, dataset.options
        column = dataset.by_name.get(repeats.occasion) if repeats else None
        self._form.setRowVisible(self.occasion, bool(column))
        if repeats and column:
            values = repeats.occasions if repeats.later_rows else usual_values(column)
            conditions = {f"{column.name}={value}": value for value in values}
            self.occasion.offer({**conditions, "": msg("All, pooled")})
            chosen = (condition for condition in options.where if condition in conditions)
            self.occasion.select(next(chosen, "" if options.rows_as_respondents else None))

    def _pick_occasion(self, condition: str) -> None:
        repeats = self._dataset and self._dataset.arrangement.repeats
        assert repeats
        others = [x for x in self.options.where if not x.startswith(f"{repeats.occasion}=")]
        self.decide(where=[*others, condition], rows_as_respondents=not condition)

    def _show_frequencies(self, dataset: Dataset) -> None:
        roles = ("other", "metadata", "weight", "derived")
        numeric = [c for c in dataset.columns if c.values is not None and c.role in roles]
        counts = {c.name: msg("As often as {column} says", column=c.in_words) for c in numeric}
        self.frequency.offer({"": msg("Once"), **counts})
        self.frequency.select(dataset.options.frequency or "")
        self._form.setRowVisible(self.frequency, bool(counts) and not dataset.arrangement.repeats)

    def _pick_frequency(self, column: str) -> None:
        self.decide(frequency=column, rows_as_respondents=not column)

    def add_typed(self) -> None:
        """Add the condition that stands ready, if one does."""
        if self.value.currentText().strip():
            self._add()

    def _offer_values(self) -> None:
        self.value.clear()
        if self._dataset and (column := self._dataset.by_name.get(self.column.value)):
            self.value.addItems(usual_values(column))
        self.value.setCurrentIndex(-1)

    def _add(self) -> None:
        condition = f"{self.column.value}{self.sign.value}{self.value.currentText().strip()}"
        self.value.setCurrentIndex(-1)
        self.value.clearEditText()
        self.decide(where=dict.fromkeys([*self.options.where, condition]))

    def _remove(self) -> None:
        if (place := self.conditions.currentRow()) >= 0:
            self.decide(where=self.options.where[:place] + self.options.where[place + 1 :])
