"""Horn's parallel analysis."""

from dataclasses import dataclass

import numpy as np

from fa_model.arrays import Array, Indices
from fa_model.correlation import Correlations
from fa_model.parallel import generator, map_parallel


@dataclass(frozen=True, eq=False)
class ParallelAnalysis:
    factors: int
    eigenvalues: Array
    thresholds: Array
    reduced: bool
    simulations: int
    close: bool


def parallel_analysis(
    correlations: Correlations, answers: Array | None, *, simulations: int, seed: int, reduced: bool
) -> ParallelAnalysis:
    observed = _eigenvalues(correlations.values, reduced)
    p = len(observed)
    limits = thresholds(correlations.n, p, simulations=simulations, seed=seed, reduced=reduced)
    factors = int(count_factors(observed, limits))
    close = any(count_factors(observed + shift, limits) != factors for shift in (-0.02, 0.02))
    return ParallelAnalysis(factors, observed, limits, reduced, simulations, close)


def thresholds(n: int, p: int, *, simulations: int, seed: int, reduced: bool) -> Array:
    def simulate(first: int) -> Array:
        rng = generator(seed, "parallel analysis", first)
        size = min(50, simulations - first)
        roots = np.tril(rng.standard_normal((size, p, p)), -1)
        roots[:, range(p), range(p)] = np.sqrt(rng.chisquare(n - 1 - np.arange(p), (size, p)))
        roots /= np.linalg.norm(roots, axis=2, keepdims=True)
        return _eigenvalues(roots @ roots.mT, reduced)

    batches = map_parallel(simulate, range(0, simulations, 50), "Parallel analysis")
    return np.quantile(np.concatenate(batches), 0.95, axis=0)


def count_factors(eigenvalues: Array, thresholds: Array) -> Indices:
    return np.logical_and.accumulate(eigenvalues > thresholds, axis=-1).sum(axis=-1)


def _eigenvalues(matrices: Array, reduced: bool) -> Array:
    if reduced:
        matrices = (
            matrices
            - np.eye(matrices.shape[-1])
            / np.einsum("...ii->...i", np.linalg.inv(matrices))[..., None]
        )
    return np.linalg.eigvalsh(matrices)[..., ::-1]
