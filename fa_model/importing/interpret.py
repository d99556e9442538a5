"""Sheet → Dataset: the steps of understanding a survey file, in order.

Each step takes values and returns new ones. Its decisions are rules (knowledge/ruling.py).
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fa_model.base import progress, threads
from fa_model.base.arrays import Indices
from fa_model.base.messages import listing, msg
from fa_model.base.notices import InputError
from fa_model.data.dataset import Arrangement, Column, Dataset, SecondFile
from fa_model.data.description import described
from fa_model.data.import_options import ImportOptions
from fa_model.data.sample import Sample
from fa_model.data.selection import find_column, name_items, required_column
from fa_model.data.sheet import Cells, Sheet, Variable
from fa_model.importing import findings
from fa_model.importing.answers import ratings, response_scales, value_labels, worded
from fa_model.importing.answers.draft import Draft
from fa_model.importing.answers.own_cells import read_cells
from fa_model.importing.columns import conditions, proposal
from fa_model.importing.columns.roles import with_roles
from fa_model.importing.knowledge.facts import recognise
from fa_model.importing.layout.headings import renamed
from fa_model.importing.layout.matrix import read_matrix
from fa_model.importing.layout.places import Places
from fa_model.importing.layout.reshaping import reshaped
from fa_model.importing.rows import crosstabs, frequencies, repeats

_STEP = msg("Understanding the answers")


@threads.one_blas_thread()
def interpret(
    sheet: Sheet,
    options: ImportOptions,
    places: Places | None = None,
    second: SecondFile | None = None,
) -> Dataset:
    """`places` are those of an earlier reading, where they still hold."""
    progress.report(_STEP)
    if not sheet.filled.any():
        empty = msg("The sheet “{name}” is empty.", name=sheet.name)
        raise InputError(empty if sheet.name else msg("The file is empty."))
    if not places:
        sheet = _as_written(sheet)
        if matrix := read_matrix(sheet, options):
            return matrix
        places = reshaped(Places.found(sheet, options), options)
    places = places.once_each().decided(options)
    second = second and _repeated(second, np.unique(second.rows, return_index=True)[1])
    if options.frequency:
        places, second, options = _counted(places, second, options)
    if options.response_range:
        plain = _understood(places, second, options.change(response_range=None))
        options = options.change(response_range=_named_ranges(plain, options))
    return described(_understood(places, second, options))


def _as_written(sheet: Sheet) -> Sheet:
    if sheet.long is None:
        return sheet
    if sheet.long.sheet is None:
        raise InputError(
            msg(
                "A study keeps only the reshaped answers. To read them another way, open the "
                "original file."
            )
        )
    return sheet.long.sheet


def _understood(places: Places, second: SecondFile | None, options: ImportOptions) -> Dataset:
    upright, rows = places.upright, _rows(places, second)
    drafts = _drafts(places, second, options)
    written = [cell for row in places.headers for cell in upright.row(row) if isinstance(cell, str)]
    platform = recognise([*written, *(draft.name for draft in drafts)])
    previews = conditions.previews(drafts, platform)
    if 0 < len(genuine := np.flatnonzero(~previews)) < len(rows):
        drafts = [draft.but(genuine=genuine) for draft in drafts]
    drafts, answer_sets = worded.coded(value_labels.mended(drafts), options)
    drafts = with_roles(ratings.tallied(drafts), platform, options)
    drafts = response_scales.scaled(drafts, options.real_answers)
    exclusions = conditions.exclusions(
        _columns(drafts, options) if options.where else (), rows, previews, options
    )
    if second:  # which a filter cannot judge on a column that it lacks
        own = np.arange(len(rows)) < len(places.rows)
        exclusions = tuple(
            replace(x, failing=x.failing & own) if x.column and x.column not in second.cells else x
            for x in exclusions
        )
    sample = Sample(len(rows), conditions.saved_filters(drafts, options) + exclusions)
    asked = not (options.rows_as_respondents or options.frequency)
    counts = frequencies.count_column(drafts) if asked else None
    crosstab = crosstabs.found(drafts) if asked else None
    drafts, blocks, passed_over = proposal.proposed(drafts, sample.kept)
    drafts = response_scales.without_items_codes(drafts)
    repeated, persons = (
        (None, None)
        if options.frequency
        else repeats.found(drafts, rows, sample.kept, reshaped=bool(upright.long))
    )
    sample = replace(sample, persons=persons)
    short = findings.short_rows(upright, places.rows[sample.kept[: len(places.rows)]], options)

    items = {item for block in blocks for item in block.items}
    # These are not proposed, but the user may tick them, and must then be asked for their order.
    items |= {d.name for d in drafts if d.worded and not d.scale and d.role in (None, "other")}
    doubts = [verdict.rule for verdict in (counts, crosstab, repeated, short) if verdict]
    dataset = Dataset(
        _columns(drafts, options),
        rows,
        sample,
        blocks,
        second=second,
        options=options,
        sheet=places.sheet,
        arrangement=Arrangement(
            header_rows=tuple(row + 1 for row in places.headers),
            transposed=places.transposed,
            platform=platform.name,
            previews=int(previews.sum()),
            skipped_rows=tuple(places.numbers(places.skipped).tolist()),
            doubtful_rows=tuple(places.numbers(places.doubtful).tolist()),
            short_rows=short.value if short else (),
            uncounted_rows=tuple((places.uncounted + 1).tolist()),
            counts=counts.value.name if counts else "",
            repeats=repeated.value if repeated else None,
            crosstab=bool(crosstab),
        ),
        answer_sets=tuple(each for each in answer_sets if not items.isdisjoint(each.items)),
        passed_over=tuple(passed_over),
        recoded=value_labels.recoded(drafts),
        reasons=findings.reasons(drafts, [*places.reasons, *doubts]),
    )
    suspects = findings.suspect_values(drafts, sample.kept, options)
    return replace(dataset, suspect_values=findings.placed(suspects, dataset))


def _rows(places: Places, second: SecondFile | None) -> Indices:
    own = places.numbers(places.rows)
    return np.append(own, places.upright.height + second.rows) if second else own


def _drafts(places: Places, second: SecondFile | None, options: ImportOptions) -> list[Draft]:
    sheet, rows = places.upright, _rows(places, second)
    variables = sheet.variables or [Variable()] * sheet.width
    ranges = {name: (low, high) for low, high, names in options.response_range for name in names}
    drafts = []
    named = renamed(places.headings, dict(options.column_names))
    for number, (heading, variable) in enumerate(zip(named, variables, strict=True), 1):
        progress.report(_STEP, (number - 1) / sheet.width)
        cells = places.answers(number)
        if second:
            cells = cells.followed_by(second.cells.get(heading.name, Cells.blank(len(second.rows))))
        own = [code for code, names in options.missing_in if heading.name in names]
        strays = [row for row, name in options.stray_cells if name == heading.name]
        own += findings.remarks_in(cells, np.isin(rows, strays)) if strays else []
        if heading.header or cells.filled.any():
            draft = Draft(number, heading, cells, variable, ranges.get(heading.name))
            drafts.append(read_cells(draft, sheet.decimal, options, own))
    scoped = {name for _, names in options.missing_in for name in names}
    if unknown := sorted(scoped - {draft.name for draft in drafts}):
        message = msg("The data has no column {names}.", names=listing(unknown))
        raise InputError(message, kind="option")
    return drafts


def _columns(drafts: Sequence[Draft], options: ImportOptions) -> tuple[Column, ...]:
    """A codebook may well describe more items than the file holds."""
    columns = [draft.column for draft in drafts]
    found = ((find_column(columns, name), text) for name, text in options.wording)
    edits = {column: text for column, text in found if column}
    return tuple(replace(c, wording=edits[c]) if c in edits else c for c in columns)


def _counted(
    places: Places, second: SecondFile | None, options: ImportOptions
) -> tuple[Places, SecondFile | None, ImportOptions]:
    """With each row as often as its frequency says, and that column by its name."""
    drafts = _drafts(places, second, options.change(missing_codes=None))
    by_column = {draft.column: draft for draft in drafts}
    named = required_column([*by_column], options.frequency or "")
    blank = ~np.any([draft.cells.filled for draft in drafts], axis=0)
    counts = frequencies.row_counts(by_column[named], _rows(places, second), len(drafts), blank)
    own, others = np.split(counts, [len(places.rows)])
    second = second and _repeated(second, np.repeat(np.arange(len(others)), others))
    return places.counted(own), second, options.change(frequency=named.name)


def _repeated(second: SecondFile, which: Indices) -> SecondFile:
    if np.array_equal(which, np.arange(len(second.rows))):
        return second
    cells = {name: column.take(which) for name, column in second.cells.items()}
    return SecondFile(second.source, second.rows[which], cells)


def _named_ranges(
    dataset: Dataset, options: ImportOptions
) -> list[tuple[float, float, tuple[str, ...]]]:
    """By name, since a span of columns or the proposal may take in others after an update."""
    return [
        (low, high, name_items(dataset, keys or None)) for low, high, keys in options.response_range
    ]
