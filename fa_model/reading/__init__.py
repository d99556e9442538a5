"""Bytes → a Table of raw cells. What the cells mean is left to `fa_model.survey`."""

from fa_model.reading.formats import SUFFIXES, read_pasted, read_table
from fa_model.reading.table import Cells, Table, Variable

__all__ = ["SUFFIXES", "Cells", "Table", "Variable", "read_pasted", "read_table"]
