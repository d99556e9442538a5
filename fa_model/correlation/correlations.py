"""The value that the correlation stage hands on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from fa_model.arrays import Array, Mask
from fa_model.notices import Notice


@dataclass(frozen=True, eq=False, kw_only=True)
class Correlations:
    values: Array
    items: tuple[str, ...]
    n: int
    pair_n: tuple[int, int]
    kind: str = "pearson"
    missing: str = "listwise"
    used: Mask | None = None
    means: Array | None = None
    deviations: Array | None = None
    untestable: str = ""
    notices: tuple[Notice, ...] = ()

    @property
    def matrix(self) -> pd.DataFrame:
        return pd.DataFrame(self.values, index=list(self.items), columns=list(self.items))

    @cached_property
    def eigenvalues(self) -> Array:
        return np.linalg.eigvalsh(self.values)[::-1]

    @cached_property
    def log_determinant(self) -> float:
        return float(np.linalg.slogdet(self.values)[1])


def from_matrix(matrix: Array, items: Sequence[str], n: int) -> Correlations:
    deviations = np.sqrt(np.diag(matrix))
    return Correlations(
        values=matrix / np.outer(deviations, deviations),
        items=tuple(items),
        n=n,
        pair_n=(n, n),
        deviations=None if np.allclose(deviations, 1) else deviations,
    )
