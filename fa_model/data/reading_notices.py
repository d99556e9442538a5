"""What reading did to a file by itself, for the user to know and, where possible, to undo."""

from collections.abc import Iterator

import numpy as np

from fa_model.base.messages import listing, msg, plural
from fa_model.base.notices import Fix, Notice, Severity
from fa_model.data.dataset import Dataset, PassedOver, SuspectValue
from fa_model.data.questions.asking import flag, quoted
from fa_model.data.questions.of_layout import previews_notice


def reading_notices(dataset: Dataset) -> Iterator[Notice]:
    yield from _rows_left_out(dataset)
    yield from _hidden_rows(dataset)
    if skipped := dataset.rows_passed_over:
        message = msg(
            "Summaries, notes or repeated headers are left out: row {rows}.", rows=listing(skipped)
        )
        yield Notice("skipped_rows", message)
    yield from _codes(dataset)
    yield from (_passed_over(columns, dataset) for columns in dataset.passed_over)


def _rows_left_out(dataset: Dataset) -> Iterator[Notice]:
    if 0 < (previews := dataset.previews_left_out) < len(dataset.rows):
        yield previews_notice(
            plural(
                "{count:,} preview or test response left out.",
                "{count:,} preview or test responses left out.",
                previews,
            )
        )
    if dataset.sheet and not dataset.options.keep_filtered and (hidden := dataset.sheet.filtered):
        message = plural(
            "{count:,} row is left out by a filter that was saved with the file.",
            "{count:,} rows are left out by a filter that was saved with the file.",
            hidden,
        )
        keep = Fix(msg("Keep them"), reading={"keep_filtered": True})
        yield Notice("filtered", message, (), (keep,), hint=msg("Keep them with --keep-filtered."))


def _codes(dataset: Dataset) -> Iterator[Notice]:
    decided = (*dataset.options.missing_codes, *dict(dataset.options.missing_in))
    for value in dataset.suspect_values:
        if value.status == "missing" and value.code not in decided and not value.stray_rows:
            yield _missing_code(value, dataset)
        elif value.status == "real" and dataset.sheet is None:
            yield _code_in_frame(value)
    if dataset.recoded:
        message = msg(
            "The codes of {items} do not follow the order of their labels, so the labels are used.",
            items=listing(dataset.recoded),
        )
        yield Notice("recoded", message, dataset.recoded)


def _hidden_rows(dataset: Dataset) -> Iterator[Notice]:
    if not dataset.sheet or not dataset.sheet.hidden_rows or dataset.arrangement.transposed:
        return
    read = dataset.rows[dataset.sample.unscreened.kept]
    if rows := np.intersect1d(dataset.sheet.hidden_rows, read).tolist():
        message = plural(
            "{count:,} row is hidden in the workbook, but is analysed.",
            "{count:,} rows are hidden in the workbook, but are analysed.",
            len(rows),
        )
        excluded = (*dataset.options.excluded_rows, *rows)
        leave = Fix(msg("Leave them out"), reading={"excluded_rows": excluded})
        yield Notice("hidden_rows", message, (), (leave,), severity=Severity.WARNING)


def _missing_code(value: SuspectValue, dataset: Dataset) -> Notice:
    message = plural(
        "{code} is read as a missing answer ({count:,} cell).",
        "{code} is read as a missing answer ({count:,} cells).",
        value.count,
        code=quoted(value.code),
    )
    keep = Fix(
        msg("Keep as an answer"), reading=dataset.options.deciding([value.code], missing=False)
    )
    hint = msg("Keep it with {flag}.", flag=flag("real-answers", [value.code]))
    return Notice("missing_code", message, value.items, (keep,), hint=hint)


def _code_in_frame(value: SuspectValue) -> Notice:
    message = plural(
        "{code} looks like a code for no answer, but is analysed as it is ({count:,} cell in "
        "{items}). Replace it with NaN.",
        "{code} looks like a code for no answer, but is analysed as it is ({count:,} cells in "
        "{items}). Replace it with NaN.",
        value.count,
        code=quoted(value.code),
        items=listing(value.items),
    )
    return Notice("missing_code", message, value.items, severity=Severity.WARNING)


def _passed_over(columns: PassedOver, dataset: Dataset) -> Notice:
    names, count = listing(columns.items), len(columns.items)
    if columns.reason == "apart":
        wanted = {*columns.items, *(dataset.blocks[0].items if dataset.blocks else ())}
        items = tuple(name for name in dataset.by_name if name in wanted)
        message = msg(
            "On the items' scale, but named or placed apart and not proposed: {names}.", names=names
        )
        usual = [dataset.by_name[name].scale for name in items if name not in columns.items]
        if usual and any(dataset.by_name[name].scale not in usual for name in columns.items):
            message = msg(
                "Among the items, but coded or named apart and not proposed: {names}.", names=names
            )
        add, hint = (
            Fix(msg("Add to the items"), {"items": items}),
            msg("Choose items with --items."),
        )
        return Notice("not_proposed", message, columns.items, (add,), hint=hint)
    messages = {
        "constant": plural(
            "{names} is the same for everyone, so it is not among the proposed items.",
            "{names} are the same for everyone, so they are not among the proposed items.",
            count,
            names=names,
        ),
        "copy": plural(
            "{names} is a copy of {original}, reversed or not, so it is not among the proposed "
            "items.",
            "{names} are copies or reversed copies, so they are not among the proposed items.",
            count,
            names=names,
            original=columns.original,
        ),
        "total": plural(
            "{names} is a total of other columns, so it is not among the proposed items.",
            "{names} are totals, so they are not among the proposed items.",
            count,
            names=names,
        ),
    }
    return Notice("not_proposed", messages[columns.reason], columns.items)
