"""Whether the items correlate enough to be worth factoring."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from fa_model.arrays import Array
from fa_model.correlation.correlations import Correlations


@dataclass(frozen=True, eq=False)
class Adequacy:
    kmo: float
    item_kmo: Array
    determinant: float
    chi_square: float | None  # Bartlett's test of sphericity; None where it is not valid
    df: int
    p_value: float | None


def adequacy(correlations: Correlations) -> Adequacy:
    p = len(correlations.items)
    df = p * (p - 1) // 2
    chi_square = None if correlations.untestable else sphericity(correlations)[0]
    return Adequacy(
        *kmo(correlations.values),
        determinant=float(np.exp(correlations.log_determinant)),
        chi_square=chi_square,
        df=df,
        p_value=None if chi_square is None else float(chdtrc(df, chi_square)),
    )


def kmo(matrix: Array) -> tuple[float, Array]:
    """Σr² / (Σr² + Σa²) off the diagonal, overall and by item; a are the partial correlations."""
    inverse = np.linalg.inv(matrix)
    squared_partials = inverse**2 / abs(np.outer(np.diag(inverse), np.diag(inverse)))
    off_diagonal = ~np.eye(len(matrix), dtype=bool)
    shared = np.sum(matrix**2, axis=0, where=off_diagonal)
    total = shared + np.sum(squared_partials, axis=0, where=off_diagonal)
    return float(_share(shared.sum(), total.sum())), _share(shared, total)


def bartlett(
    correlations: Correlations, discrepancy: float, loadings: Array
) -> tuple[float, float]:
    """χ² = (n − 1 − (2p + 4q + 5)/6) · F, and the effective n that it rests on."""
    p, q = loadings.shape
    n = correlations.effective_n(loadings)
    return (n - 1 - (2 * p + 4 * q + 5) / 6) * discrepancy, n


def sphericity(correlations: Correlations) -> tuple[float, float]:
    """`bartlett` for no factors, where F = −ln|R|."""
    no_factors = np.zeros((len(correlations.items), 0))
    return bartlett(correlations, max(0.0, -correlations.log_determinant), no_factors)


def _share(shared: Array, total: Array) -> Array:
    """As correlations vanish they equal their partials, so 0/0 is one half."""
    return np.divide(shared, total, out=np.full_like(total, 0.5), where=total > 0)
