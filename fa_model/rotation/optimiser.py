"""Minimise a criterion over rotations, from a stack of starts at once."""

import numpy as np

from fa_model import progress
from fa_model.arrays import Array, Mask
from fa_model.rotation.criteria import Criterion


def minimise(
    loadings: Array, criterion: Criterion, starts: Array, *, oblique: bool
) -> tuple[Array, Array, Mask]:
    """Gradient projection (Jennrich 2001, 2002) with Barzilai–Borwein steps."""

    def evaluate(axes: Array) -> tuple[Array, Array, Array]:
        turn = np.linalg.inv(axes) if oblique else axes.mT
        pattern = turn @ loadings.T
        value, slopes = criterion(pattern**2)
        gradient = 2 * pattern * slopes
        if oblique:
            gradient = -(pattern @ gradient.mT @ turn).mT
            return turn.mT, value, gradient - axes * (axes * gradient).sum(-2, keepdims=True)
        gradient = pattern @ gradient.mT
        return axes, value, axes @ (gradient - gradient.mT) / 2

    axes = starts.copy()
    turns, values, gradients = evaluate(axes)
    steps, ceilings = np.full(len(axes), 0.1), values.copy()
    for _ in range(3000):
        progress.checkpoint()
        going = np.flatnonzero(np.abs(gradients).max(axis=(1, 2)) > 1e-7)
        if not going.size:
            break
        trial = axes[going] - steps[going, None, None] * gradients[going]
        if oblique:
            trial /= np.linalg.norm(trial, axis=-2, keepdims=True)
        else:
            left, _, right = np.linalg.svd(trial)
            trial = left @ right
        turn, value, gradient = evaluate(trial)
        good = value <= ceilings[going] + 1e-12
        steps[going[~good]] /= 4
        at = going[good]
        moved, change = trial[good] - axes[at], gradient[good] - gradients[at]
        steps[at] = np.abs((moved * change).sum((1, 2))) / ((change**2).sum((1, 2)) + 1e-300)
        axes[at], turns[at] = trial[good], turn[good]
        values[at], gradients[at] = value[good], gradient[good]
        ceilings[at] = 0.85 * ceilings[at] + 0.15 * values[at]
    return turns, values, np.abs(gradients).max(axis=(1, 2)) <= 1e-7
