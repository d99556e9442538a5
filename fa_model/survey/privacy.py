"""Takes personal details out of a data set before it is saved or shared."""

from dataclasses import replace

import numpy as np

from fa_model.arrays import Mask
from fa_model.reading import Cells, Table, Variable
from fa_model.survey import layout
from fa_model.survey.dataset import Dataset
from fa_model.survey.import_options import ImportOptions
from fa_model.survey.respondents import parse_condition, passing


def without_personal(dataset: Dataset) -> Dataset:
    """The same items, respondents and numbers, with every personal column left blank."""
    personal = [column for column in dataset.columns if column.role == "personal"]
    if not personal:
        return dataset
    columns = tuple(
        replace(column, values=None, text=None, scale=None) if column in personal else column
        for column in dataset.columns
    )
    options = _unfiltered(dataset).change(personal=[column.name for column in personal])
    table = dataset.table and _blanked(dataset, dataset.table, {c.number - 1 for c in personal})
    return replace(dataset, columns=columns, options=options, table=table)


def _unfiltered(dataset: Dataset) -> ImportOptions:
    """A filter on a personal column may quote it, so it becomes the rows that it left out."""
    options = dataset.options
    where, excluded = [], list(options.excluded_rows)
    for condition in options.where:
        if parse_condition(condition, dataset.columns)[0].role == "personal":
            failing = ~passing(condition, dataset.columns, len(dataset.rows))
            excluded += dataset.rows[failing].tolist()
        else:
            where.append(condition)
    return options.change(where=where, excluded_rows=excluded)


def _blanked(dataset: Dataset, table: Table, personal: set[int]) -> Table:
    headers = np.array(dataset.arrangement.header_rows, int) - 1
    if dataset.arrangement.transposed:
        hidden = np.zeros(table.height, bool)
        hidden[layout.item_rows(table)[sorted(personal)]] = True
        columns = [c if i in headers else _blank(c, hidden) for i, c in enumerate(table.columns)]
        return replace(table, columns=tuple(columns))
    hidden = np.ones(table.height, bool)
    hidden[headers] = False
    columns = [_blank(c, hidden) if i in personal else c for i, c in enumerate(table.columns)]
    variables = [Variable(v.label) if i in personal else v for i, v in enumerate(table.variables)]
    return replace(table, columns=tuple(columns), variables=tuple(variables))


def _blank(cells: Cells, hidden: Mask) -> Cells:
    numbers, codes = np.where(hidden, np.nan, cells.numbers), np.where(hidden, -1, cells.codes)
    return Cells(numbers, codes, cells.words).take(slice(None))
