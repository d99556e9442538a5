"""How much missing answers inflate the test of a model that is fitted to EM correlations.

n·F then has the mean tr(UΩ) in place of df (Savalei and Bentler 2009), where Ω is the
covariance of the EM estimates and U weighs what the model leaves unexplained.
"""

from functools import cached_property

import numpy as np

from fa_model import progress
from fa_model.arrays import Array, Indices, Mask
from fa_model.correlation.blocks import spans
from fa_model.correlation.correlations import Correlations
from fa_model.correlation.em import by_pattern
from fa_model.correlation.matrices import invert
from fa_model.parallel import one_blas_thread

_MOST_ITEMS = 80  # Ω has (p²/2)² entries
_MOST_PATTERNS = 2000  # an even sample of this many gives tr(UΩ) to a twentieth of χ²'s own error


def obstacle(correlations: Correlations) -> str:
    """Why the corrected test cannot be given, as the end of a sentence; "" if it can."""
    if len(correlations.items) > _MOST_ITEMS:
        return f"can be corrected for missing answers only up to {_MOST_ITEMS} items"
    return ""


class Inflation:
    """Standardized loadings → tr(UΩ) / df. Ω is built on the first call."""

    def __init__(self, correlations: Array, answers: Array, rows: Indices) -> None:
        self._correlations = correlations
        self._pairs = np.triu_indices(len(correlations))
        self._patterns, self._shares = _patterns(answers, rows)

    def __call__(self, loadings: Array) -> float:
        """With P the inverse correlations less their part in the loadings' span, U scores an
        error E as ½[tr(PEPE) − d′(P∘P)⁻¹d], where d = diag(PEP) is what the uniquenesses absorb.
        """
        i, j = self._pairs
        p, q = loadings.shape
        beyond = np.linalg.svd(loadings)[0][:, q:] if q else np.eye(p)
        residual = beyond @ np.linalg.solve(beyond.T @ self._correlations @ beyond, beyond.T)
        twice = np.where(i == j, 1, 2)
        covariance, crossed = self._covariances
        whole = (twice * residual[i, j]) @ crossed @ (twice * residual[i, j]) / 2
        diagonals = twice * residual[:, i] * residual[:, j]
        weights, directions = np.linalg.eigh(residual**2)
        free = weights > 1e-10 * weights[-1]
        absorbing = (directions[:, free] / np.sqrt(weights[free])).T @ diagonals
        absorbed = np.sum(absorbing @ covariance * absorbing)
        return float(whole - absorbed) / ((p - q) * (p - q + 1) - 2 * int(free.sum()))

    @cached_property
    def _covariances(self) -> tuple[Array, Array]:
        """Ω, the inverse of the expected information on the distinct moments, and Ω crossed."""
        i, j = self._pairs
        products = np.zeros((len(i), len(i)))
        with one_blas_thread():
            for span in spans(len(self._shares), len(i), 2**20):
                progress.report("Allowing for missing answers", span.start / len(self._shares))
                seen = self._patterns[span, :, None] & self._patterns[span, None]
                inverses = invert(np.where(seen, self._correlations, np.eye(seen.shape[1]))) * seen
                weighted = inverses[:, i, j] * np.sqrt(self._shares[span, None])
                products += weighted.T @ weighted
            half = np.where(i == j, 0.5, 1)
            covariance = invert(self._crossed(products) * half * half[:, None])
        return covariance, self._crossed(covariance)

    def _crossed(self, moments: Array) -> Array:
        """B[ij, kl] = A[ik, jl] + A[il, jk], for matrices over the distinct pairs."""
        i, j = self._pairs
        places = np.empty(self._correlations.shape, int)
        places[i, j] = places[j, i] = np.arange(len(i))
        by_k, by_l = places[:, i], places[:, j]
        crossed = np.empty_like(moments)
        for span in spans(len(i), len(i)):
            progress.checkpoint()
            crossed[span] = moments.take(by_k[i[span]] * len(i) + by_l[j[span]])
            crossed[span] += moments.take(by_l[i[span]] * len(i) + by_k[j[span]])
        return crossed


def _patterns(answers: Array, rows: Indices) -> tuple[Mask, Array]:
    """The patterns of answered items, and their shares of the respondents."""
    rows, _, patterns = by_pattern(answers, rows)
    if patterns[-1] >= _MOST_PATTERNS:
        even = ((np.arange(_MOST_PATTERNS) + 0.5) * len(rows) / _MOST_PATTERNS).astype(int)
        rows, patterns = rows[even], patterns[even]
    _, first, counts = np.unique(patterns, return_index=True, return_counts=True)
    return ~np.isnan(answers[rows[first]]), counts / len(rows)
