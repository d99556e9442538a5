"""A study on other data: its file read another way, a later export, or a second file."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from fa_model.base.arrays import Indices
from fa_model.base.messages import listing, msg
from fa_model.base.notices import InputError
from fa_model.base.safe_writing import PathLike
from fa_model.data.dataset import Dataset, SecondFile
from fa_model.data.import_options import ImportOptions
from fa_model.data.made_up_names import as_named
from fa_model.data.sample import Exclusion, Mark
from fa_model.data.selection import column_name
from fa_model.importing import sources
from fa_model.importing.interpret import interpret
from fa_model.importing.layout.places import Places
from fa_model.study.carrying import carried, held_value
from fa_model.study.correspondence import Correspondence, match_columns
from fa_model.study.decided_rows import with_rows_decided
from fa_model.study.filters import filters_after, with_lapsed
from fa_model.study.second_file import as_second_file, continues_second, second_beside
from fa_model.study.standing import Standing, standing_after
from fa_model.study.study import Study
from fa_model.study.update import Update

_SAME_SURVEY = 0.5  # of a study's items have to be in a file that is to join it
# These name rows or columns, which a new file has yet to be matched with.
_BY_PLACE = (
    *("where", "excluded_rows", "stray_cells", "missing_in", "response_range", "column_names"),
    *("wording", "personal", "not_personal", "summary_rows", "keep_rows"),
)


def reread(study: Study, decisions: ImportOptions, codebook: PathLike | None = None) -> Study:
    """Under other import decisions. `codebook` is a file that their wording has come from."""
    earlier = study.dataset
    if decisions.sheet != earlier.options.sheet:  # whose columns nobody has vouched for yet
        vouched = earlier.options.not_personal
        decisions = decisions.change(not_personal=sorted({*decisions.not_personal} - {*vouched}))
    later = sources.reread(earlier, decisions)
    if codebook:
        later = _having_read(later, Path(codebook).absolute())
    match = _matched_again(earlier, later)
    untested = {each.column for each in earlier.sample.exclusions if each.lapsed}
    added = (x for x in later.sample.exclusions if x.condition not in earlier.options.where)
    untested -= {each.column for each in added}  # the user has set such a filter again
    filters = [x for x in earlier.sample.exclusions if x.lapsed and x.column in untested]
    return _moved(study, match, standing_after(match), filters)


def update_data(study: Study, path: PathLike) -> Update:
    """Put a later export in the place of the study's data file, and keep everything else."""
    earlier, fresh = study.dataset, _read_alike(study, Path(path))
    both = earlier.second and Correspondence.of(earlier, fresh)
    if both and continues_second(both):
        later = _with_second(both)
    else:
        second = second_beside(both) if both else None
        later = _in_place_of(earlier, with_rows_decided(earlier, fresh), second)
    match, filters = _decided(earlier, later)
    standing = standing_after(match)
    if (match.places < 0).any():
        _require_parting_column(match)
    updated = _moved(study, match, standing, filters)
    return Update.of(_in_doubt(updated, standing) if standing.unsure else updated, match, standing)


def _in_doubt(study: Study, standing: Standing) -> Study:
    """Somebody who was explored may now be held out, as after a redraw."""
    sample = study.sample
    redraws = sample.redraws + bool(sample.holdout and sample.holdout.kind == "random")
    absent = tuple(group for group in sample.absent if group not in standing.untraced)
    return study.sampled(replace(sample, redraws=redraws, absent=absent))


def with_second_file(study: Study, path: PathLike) -> Study:
    """With that file's respondents after its own, but for those whom it has already."""
    fresh = Correspondence.of(study.dataset, _read_alike(study, Path(path)))
    fine = {step.item for step in study.options.dropped} | fresh.names.keys()
    if lacking := [item for item in study.starting_items(study.options) if item not in fine]:
        message = msg(
            "{file} lacks {items}, so nothing could be tested on its respondents. Untick what it "
            "lacks, or give its columns the study's headers.",
            file=Path(path).name,
            items=listing(lacking),
        )
        raise InputError(message, kind="update")
    match, filters = _decided(study.dataset, _with_second(fresh))
    return _moved(study, match, standing_after(match), filters)


def _moved(
    study: Study, match: Correspondence, standing: Standing, filters: list[Exclusion]
) -> Study:
    """`filters` are those that have lapsed."""
    later, options = match.later, match.later.options
    if len(again := later.rows[standing.returned & standing.having(Mark.EXCLUDED)]):
        options = options.change(excluded_rows=[*options.excluded_rows, *again])
        later = sources.reread(later, options)
    match = replace(match, later=_having_read(later, *study.dataset.files))
    return carried(study, replace(match, later=with_lapsed(match, filters)), standing)


def could_update(study: Study, dataset: Dataset) -> bool:
    """Whether `dataset` has enough of the study's items to be another export of its survey."""
    earlier = study.dataset
    if (dataset.matrix is None) != (earlier.matrix is None):
        return False
    items = {item for each in study.analyses for item in study.starting_items(each.options)}
    items = items or set(earlier.by_name)
    return len(items & match_columns(earlier, dataset).keys()) > _SAME_SURVEY * len(items)


def _require_parting_column(match: Correspondence) -> None:
    holdout = match.earlier.sample.holdout
    if holdout and holdout.kind == "column" and held_value(holdout, match) is None:
        message = msg(
            "Those with “{value}” in {column} are held out, but the later export lacks that "
            "column or codes it in a way that cannot be followed, so its newcomers have no place.",
            value=holdout.value,
            column=as_named(match.earlier, holdout.column),
        )
        raise InputError(message, kind="update")


def _read_alike(study: Study, path: Path) -> Dataset:
    """Laid out as the study's own file if it can be, and otherwise as Latens finds it."""
    options = study.dataset.options.change(**dict.fromkeys((*_BY_PLACE, "n")))
    unlaid = options.change(**dict.fromkeys(sources.LAYOUT_DECISIONS))
    if options != unlaid:
        with suppress(InputError):
            if could_update(study, fresh := sources.read_as(path, options)):
                return fresh
    if could_update(study, fresh := sources.read_as(path, unlaid)):
        return fresh
    message = msg(
        "{file} lacks most of the study's items, so it is not from the same survey. "
        "Columns are matched by their headers.",
        file=path.name,
    )
    raise InputError(message, kind="update")


def _in_place_of(earlier: Dataset, fresh: Dataset, second: SecondFile | None) -> Dataset:
    """Columns keep their names wherever they stand now, and no new one takes an old name."""
    kept = {fresh.by_name[new].number: old for old, new in match_columns(earlier, fresh).items()}
    taken = earlier.by_name.keys() | fresh.by_name.keys()
    unused = (
        name
        for k in range(len(fresh.columns), 2 * len(taken) + 2)
        if (name := f"V{k}") not in taken
    )
    for column in fresh.columns:
        if column.number not in kept and column.name in earlier.by_name:
            kept[column.number] = next(unused)
    differing = [
        (c.number, kept[c.number]) for c in fresh.columns if kept.get(c.number, c.name) != c.name
    ]
    return _interpreted(fresh, fresh.options.change(column_names=differing), second)


def _with_second(match: Correspondence) -> Dataset:
    options = match.earlier.options.change(where=None, excluded_rows=None, stray_cells=None)
    return _interpreted(match.earlier, options, as_second_file(match))


def _interpreted(dataset: Dataset, options: ImportOptions, second: SecondFile | None) -> Dataset:
    if options == dataset.options and second is dataset.second:
        return dataset
    assert dataset.sheet
    places = Places.of(dataset) if dataset.matrix is None else None
    return replace(interpret(dataset.sheet, options, places, second), source=dataset.source)


def _decided(earlier: Dataset, later: Dataset) -> tuple[Correspondence, list[Exclusion]]:
    """`later` under the decisions that name rows and columns, and the filters that have lapsed."""
    same = {name: name for name in earlier.by_name if name in later.by_name}
    before, options = earlier.options, later.options.change(**_of_columns(earlier, same))
    match = Correspondence.of(earlier, _interpreted(later, options, later.second), same)
    where, by_rows = filters_after(match)
    excluded = [row for each in by_rows for row in earlier.rows[each.failing].tolist()]
    now = match.rows
    options = options.change(
        where=where,
        excluded_rows=[now[row] for row in excluded if row in now],
        stray_cells=[(now[row], name) for row, name in before.stray_cells if row in now],
    )
    decided = replace(match, later=_interpreted(match.later, options, later.second))
    return decided, [each for each in by_rows if each.lapsed]


def _of_columns(earlier: Dataset, staying: Collection[str]) -> dict[str, Any]:
    """The decisions about these columns, by name: a number or a V7 may be another's next time."""
    before = earlier.options

    def named(keys: Iterable[str]) -> list[str]:
        return [name for key in keys if (name := column_name(earlier, key)) in staying]

    worded = [(column_name(earlier, key), text) for key, text in before.wording]
    return {
        "missing_in": [(code, x) for code, keys in before.missing_in if (x := named(keys))],
        "response_range": [
            (*ends, x) for *ends, keys in before.response_range if (x := named(keys))
        ],
        "wording": [
            pair for pair in worded if pair[0] in staying or pair[0] not in earlier.by_name
        ],
        "personal": named(before.personal),
        "not_personal": named(before.not_personal),
    }


def _matched_again(earlier: Dataset, later: Dataset) -> Correspondence:
    if not _same_grid(earlier, later):
        return Correspondence.of(earlier, later)
    by_number = {column.number: column.name for column in later.columns}
    # A header may read differently, but nothing has moved.
    names = {c.name: by_number[c.number] for c in earlier.columns if c.number in by_number}
    if later.sheet is earlier.sheet:
        return Correspondence(earlier, later, names, _find(earlier.rows, later.rows))
    return Correspondence.of(earlier, later, names)


def _same_grid(earlier: Dataset, later: Dataset) -> bool:
    shapes = {
        (d.sheet and (d.sheet.name, d.sheet.width), d.arrangement.transposed, d.matrix is None)
        for d in (earlier, later)
    }
    return len(shapes) == 1


def _find(known: Indices, rows: Indices) -> Indices:
    """In a frequency table, the k-th respondent of a row is its k-th one still."""
    before, after = (
        pd.MultiIndex.from_arrays([each, pd.Series(each).groupby(each).cumcount()])
        for each in (known, rows)
    )
    return before.get_indexer(after)


def _having_read(dataset: Dataset, *files: Path) -> Dataset:
    new = [file for file in dict.fromkeys(files) if file not in dataset.files]
    return replace(dataset, also_read=(*dataset.also_read, *new))
