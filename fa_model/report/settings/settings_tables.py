"""The record of an analysis: its settings, the items dropped, and what the user was told."""

from collections.abc import Iterator
from dataclasses import fields
from functools import partial
from itertools import chain
from typing import Any

from fa_model.base.messages import joined, known_as, msg, msg_as
from fa_model.data.dataset import Dataset
from fa_model.explore.options import CHOICES
from fa_model.explore.result import Result
from fa_model.report.table import COEFFICIENT, COUNT, Cell, Row, Table, headings, number
from fa_model.scales.key import Key
from fa_model.study.privacy import shareable_options
from fa_model.version import PROGRAM, __version__

Settings = Iterator[tuple[str, Cell | str | int]]

# An import decision that is not named here is listed under its keyword.
_DECISIONS = {
    "sheet": msg("Sheet"),
    "encoding": msg("Encoding"),
    "delimiter": msg("Delimiter"),
    "decimal": msg("Decimal mark"),
    "header_row": msg("Header row"),
    "transposed": msg("Items in rows"),
    "matrix": msg("Read as a matrix"),
    "diagonal": msg("The matrix includes its diagonal"),
    "ignore_diagonal": msg("Ignore what stands on the diagonal"),
    "n": msg("Respondents behind the matrix"),
    "missing_codes": msg("Read as missing"),
    "missing_in": msg("Read as missing in some columns"),
    "stray_cells": msg("Remarks read as missing"),
    "real_answers": msg("Read as real answers"),
    "answer_order": msg("Order of worded answers"),
    "keep_previews": msg("Previews kept"),
    "summary_rows": msg("Rows that are no respondents"),
    "keep_rows": msg("Rows read as respondents"),
    "keep_short_rows": msg("Short rows kept"),
}
_IN_THE_FLOW = ("where", "excluded_rows")
_NO_EFFECT_ON_NUMBERS = ("column_names", "wording", "personal", "not_personal")


def starting_items(result: Result) -> tuple[str, ...]:
    """The items before any was dropped, in file order, as far as the data still have them."""
    chosen = {*result.items, *(drop.item for drop in result.options.dropped)}
    return tuple(name for name in result.dataset.by_name if name in chosen)


def starting_count(result: Result) -> int:
    """With those dropped items that a later export no longer has."""
    return len({*result.items, *(drop.item for drop in result.options.dropped)})


def settings_table(result: Result) -> Table:
    """What was applied. An option that had nothing to act on is left out."""
    settings = chain(_reading(result.dataset), _model(result), _rotation(result), _others(result))
    rows = [
        Row([Cell(name), value if isinstance(value, Cell) else Cell(value, COUNT)])
        for name, value in settings
        if value != ""
    ]
    return Table("settings", msg("Settings"), headings(msg("Setting"), msg("Value")), rows)


def _reading(dataset: Dataset) -> Settings:
    yield msg("Program"), f"{PROGRAM} {__version__}"
    yield msg("File"), dataset.source.name if dataset.source else ""  # a folder can name its owner
    yield msg("Second file"), dataset.second.source.name if dataset.second else ""
    yield msg("Read as"), dataset.summary
    decisions = shareable_options(dataset)
    for option in fields(decisions):
        value = getattr(decisions, option.name)
        if value != option.default and option.name not in _IN_THE_FLOW + _NO_EFFECT_ON_NUMBERS:
            yield _DECISIONS.get(option.name, option.name), _written(value, dataset)


def _written(value: Any, dataset: Dataset) -> str:
    written = partial(_written, dataset=dataset)
    match value:
        case bool():
            return msg("Yes") if value else msg("No")
        case float():
            return f"{value:.15g}"
        case (what, tuple() as where) if not isinstance(what, tuple):
            return msg("{what} ({where})", what=written(what), where=written(where))
        case tuple():
            nested = any(isinstance(part, tuple) for part in value)
            return joined(map(written, value), "; " if nested else ", ")
        case str() if value in dataset.by_name:
            return known_as(dataset.by_name[value].name)
    return repr(value) if str(value).isspace() else str(value)


def _model(result: Result) -> Settings:
    analysis, applied = result.analysis, result.analysis.applied
    if analysis.has_answers:
        yield msg("Sample"), applied.label("sample")
        yield msg("Respondents left out"), analysis.sample.size - result.n
    yield msg("Respondents analysed"), result.n
    if applied.dropped:
        yield msg("Items at the start"), starting_count(result)
    yield msg("Items"), len(result.items)
    yield msg("Components") if applied.components else msg("Factors"), result.factors
    if analysis.has_answers:
        gaps, none = analysis.descriptives.missing.any(), msg_as("missing answers", "None")
        yield msg("Correlations"), applied.label("correlation")
        if applied.correlation == "polychoric":
            yield msg("Most categories of an ordinal item"), applied.most_categories
        yield msg("Missing answers"), applied.label("missing") if gaps else none
    yield msg("Extraction"), applied.label("method")
    if not applied.components:
        yield msg("Extraction starts"), result.extraction.starts
        yield msg("Factor scores"), applied.label("score_method")
    yield msg("Scaling"), applied.label("scaling")


def _rotation(result: Result) -> Settings:
    options, rotated = result.options, result.rotated
    yield msg("Rotation"), CHOICES["rotation"][options.rotation if rotated.turned else "none"]
    if rotated.fixed and options.rotation != "target":
        return
    if rotated.turned:
        place, count = options.rotation_solution, result.solution_count
        yield msg("Kaiser normalisation"), _written(options.normalizes, result.dataset)
        yield msg("Random starts for the rotation"), rotated.random_starts
        yield msg("Rotation solution"), msg("{place} of {count}", place=place, count=count)
    signs = msg("As arranged by hand") if options.labels else options.label("signs")
    if options.labels and not options.labels.by_hand:
        signs = msg("As before the last item was dropped")
    yield msg("Signs"), msg("From the key") if options.rotation == "target" else signs


def _others(result: Result) -> Settings:
    options = result.options
    yield msg("Scoring key"), _key_origin(options.key)
    if result.analysis.has_answers:
        yield msg("Scale scores"), options.label("scale_score")
    yield msg("Preset"), options.label("preset")
    yield msg("Salient loading"), number(options.salient, COEFFICIENT)
    yield msg("Cross-loading"), number(options.cross_loading, COEFFICIENT)
    yield msg("Low communality"), number(options.low_communality, COEFFICIENT)
    yield msg("Seed"), str(options.seed)
    if (holdout := result.analysis.sample.holdout) and holdout.kind == "random":
        yield msg("Seed of the random halves"), str(holdout.seed)


def _key_origin(key: Key | None) -> str:
    if key is None:
        return msg("Proposed by the solution")
    return msg("Adapted from a solution") if key.suggested else msg("Given by the analyst")


def notice_table(result: Result) -> Table:
    rows = [Row([Cell(notice.message)]) for notice in result.notices]
    return Table("notices", msg("Notices"), headings(msg("Notice")), rows)
