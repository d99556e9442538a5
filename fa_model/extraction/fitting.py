"""One fit with its search, and the refits of many resamples, for every method."""

from dataclasses import dataclass

import numpy as np

from fa_model.arrays import Array, Mask
from fa_model.extraction.discrepancy import Discrepancy, LeastSquares, Likelihood
from fa_model.extraction.limits import UNIQUENESS_BOUND, check_factors
from fa_model.extraction.newton import Fits, minimise
from fa_model.extraction.principal import components, converge_axes, iterate_axes
from fa_model.extraction.search import search, unexplained
from fa_model.options import SEED
from fa_model.parallel import one_blas_thread

_DISCREPANCIES: dict[str, type[Discrepancy]] = {"ml": Likelihood, "minres": LeastSquares}
SAME = 1e-7


@dataclass(frozen=True, eq=False)
class Extraction:
    """An unrotated solution, and what the search saw on the way."""

    loadings: Array  # p × q, columns reflected to positive sums
    uniquenesses: Array
    objective: float  # F for ML; otherwise half the sum of squared residuals
    converged: bool
    heywood: tuple[int, ...]  # items on the bound or, for principal axis, with h² ≥ 1
    unsettled: tuple[int, ...]  # items whose uniqueness had not converged
    iterations: int
    starts: int
    conventional_objective: float
    rivals: Array  # k × p uniquenesses of the other optima, best first

    @property
    def differs_from_conventional(self) -> bool:
        """Whether a program that tries only the usual start may print a worse solution."""
        return self.conventional_objective > self.objective + SAME


@dataclass(frozen=True, eq=False)
class Refits:
    """The solutions of a stack of matrices."""

    loadings: Array
    uniquenesses: Array
    converged: Mask
    heywood: Mask


def extract(
    matrix: Array,
    factors: int,
    *,
    method: str,
    starts: int | None = None,
    seed: int = SEED,
    spss: bool = False,
) -> Extraction:
    """Fit `factors` factors to a positive definite correlation matrix."""
    check_factors(len(matrix), factors, method)
    with one_blas_thread():
        if method in _DISCREPANCIES:
            fits = search(_DISCREPANCIES[method], matrix, factors, starts, seed)
        else:
            fits = _principal(matrix[None], factors, method, spss)
    order = np.argsort(fits.objective, kind="stable")
    best, *others = order[np.diff(fits.objective[order], prepend=-np.inf) > SAME]
    return Extraction(
        loadings=_reflected(fits.loadings[best]),
        uniquenesses=fits.uniquenesses[best],
        objective=float(fits.objective[best]),
        converged=not fits.unsettled[best].any(),
        heywood=tuple(np.flatnonzero(_heywood(fits.uniquenesses[best], method)).tolist()),
        unsettled=tuple(np.flatnonzero(fits.unsettled[best]).tolist()),
        iterations=int(fits.iterations[best]),
        starts=len(order),
        conventional_objective=float(fits.objective[0]),
        rivals=fits.uniquenesses[others],
    )


def refit(
    matrices: Array, like: Extraction, *, method: str, spss: bool = False, seed: int = SEED
) -> Refits:
    """Fit each of a stack of resampled matrices, starting from the full sample's solution."""
    factors = like.loadings.shape[1]
    with one_blas_thread():
        if method in _DISCREPANCIES:
            starts = np.tile(like.uniquenesses, (len(matrices), 1))
            fits = minimise(_DISCREPANCIES[method], matrices, starts, factors, tolerance=1e-5)
        else:
            fits = _principal(matrices, factors, method, spss)
    heywood = np.count_nonzero(_heywood(fits.uniquenesses, method), axis=1) > 0
    return Refits(_reflected(fits.loadings), fits.uniquenesses, fits.converged, heywood)


def _principal(matrices: Array, factors: int, method: str, spss: bool) -> Fits:
    if method == "pca":
        return components(matrices, factors)
    return (iterate_axes if spss else converge_axes)(matrices, unexplained(matrices), factors)


def _heywood(uniquenesses: Array, method: str) -> Mask:
    return uniquenesses <= {"pca": -np.inf, "paf": 0}.get(method, UNIQUENESS_BOUND)


def _reflected(loadings: Array) -> Array:
    return loadings * np.where(loadings.sum(axis=-2, keepdims=True) < 0, -1, 1)
