"""A study's data as the analysis sees it: named columns of numbers, and what is known of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

from fa_model.arrays import Array, Indices, Mask
from fa_model.notices import Notice

Role = Literal["item", "id", "personal", "metadata", "demographic", "derived", "other"]


@dataclass(frozen=True)
class ResponseScale:
    """The answers that could be given, which may be more than those that were."""

    low: float
    high: float
    labels: tuple[tuple[float, str], ...] = ()


@dataclass(frozen=True, eq=False)
class Column:
    name: str  # unique, and short enough for a plot label
    number: int  # its 1-based place in the file
    wording: str = ""
    role: Role = "other"
    values: Array | None = None  # NaN where missing; None unless the column can be analysed
    text: pd.Categorical | None = None  # the cells as written, where they are not plain numbers
    scale: ResponseScale | None = None  # None for a continuous measure


@dataclass(frozen=True)
class Block:
    """Items that share a response scale."""

    title: str
    items: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Dataset:
    columns: tuple[Column, ...]
    rows: Indices  # each respondent's 1-based row in the file; empty for a matrix
    kept: Mask  # False for previews and for respondents who are filtered out
    blocks: tuple[Block, ...]  # the proposal first
    summary: str = ""
    notices: tuple[Notice, ...] = ()
    questions: tuple[Notice, ...] = ()  # each bars any result that uses its items; all, if none
    matrix: Array | None = None  # correlations or covariances, where the file held no answers
    matrix_n: int | None = None
    source: Path | None = None

    @cached_property
    def by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def answers(self, items: Sequence[str]) -> Array:
        """Respondents × items, with a row for every row of the file."""
        return np.array([self.by_name[item].values for item in items], dtype=float).T
