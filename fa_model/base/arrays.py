"""Names for the array types that the stages pass to each other, and two small helpers."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.floating[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Indices: TypeAlias = NDArray[np.integer[Any]]


def diagonals(matrices: Array) -> Array:
    """A writable view of each matrix's diagonal."""
    return np.einsum("...ii->...i", matrices)


def stretches(rows: Indices) -> list[Indices]:
    """Rising numbers, parted wherever one is missing."""
    return np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1) if len(rows) else []
