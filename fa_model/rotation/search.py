"""Find the distinct minima of a criterion."""

from dataclasses import dataclass

import numpy as np

from fa_model import parallel
from fa_model.arrays import Array
from fa_model.rotation.classic import r_varimax
from fa_model.rotation.criteria import Criterion
from fa_model.rotation.optimiser import minimise


@dataclass(frozen=True, eq=False)
class Minimum:
    transformation: Array
    value: float | None = None
    converged: bool = True
    share: float = 1.0


def search(
    loadings: Array, criterion: Criterion, *, oblique: bool, starts: int, seed: int
) -> list[Minimum]:
    """The distinct minima from the varimax solution and `starts` random ones, best first."""
    q = loadings.shape[1]
    random = np.linalg.qr(parallel.generator(seed, "rotation").standard_normal((starts, q, q)))[0]
    first = np.concatenate([r_varimax(loadings)[None], random])
    turns, values, converged = minimise(loadings, criterion, first, oblique=oblique)
    order = np.argsort(values, kind="stable")
    order = order[converged[order]] if converged.any() else order[:1]
    groups = np.split(order, np.flatnonzero(np.diff(values[order]) > 1e-8) + 1)
    return [
        Minimum(turns[at[0]], float(values[at[0]]), bool(converged[at[0]]), len(at) / len(first))
        for at in groups
    ]
