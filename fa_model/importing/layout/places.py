"""Where a sheet's headers and respondents lie."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from fa_model.base.arrays import Indices
from fa_model.base.messages import listing, msg
from fa_model.base.notices import InputError
from fa_model.data.dataset import Dataset
from fa_model.data.import_options import ImportOptions
from fa_model.data.sheet import Cells, Sheet
from fa_model.importing.knowledge.ruling import of_layout
from fa_model.importing.layout import orientation
from fa_model.importing.layout.body import respondent_rows
from fa_model.importing.layout.headings import ColumnHeader, headings


@dataclass(frozen=True, eq=False)
class Places:
    """Rows count from 0, in the sheet once it has been turned upright."""

    sheet: Sheet
    upright: Sheet
    transposed: bool
    headers: tuple[int, ...]
    rows: Indices  # in a frequency table, each as often as it counts
    skipped: Indices
    reasons: tuple[str, ...]  # the rules that found all this
    doubtful: Indices = field(default_factory=lambda: np.arange(0))  # may be summaries or people
    uncounted: Indices = field(default_factory=lambda: np.arange(0))  # whose frequency is 0

    @classmethod
    def found(cls, sheet: Sheet, options: ImportOptions) -> "Places":
        turned = orientation.is_transposed(sheet) if options.transposed is None else None
        transposed = bool(turned or options.transposed)
        upright = orientation.turned(sheet) if transposed else sheet
        header = orientation.header_rows(upright, options.header_row)
        headers = header.value if header else ()
        rows, skipped, doubtful, reasons = respondent_rows(upright, headers)
        if not len(rows):
            raise InputError(msg("The file has headers, but no rows of answers below them."))
        reasons = [*(ruling.rule for ruling in (turned, header) if ruling), *reasons]
        return cls(sheet, upright, transposed, headers, rows, skipped, tuple(reasons), doubtful)

    @classmethod
    def of(cls, dataset: Dataset) -> "Places":
        """As they were found. A project's sheet lacks the cells that may have marked them."""
        assert dataset.sheet
        found = dataset.arrangement
        upright = _turned_again(dataset.sheet, dataset) if found.transposed else dataset.sheet
        headers = tuple(row - 1 for row in found.header_rows)
        options, first = dataset.options, _first_number(upright)
        # A decision that is taken back leaves its row in doubt.
        doubtful = [*found.doubtful_rows, *options.summary_rows, *options.keep_rows]
        return cls(
            dataset.sheet,
            upright,
            found.transposed,
            headers,
            rows=dataset.own_rows - first,
            skipped=np.array(found.skipped_rows, int) - first,
            reasons=tuple(each.rule for each in dataset.reasons if of_layout(each.rule)),
            doubtful=np.unique(np.array(doubtful, int)) - first,
            uncounted=np.array(found.uncounted_rows, int) - 1,
        )

    def decided(self, options: ImportOptions) -> "Places":
        """With the rows that the user has called summaries, or respondents."""
        if not (options.summary_rows or options.keep_rows or len(self.doubtful)):
            return self
        first, everything = _first_number(self.upright), np.union1d(self.rows, self.skipped)
        out, kept = (np.array(x, int) - first for x in (options.summary_rows, options.keep_rows))
        # A project has not kept the cells of the rows that were passed over.
        present = np.union1d(self.rows, self.skipped[self.upright.filled[self.skipped] > 0])
        if len(lacking := np.append(np.setdiff1d(out, everything), np.setdiff1d(kept, present))):
            message = msg(
                "The data has no answers in row {rows}. A saved study has only its respondents' "
                "rows, so any other has to come from the original file.",
                rows=listing(lacking + first),
            )
            raise InputError(message, kind="option")
        doubtful = np.setdiff1d(np.intersect1d(self.doubtful, present), [*out, *kept])
        rows = np.setdiff1d(np.concatenate([self.rows, kept, doubtful]), out)
        if not len(rows):
            raise InputError(msg("The file has headers, but no rows of answers below them."))
        return replace(self, rows=rows, skipped=np.setdiff1d(everything, rows), doubtful=doubtful)

    def once_each(self) -> "Places":
        if self._unbroken and not len(self.uncounted):
            return self
        return replace(self, rows=np.union1d(self.rows, self.uncounted), uncounted=np.arange(0))

    def counted(self, counts: Indices) -> "Places":
        return replace(self, rows=np.repeat(self.rows, counts), uncounted=self.rows[counts == 0])

    @cached_property
    def headings(self) -> list[ColumnHeader]:
        return headings(self.upright, self.headers)

    @cached_property
    def _unbroken(self) -> bool:
        return bool((np.diff(self.rows) == 1).all())

    def numbers(self, rows: Indices) -> Indices:
        """As the user counts them."""
        return rows + _first_number(self.upright)

    def answers(self, number: int) -> Cells:
        """The respondents' cells in the column with this 1-based number."""
        return self._answers[number - 1]

    @cached_property
    def _answers(self) -> list[Cells]:
        rows = slice(self.rows[0], self.rows[-1] + 1) if self._unbroken else self.rows
        return [cells.take(rows) for cells in self.upright.columns]


def _turned_again(sheet: Sheet, dataset: Dataset) -> Sheet:
    """A project keeps only the header of a withheld row, which would now pass for a title."""
    upright = orientation.turned(sheet)
    whole = upright.width >= dataset.columns[-1].number
    return upright if whole else sheet.transposed(np.flatnonzero(sheet.filled))


def _first_number(sheet: Sheet) -> int:
    return 0 if sheet.variables else 1  # SPSS counts its cases from 1, below their names
