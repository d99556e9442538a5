"""A DataFrame from a script, whose values are taken as they are."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from fa_model.notices import InputError
from fa_model.phrases import counted, listing
from fa_model.reading import Cells, Table
from fa_model.reading.collector import Collector
from fa_model.survey import ratings
from fa_model.survey.dataset import Block, Column, Dataset, ResponseScale
from fa_model.survey.draft import Draft
from fa_model.survey.grouping import by_scale
from fa_model.survey.headings import Heading
from fa_model.survey.import_options import ImportOptions
from fa_model.survey.knowledge import Platform
from fa_model.survey.matrix import read_matrix
from fa_model.survey.roles import assign_roles


def from_frame(frame: pd.DataFrame, *, n: int | None = None) -> Dataset:
    """Its numeric columns are the items. A matrix of correlations or covariances needs `n`."""
    names = [str(name) for name in frame.columns]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"More than one column is called {listing(repeated)}.", items=repeated)
    if frame.empty:
        raise InputError("The data is empty.")
    options = ImportOptions(n=n)
    drafts = [
        _draft(number, name, frame.iloc[:, number - 1]) for number, name in enumerate(names, 1)
    ]
    items = [draft for draft in drafts if draft.values is not None]
    if matrix := _as_matrix(items, options):
        return matrix
    assign_roles([draft for draft in drafts if draft.values is None], (), Platform(), options)
    _give_scales(items)
    size = counted(len(items), "item")
    return Dataset(
        tuple(draft.finish() for draft in drafts),
        rows=np.arange(1, len(frame) + 1),
        kept=np.ones(len(frame), bool),
        blocks=(Block(size, tuple(draft.name for draft in items)),) if items else (),
        summary=f"{counted(len(frame), 'respondent')} · {size}",
        index=frame.index,
    )


def _draft(number: int, name: str, series: pd.Series) -> Draft:
    heading = Heading(name, name)
    if series.dtype.kind in "biuf":
        values = series.to_numpy(float, copy=True, na_value=np.nan)
        cells = Cells(values, np.broadcast_to(np.int8(-1), len(values)))
        return Draft(number, heading, cells, role="item", values=values)
    collector = Collector()
    collector.add_columns([series.to_numpy(object, na_value=None)], len(series))
    return Draft(number, heading, collector.finish()[0])


def _as_matrix(items: list[Draft], options: ImportOptions) -> Dataset | None:
    if len(items) < 3 or len(items) != len(items[0].cells):
        return None
    found = read_matrix(Table(tuple(draft.cells for draft in items)), options)
    if found is None or len(found.columns) != len(items):
        return found
    columns = tuple(Column(d.name, d.number, role="item", header=d.name) for d in items)
    block = Block(found.blocks[0].title, tuple(draft.name for draft in items))
    return replace(found, columns=columns, blocks=(block,), table=None)


def _give_scales(items: list[Draft]) -> None:
    whole = [
        rating
        for rating in ratings.find(items).values()
        if all(v.is_integer() and ratings.LOWEST <= v <= ratings.HIGHEST for v in rating.tally)
    ]
    for members in by_scale(whole):
        points = {value for rating in members for value in rating.tally}
        for rating in members:
            rating.draft.scale = ResponseScale(min(points), max(points))
