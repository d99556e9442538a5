"""The search for the global minimum."""

import numpy as np

from fa_model.arrays import Array
from fa_model.extraction.discrepancy import Discrepancy
from fa_model.extraction.newton import Fits, minimise
from fa_model.parallel import generator


def unexplained(matrices: Array) -> Array:
    """1 − SMC = 1 / (R⁻¹)ⱼⱼ, which no uniqueness exceeds where the model holds."""
    return 1 / np.einsum("...ii->...i", np.linalg.inv(matrices))


def search(
    discrepancy: type[Discrepancy], matrix: Array, factors: int, starts: int | None, seed: int
) -> Fits:
    p = len(matrix)
    shares = generator(seed, "extraction").uniform(0.02, 1, (starts or (30 if p < 60 else 4), p))
    shares[0] = 1 - factors / (2 * p)
    return minimise(discrepancy, matrix, shares * unexplained(matrix), factors)
