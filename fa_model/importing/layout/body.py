"""Which rows below the headers are respondents, and which are summaries, notes or repeats."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import islice, takewhile
from typing import NamedTuple

import numpy as np

from fa_model.base.arrays import Indices, Mask, stretches
from fa_model.base.messages import msg
from fa_model.base.notices import InputError
from fa_model.data.sheet import Cells, Sheet
from fa_model.importing.knowledge import vocabulary
from fa_model.importing.knowledge.facts import fold, header_is, says
from fa_model.importing.knowledge.ruling import Rule
from fa_model.importing.knowledge.thresholds import (
    FEWEST_GIVERS,
    FEWEST_ITEMS,
    GAP,
    GLANCE,
    HANDFUL,
    LARGE_MAJORITY,
    MINORITY,
    MOST_APPENDIX_ROWS,
    NEARLY_ALL,
)
from fa_model.importing.layout.doubt import could_be_people, trial_runs
from fa_model.importing.layout.row_labels import row_labels
from fa_model.importing.layout.unlike import at_end, foreign_cells, unheard_of

_COLUMNS = 30  # in which a row is compared with the people
_ENDS: dict[str, np.ufunc] = {"min": np.fmin, "max": np.fmax}
_REMARK = re.compile(r"\D.* .*|[^\d@]+|.* [^\W\d]{4}.*", re.DOTALL)
_LINE = "-–—_=─`"


@dataclass(frozen=True)
class _Body:
    sheet: Sheet
    headers: tuple[int, ...]
    rows: Indices  # those that no rule has taken out yet
    taken: list[int]


class FoundRows(NamedTuple):
    """They count from 0."""

    people: Indices
    skipped: Indices  # the others that are not empty
    doubtful: Indices  # among the people, until the user says otherwise
    reasons: list[str]


def respondent_rows(sheet: Sheet, headers: tuple[int, ...]) -> FoundRows:
    # A statistics file holds no notes, and an empty case among the others is a case all the same.
    rows = np.flatnonzero((sheet.filled > _dashes(sheet)) | bool(sheet.variables))
    body, verdicts = _Body(sheet, headers, rows[rows > max(headers, default=-1)], []), {}
    for rule in () if sheet.variables else _RULES:
        if len(body.rows) and (ruling := rule(body)):
            rest = body.rows[~np.isin(body.rows, ruling.value)]
            body = replace(body, rows=rest, taken=[*body.taken, *ruling.value])
            verdicts[ruling.rule] = ruling.value
    if not len(people := body.rows):
        return FoundRows(people, people, people, [])
    if unused := _never_filled_in(body):
        people = people[: -unused.value]
    guesses = [rows for rule, rows in verdicts.items() if rule != _repeated_headers.__name__]
    doubts = [
        *filter(None, (could_be_people(sheet, headers, people, guesses), trial_runs(sheet, people)))
    ]
    doubtful = np.array(sorted(row for doubt in doubts for row in doubt.value), int)
    return FoundRows(
        np.union1d(people, doubtful) if doubts else people,
        np.setdiff1d(np.array(body.taken, int), doubtful),
        doubtful,
        [*verdicts, *(ruling.rule for ruling in (unused, *doubts) if ruling)],
    )


def _dashes(sheet: Sheet) -> Indices:
    """In each row. One that holds nothing else is a ruled line."""
    dashes = np.zeros(sheet.height, int)
    for cells in sheet.columns:
        if any(lines := [word[0] in _LINE and not word.strip(_LINE) for word in cells.words]):
            dashes += cells.among(lines)
    return dashes


@Rule(msg("Rows that are labelled as means, totals or the like are no respondents."))
def _labelled_summaries(body: _Body) -> list[int]:
    """“Max” may be a name and “Average” an answer. Then their numbers or place must show it."""
    labels, odd = row_labels(body.sheet, body.headers, body.rows)
    sure, doubtful = (
        {row for row, label in labels.items() if says(label, kind)}
        for kind in ("summary", "doubtful_summary")
    )
    found = (sure & odd) | _statistics(body, {row: labels[row] for row in sure | doubtful})
    recurring = {word for word, count in Counter(labels.values()).items() if count > 1}
    answers = {word for word in recurring if len(word) <= 2 or vocabulary.is_answer(word)}
    likely = sorted(row for row in sure | doubtful if row in odd or labels[row] not in answers)
    for row in (*likely, *reversed(likely)):  # a table of them, in which one may have been missed
        if found.intersection(range(row - GAP, row + GAP + 1)):
            found.add(row)
    last = list(takewhile(odd.intersection(likely).__contains__, body.rows[::-1]))
    apart = len(last) > 1 or body.rows[-1] - 1 not in body.rows
    return sorted(found.union(map(int, last if apart else ())))


def _statistics(body: _Body, labels: dict[int, str]) -> set[int]:
    """The rows whose numbers are like nobody's, or are the extremes that they are called."""
    rows = np.array([*labels], int)
    if not (len(rows) and len(people := body.rows[~np.isin(body.rows, rows)])):
        return set()
    columns, words = body.sheet.columns[:_COLUMNS], np.array([*map(fold, labels.values())])
    votes = unheard_of(columns, people, rows)
    found = (votes > 0).sum(0) > LARGE_MAJORITY * np.count_nonzero(votes, axis=0)
    for word, end in _ENDS.items():
        found |= (words == word) & at_end(end, columns, people, rows)
    return {*rows[found].tolist()}


@Rule(msg("The last rows hold no answers, but means, counts or a legend."))
def _appendix(body: _Body) -> list[int]:
    """Most of their cells are foreign to their columns. After a gap, one may be enough."""
    rows, sheet = body.rows, body.sheet
    after_gap = np.diff(rows, prepend=rows[0]) > 1
    after_gap[: max(len(rows) - MOST_APPENDIX_ROWS, len(rows) // 2)] = False
    apart = np.maximum.accumulate(after_gap)
    start = max(len(rows) - max(apart.sum(), HANDFUL), HANDFUL)
    if start >= len(rows):
        return []
    above, last, apart = rows[:start], rows[start:], apart[start:]
    columns = {*sheet.columns[:HANDFUL], *sheet.columns[:: 2 * sheet.width // _COLUMNS + 1]}
    given = np.sum([cells.filled[last] for cells in columns], axis=0)
    foreign, unusual = np.sum(
        [foreign_cells(cells, above, last, apart) for cells in columns], axis=0
    )
    alone = (2 * foreign >= given) & (foreign >= np.where(apart, 1, FEWEST_ITEMS))
    if alone.any():
        ends = [at_end(end, [*columns], above, last) for end in _ENDS.values()]
        alone |= np.maximum.accumulate(alone) & np.any(ends, axis=0)
    # Small counts look like answers, so a table of them is judged as a whole.
    stretch = np.cumsum(after_gap[start:])
    table = np.bincount(stretch, unusual > 0) >= FEWEST_ITEMS
    table &= np.bincount(stretch, 2 * unusual - given) >= 0
    return last[alone | (apart & table[stretch])].tolist()


@Rule(msg("The last row holds nothing but the sum of a column."))
def _lone_sum(body: _Body) -> list[int]:
    above, last = body.rows[:-1], int(body.rows[-1])
    if body.sheet.filled[last] != 1:
        return []
    numbers = next(cells.numbers for cells in body.sheet.columns if cells.filled[last])
    return [last] if len(above) < numbers[last] == np.nansum(numbers[above]) else []


@Rule(msg("Below a summary, stretches of much narrower rows are workings."))
def _workings(body: _Body) -> list[int]:
    filled, first = body.sheet.filled, min(body.taken, default=body.sheet.height)
    above, below = np.split(body.rows, [np.searchsorted(body.rows, first)])
    if not (len(above) and len(below)):
        return []
    narrow = (x for x in stretches(below) if 2 * np.median(filled[x]) <= np.median(filled[above]))
    return [row for rows in narrow for row in rows.tolist()]


@Rule(msg("The headers recur further down, as in files that were joined end to end."))
def _repeated_headers(body: _Body) -> list[int]:
    repeats = np.zeros(body.sheet.height, bool)
    for header in body.headers:
        named = [cells for cells in body.sheet.columns if cells.codes[header] >= 0]
        if len(named) > 1:
            _refuse_moved_headers(body, header, named)
            spread = named[:: len(named) // HANDFUL + 1]
            repeats |= np.all([cells.codes == cells.codes[header] for cells in spread], axis=0)
    return body.rows[repeats[body.rows]].tolist()


def _refuse_moved_headers(body: _Body, header: int, named: list[Cells]) -> None:
    names = {cells[header] for cells in named}
    brief = [cells for cells in named if len(cells.words) <= GLANCE]
    if not (mixed := [cells for cells in brief if len(names.intersection(cells.words)) > 1]):
        return

    def naming(cells: Cells) -> Mask:
        return cells.among(word in names for word in cells.words)

    moved = np.any([naming(cells) & (cells.codes != cells.codes[header]) for cells in mixed], 0)
    heading = np.sum([naming(cells) for cells in brief], 0) > LARGE_MAJORITY * len(brief)
    rows = body.rows[heading[body.rows]]
    if len(rows) <= MINORITY * len(body.rows) and moved[rows].any():  # or the names are answers
        message = msg(
            "Row {row:,} repeats the headers in another order, so the answers below it would go "
            "to the wrong items. Put the columns in the same order throughout.",
            row=rows[moved[rows]][0] + 1,
        )
        raise InputError(message, kind="layout")


@Rule(msg("A row that holds one remark and nothing else is a note."))
def _notes(body: _Body) -> list[int]:
    """A lone id, address or date is somebody who gave up, unless the others' ids are numbers."""
    filled, ids = body.sheet.filled, body.sheet.columns[0]
    if not (filled[body.rows] == 1).any() or np.median(filled[body.rows]) < FEWEST_ITEMS:
        return []
    labels, odd = row_labels(body.sheet, body.headers, body.rows)
    numbered = 2 * np.isnan(ids.numbers[body.rows]).sum() < len(body.rows)

    def is_remark(row: int) -> bool:
        remark = _REMARK.fullmatch(labels[row]) and not says(labels[row], "respondent")
        return filled[row] == 1 and bool(remark or (numbered and ids.filled[row]))

    return sorted(filter(is_remark, odd))


@Rule(msg("A row with a label in place of an id, and unlike the others, is no respondent."))
def _labels_among_ids(body: _Body) -> list[int]:
    """A label alone is not enough, since “lost” may be all that is known of somebody's id."""
    used = (cells for cells in body.sheet.columns if cells.filled[body.rows].any())
    ids = next(used)
    ends = {*range(len(ids.words))[:GLANCE], *range(len(ids.words))[-GLANCE:]}
    codes = [k for k in ends if " " in ids.words[k] or not ids.words[k][-1].isdigit()]
    labelled = np.isin(ids.codes[body.rows], codes)
    labels, people = body.rows[labelled], body.rows[~labelled]
    if not 0 < len(labels) <= min(MINORITY * len(people), GLANCE) or not _are_ids(
        ids, people, body
    ):
        return []
    votes = unheard_of(list(islice(used, _COLUMNS)), people, labels)
    found = []
    for row, own in zip(labels.tolist(), votes.T, strict=True):
        words = fold(label := str(ids[row])).split()
        evident = own.sum() > 0 or row < people[0] or any(says(w, "summary") for w in words)
        if evident and any(map(str.isalpha, words)) and not vocabulary.is_stock(label):
            found.append(row)
    return found


@Rule(msg("The last rows hold next to nothing, like forms that were never filled in."))
def _never_filled_in(body: _Body) -> int:
    """Each has an id, and formulas with one result. Among the others too, they would be people."""
    filled = body.sheet.filled[body.rows]
    bare = filled <= max(filled[-1], 1)
    rows = body.rows[bare]
    if 2 * max(filled[-1], 1) >= filled.max() or (bare[1:] < bare[:-1]).any():
        return 0
    ids, second, *others = body.sheet.columns
    numbered = not ids.filled[rows].any() or _are_ids(ids, body.rows[~bare], body)
    if not numbered or second.filled[rows].any():  # they began to answer
        return 0
    rest = [cells.take(rows) for cells in others if cells.filled[rows].any()]
    alike = all(cells.filled.all() and not cells.levels().any() for cells in rest)
    return len(rows) if alike and (len(rows) >= FEWEST_GIVERS or not rest) else 0


def _are_ids(ids: Cells, people: Indices, body: _Body) -> bool:
    """They are called so, or are codes or rising numbers that hardly repeat."""
    if any(header_is("roles", "id", str(ids[row]), "", False) for row in body.headers):
        return True
    rising = np.mean(np.diff(ids.numbers[people]) < 0) < 1 - NEARLY_ALL
    return bool(rising and ids.take(people).levels().max() >= LARGE_MAJORITY * len(people))


_RULES = (
    _labelled_summaries,
    _appendix,
    _lone_sum,
    _workings,
    _repeated_headers,
    _notes,
    _labels_among_ids,
)
