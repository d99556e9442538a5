"""A table with a row for each answer → a sheet with a row for each respondent."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fa_model.base.arrays import Indices
from fa_model.base.messages import msg
from fa_model.base.notices import InputError
from fa_model.data.import_options import ImportOptions
from fa_model.data.limits import check_cells
from fa_model.data.sheet import Cells, LongFormat, Variable, written
from fa_model.importing.knowledge.thresholds import (
    NEARLY_ALL,
)
from fa_model.importing.layout.doubt import trial_runs
from fa_model.importing.layout.long_format import (
    LongColumn,
    Triple,
    is_packed,
    questionnaire_of,
    recognised,
    rivals,
    share_unique,
)
from fa_model.importing.layout.places import Places
from fa_model.importing.layout.row_keys import joint, turns


def reshaped(places: Places, options: ImportOptions) -> Places:
    """`places` as they are, unless the table has a row for each answer."""
    if options.long_format is False:
        return places
    fields = [LongColumn(heading, k, places) for k, heading in enumerate(places.headings, 1)]
    found = recognised(fields, options)
    if not found:
        if options.long_format:
            message = msg("The columns of the respondent, the item and the answer were not found.")
            raise InputError(message, kind="layout", hint=msg("Name them with --long-columns."))
        return places
    wide, line_of = _wide(found.value, fields)
    columns, variables = zip(*wide, strict=True)
    others = [] if options.long_columns else rivals(found.value, fields)
    chosen, names, doubts = (
        tuple(field.heading.name for field in each) for each in (found.value, fields, others)
    )
    long = LongFormat(chosen, names, len(places.rows), doubts, places.sheet)
    sheet = replace(places.sheet, columns=columns, variables=variables, long=long).renumbered()
    rows = np.arange(1, sheet.height)
    doubtful = line_of[(line_of >= 0) & np.isin(places.rows, places.doubtful)] + 1
    trials = trial_runs(sheet, rows)  # each has had too many rows to pass for one
    reasons = tuple(ruling.rule for ruling in (found, trials) if ruling)
    doubtful = np.union1d(doubtful, np.array(trials.value if trials else [], int))
    return Places(sheet, sheet, False, (0,), rows, np.arange(0), reasons, doubtful)


@dataclass(frozen=True)
class _Entries:
    """One for each answer."""

    rows: Indices  # in the long table
    items: Indices  # places in `names`
    names: list[str]
    answers: Cells


def _wide(
    triple: Triple, fields: Sequence[LongColumn]
) -> tuple[list[tuple[Cells, Variable]], Indices]:
    """The respondent, whatever else is the same in all their rows, and then the items.

    And the line on which each row of the long table ends up, or −1.
    """
    person, item, answer = triple
    others = [field for field in fields if field not in triple and field.count > 1]
    entries = _unpacked(triple, fields) if is_packed(answer) else _entries(triple, fields)
    if not len(entries.rows):
        raise InputError(msg("No row has a respondent, an item and an answer."), kind="layout")
    keys = [person.levels[entries.rows]]
    if turns(*keys, entries.items).any():
        keys += [field.levels[entries.rows] for field in others if field.called("occasion")]
    # An item that was answered again begins another row, and so raises a question.
    lines = joint(*keys, turns(*keys, entries.items))
    check_cells(height := int(lines.max()) + 1, len(entries.names))
    line_of = np.full(len(person.levels), -1)
    line_of[entries.rows] = lines
    columns = []
    for field in (person, *(other for other in others if other.follows(line_of))):
        given = np.flatnonzero((line_of >= 0) & (field.levels >= 0))
        cells = _spread(field.heading.name, field.cells, given, line_of[given], height)
        columns.append((cells, replace(field.variable, label=field.heading.wording)))
    texts = [f for f in others if f.called("wording") and f.follows(item.levels)]
    for place, own in _in_order(entries):
        label = written(texts[0].cells[entries.rows[own[0]]]) if texts else ""
        cells = _spread(entries.names[place], entries.answers, own, lines[own], height)
        columns.append((cells, replace(answer.variable, label=label)))
    return columns, line_of


def _entries(triple: Triple, fields: Sequence[LongColumn]) -> _Entries:
    """Items that are only numbered, or recur in several questionnaires, get the name of theirs."""
    person, item, answer = triple
    given = (person.levels >= 0) & (item.levels >= 0) & (answer.levels >= 0)
    recurring = share_unique(person, item, among=given) < NEARLY_ALL
    ambiguous = recurring or not item.cells.words
    scales = [f for f in fields if ambiguous and f.called("questionnaire") and f not in triple][:1]
    if recurring and not scales:
        others = [field for field in fields if field is not answer]
        scales = list(filter(None, [questionnaire_of(person, item, others)]))
    rows = np.flatnonzero(given)
    items = joint(*(field.levels[rows] for field in (*(scales if recurring else ()), item)))

    def name(row: int) -> str:
        own = item.cells[row]
        stem = "" if isinstance(own, str) else item.heading.name
        stem = written(scales[0].cells[row]) if scales else stem
        return f"{stem}_{written(own)}" if stem else written(own)

    names = [name(row) for row in rows[np.unique(items, return_index=True)[1]]]
    return _Entries(rows, items, names, answer.cells.take(rows))


def _unpacked(triple: Triple, fields: Sequence[LongColumn]) -> _Entries:
    """jsPsych writes a page's answers into one cell, as {"Q0": 2, "Q1": 4}."""
    person, _, answer = triple
    pages: dict[int, dict[str, object]] = {}
    for code, word in enumerate(answer.cells.words):
        with suppress(ValueError, RecursionError):
            pages[code] = json.loads(word) if word.startswith("{") else {}
    codes = np.where(person.levels >= 0, answer.cells.codes, -1).tolist()
    found = [(row, *pair) for row, code in enumerate(codes) for pair in pages.get(code, {}).items()]
    rows = np.array([row for row, _, _ in found], int)
    keys = pd.Series([key for _, key, _ in found], dtype=object)
    # Each page numbers its questions from Q0, unless they were given names.
    unnamed = keys.str.fullmatch(r"Q\d+").to_numpy(bool)
    page = [f"P{k + 1}" for k in turns(person.levels[rows], pd.factorize(keys)[0])]
    if naming := _shuffled_by(person, np.unique(rows[unnamed]), fields):
        page = list(map(written, naming.cells.at(rows)))
    items, names = pd.factorize(np.where(unnamed, np.array(page, object) + "_", "") + keys)
    return _Entries(rows, items, list(names), Cells.of([value for _, _, value in found]))


def _shuffled_by(
    person: LongColumn, pages: Indices, fields: Sequence[LongColumn]
) -> LongColumn | None:
    """The column that names the pages in these rows, if people got them in different orders."""
    people = person.levels[pages]
    position = turns(people)
    for field in (f for f in fields if f.cells.words or f.called("item")):
        own = field.levels[pages]
        few = 0 < len(pd.unique(own)) <= 2 * (position.max(initial=0) + 1)
        moved = len(pd.unique(joint(own, position))) > len(pd.unique(own))
        if few and moved and np.mean(turns(people, own) == 0) >= NEARLY_ALL:
            return field
    return None


def _in_order(entries: _Entries) -> list[tuple[int, Indices]]:
    """Each item's place and entries. Items may have been shuffled, so numbered ones are sorted."""
    series = pd.factorize(pd.Index([re.sub(r"\d+", "", name) for name in entries.names]))[0]
    numbers = [list(map(float, re.findall(r"\d+", name))) for name in entries.names]
    by_item = np.argsort(entries.items, kind="stable")
    own = np.split(by_item, np.cumsum(np.bincount(entries.items))[:-1])
    return sorted(enumerate(own), key=lambda pair: (series[pair[0]], numbers[pair[0]]))


def _spread(header: str, cells: Cells, rows: Indices, lines: Indices, height: int) -> Cells:
    """A column with the cells of `rows` on these `lines`, below its header."""
    numbers, codes = np.full(height, np.nan), np.full(height, -1)
    numbers[lines], codes[lines] = cells.numbers[rows], cells.codes[rows]
    return Cells.of([header]).followed_by(Cells(numbers, codes, cells.words).take(slice(None)))
