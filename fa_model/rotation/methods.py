"""The table of rotations, and the steps they share: weight the rows, turn, orient."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from fa_model import parallel
from fa_model.arrays import Array
from fa_model.notices import InputError
from fa_model.options import ROTATION_STARTS, SEED, Options
from fa_model.rotation import classic, criteria
from fa_model.rotation.rotated import Rotated
from fa_model.rotation.search import Minimum, search


@dataclass(frozen=True)
class Method:
    """A criterion to minimise, or a recipe that gives the transformation, or neither."""

    criterion: criteria.Criterion | None = None
    recipe: Callable[[Array], Array] | None = None
    oblique: bool = False  # whether the criterion is minimised over correlated factors
    normalize: bool = False  # the default
    promax: Callable[[Array, Array], Array] | None = None  # of the plain and the weighted varimax
    general: int = 0  # leading factors that the criterion leaves free, and that stay first
    sort: bool = True
    reflect: bool = True


def _promax_on_weighted_rows(_: Array, weighted: Array) -> Array:
    return classic.promax(weighted, weighted)


_METHODS = {
    "none": Method(sort=False),
    "triangular": Method(recipe=classic.triangular, sort=False, reflect=False),
    "varimax": Method(criteria.varimax, normalize=True),
    "quartimax": Method(criteria.quartimax, normalize=True),
    "equamax": Method(criteria.equamax, normalize=True),
    "oblimin": Method(criteria.quartimin, oblique=True),
    "promax": Method(criteria.varimax, normalize=True, promax=classic.promax),
    "geomin": Method(criteria.geomin, oblique=True),
    "bifactor": Method(criteria.biquartimin, general=1),
}

# Where another program departs from the table above.
_SPSS_VARIMAX = Method(recipe=classic.spss_varimax, normalize=True)
_R_VARIMAX = Method(recipe=classic.r_varimax, normalize=True)
_CONVENTIONS: dict[tuple[str | None, str], Method] = {
    ("spss", "varimax"): _SPSS_VARIMAX,
    ("spss", "promax"): replace(_SPSS_VARIMAX, promax=classic.promax, sort=False, reflect=False),
    ("spss", "oblimin"): replace(_METHODS["oblimin"], normalize=True),
    ("psych", "varimax"): _R_VARIMAX,
    ("psych", "promax"): replace(_R_VARIMAX, promax=_promax_on_weighted_rows),
    ("psych", "quartimax"): replace(_METHODS["quartimax"], normalize=False),
    ("psych", "equamax"): replace(_METHODS["equamax"], normalize=False),
}

_NEGLIGIBLE = 1e-7  # a row or dimension this small beside the largest is rounding error


def is_oblique(rotation: str) -> bool:
    """Whether the rotation lets the factors correlate."""
    method = _method(rotation, None)
    return method.oblique or method.promax is not None


def normalizes(rotation: str, normalize: bool | None = None, preset: str | None = None) -> bool:
    """Whether rows get Kaiser's normalisation. It means nothing to `none` and `triangular`."""
    method = _method(rotation, preset)
    if normalize is None or _METHODS[rotation].criterion is None:
        return method.normalize
    return bool(normalize)


def rotations(
    loadings: Array,
    rotation: str,
    *,
    normalize: bool | None = None,
    starts: int = ROTATION_STARTS,
    seed: int = SEED,
    preset: str | None = None,
) -> tuple[Rotated, ...]:
    """The distinct converged solutions, best first; failing any, the best unconverged one.

    Factors that hold no variance take no part, and stay empty and last.
    """
    Options(rotation=rotation, rotation_starts=starts, seed=seed, preset=preset)  # validates
    method, loadings = _method(rotation, preset), _checked(loadings)
    with parallel.one_blas_thread():
        basis, rank = _span(loadings) if _METHODS[rotation].criterion else (None, 0)
        plain = loadings if basis is None else loadings @ basis[:, :rank]
        weighted = _unit_rows(plain) if normalizes(rotation, normalize, preset) else plain
        solutions = []
        for minimum in _minima(weighted, method, starts, seed):
            turn = _finished(plain, weighted, minimum.transformation, method)
            if basis is not None:
                turn = np.hstack([basis[:, :rank] @ turn, basis[:, rank:]])
            solution = _oriented(Rotated.of(loadings, turn, oblique=is_oblique(rotation)), method)
            solutions.append(
                replace(
                    solution,
                    criterion=minimum.value,
                    converged=minimum.converged,
                    share=minimum.share,
                )
            )
    return tuple(solutions)


def _method(rotation: str, preset: str | None) -> Method:
    if rotation not in _METHODS:
        Options(rotation=rotation)  # raises, naming the choices
    return _CONVENTIONS.get((preset, rotation), _METHODS[rotation])


def _checked(loadings: Array) -> Array:
    loadings = np.asarray(loadings, dtype=float)
    if loadings.ndim != 2 or not 0 < loadings.shape[1] <= loadings.shape[0]:
        raise InputError("Loadings need a row for each item, and no more factors than items.")
    if not np.isfinite(loadings).all():
        raise InputError("Some loadings are blank or infinite. Rotation needs all of them.")
    return loadings


def _span(loadings: Array) -> tuple[Array | None, int]:
    """The rank and, if that is short, an orthogonal basis with the empty dimensions last."""
    variances, basis = np.linalg.eigh(loadings.T @ loadings)
    rank = max(1, int((variances > _NEGLIGIBLE**2 * variances[-1]).sum()))
    return (basis[:, ::-1] if rank < len(variances) else None), rank


def _unit_rows(loadings: Array) -> Array:
    lengths = np.linalg.norm(loadings, axis=-1, keepdims=True)
    empty = lengths <= _NEGLIGIBLE * lengths.max(axis=-2, keepdims=True)
    return loadings / np.where(empty, np.inf, lengths)


def _minima(weighted: Array, method: Method, starts: int, seed: int) -> list[Minimum]:
    q = weighted.shape[1]
    if method.recipe:
        return [Minimum(method.recipe(weighted))]
    if method.criterion is None or q - method.general < 2:  # every rotation is as good
        return [Minimum(np.eye(q))]
    return search(weighted, method.criterion, oblique=method.oblique, starts=starts, seed=seed)


def _finished(plain: Array, weighted: Array, turn: Array, method: Method) -> Array:
    """The transformation with its promax step, if it has one."""
    if method.promax is None or turn.shape[-1] < 2:
        return turn
    turn = Rotated.of(plain, turn, oblique=False).oriented().transformation
    return turn @ method.promax(plain @ turn, weighted @ turn)


def _oriented(solution: Rotated, method: Method) -> Rotated:
    if not method.reflect:
        return solution
    return solution.oriented(method.general if method.sort else solution.loadings.shape[-1])
