"""The ML and least-squares discrepancies as functions of the uniquenesses alone.

Given Ψ, the best loadings come from the q leading eigenpairs (θ, ω) of one symmetric matrix, and
the discrepancy is a sum over the other eigenvalues. Its derivatives follow from the perturbation
of eigenpairs (Jennrich and Robinson 1969; Jöreskog 1977). Every array has a leading stack axis.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from fa_model.arrays import Array

_LEAST_GAP = 1e-9  # where a kept and a discarded eigenvalue meet, the curvature is infinite


@dataclass(frozen=True)
class Curvature:
    """A stack of exact Hessians, kept in factors: a product costs p²q, and the matrix p³q.

    Hᵢⱼ = baseᵢⱼ + Σₘ Σₙ couplingₘₙ ωᵢₘ ωᵢₙ ωⱼₘ ωⱼₙ, over discarded m and kept n.
    """

    base: Array
    vectors: Array
    kept: Array
    coupling: Array
    scale: Array  # the square root of the expected Hessian's diagonal

    def times(self, direction: Array) -> Array:
        column = direction[..., None]
        turned = self.vectors @ (self.coupling * (self.vectors.mT @ (column * self.kept)))
        return (self.base @ column)[..., 0] + np.vecdot(turned, self.kept)


class Discrepancy(ABC):
    """The value, loadings and derivatives at a stack of uniquenesses."""

    noise: float  # an eigenvalue at or below this gives no factor
    gradient: Array
    value: Array

    def __init__(self, matrices: Array, uniquenesses: Array, factors: int) -> None:
        self.uniquenesses = uniquenesses
        self.reduced = self.reduce(matrices, uniquenesses)
        roots, vectors = np.linalg.eigh(self.reduced)
        self.roots, self.vectors = roots[:, ::-1], np.ascontiguousarray(vectors[..., ::-1])
        self.discarded = self.roots <= self.noise
        self.discarded[:, factors:] = True
        self.kept = self.vectors[..., :factors] * ~self.discarded[:, None, :factors]
        self.leading = self.roots[:, None, :factors]
        self.excess = (self.roots - self.noise) * self.discarded
        self.residuals = np.vecdot(self.vectors**2, self.excess[:, None])

    @staticmethod
    @abstractmethod
    def reduce(matrices: Array, uniquenesses: Array) -> Array:
        """The matrices whose eigenpairs give the loadings."""

    @abstractmethod
    def curvature(self) -> Curvature: ...

    def loadings(self) -> Array:
        return self.kept * np.sqrt(np.abs(self.leading - self.noise))

    def _projector(self) -> Array:
        """Σ ωωᵀ over the discarded eigenvectors."""
        return np.eye(self.kept.shape[1]) - self.kept @ self.kept.mT

    def _excess_over_gap(self) -> Array:
        return self.excess[..., None] / np.minimum(
            self.roots[..., None] - self.leading, -_LEAST_GAP
        )


class Likelihood(Discrepancy):
    """F = ln|Σ| + tr(Σ⁻¹R) − ln|R| − p = Σ (θ − ln θ − 1), with θ from Ψ^(−1/2) R Ψ^(−1/2)."""

    noise = 1.0

    def __init__(self, matrices: Array, uniquenesses: Array, factors: int) -> None:
        super().__init__(matrices, uniquenesses, factors)
        logs = np.log1p(np.maximum(self.excess, np.finfo(float).eps - 1))
        self.value = (self.excess - logs).sum(axis=1)
        self.gradient = -self.residuals / uniquenesses

    @staticmethod
    def reduce(matrices: Array, uniquenesses: Array) -> Array:
        weights = uniquenesses**-0.5
        return matrices * weights[:, None] * weights[..., None]

    def loadings(self) -> Array:
        return super().loadings() * np.sqrt(self.uniquenesses)[..., None]

    def curvature(self) -> Curvature:
        psi, projector = self.uniquenesses, self._projector()
        base = projector * (self.reduced - (self.kept * self.leading) @ self.kept.mT)
        np.einsum("bii->bi", base)[...] += self.residuals
        return Curvature(
            base / (psi[:, None] * psi[..., None]),
            self.vectors,
            self.kept / psi[..., None],
            self._excess_over_gap() * (self.roots[..., None] + self.leading),
            np.einsum("bii->bi", projector) / psi,
        )


class LeastSquares(Discrepancy):
    """F = ½ ‖R − Σ‖² = ½ Σ θ², with θ from R − Ψ. Inside the bounds its minimum is minres'."""

    noise = 0.0

    def __init__(self, matrices: Array, uniquenesses: Array, factors: int) -> None:
        super().__init__(matrices, uniquenesses, factors)
        self.value = np.vecdot(self.excess, self.excess) / 2
        self.gradient = -self.residuals

    @staticmethod
    def reduce(matrices: Array, uniquenesses: Array) -> Array:
        return matrices - uniquenesses[..., None] * np.eye(matrices.shape[-1])

    def curvature(self) -> Curvature:
        projector = self._projector()
        coupling = 2 * self._excess_over_gap()
        scale = np.einsum("bii->bi", projector)
        return Curvature(projector**2, self.vectors, self.kept, coupling, scale)
