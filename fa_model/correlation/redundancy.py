"""The cause of a singular matrix."""

import numpy as np

from fa_model.correlation.correlations import Correlations
from fa_model.notices import Fix, InputError
from fa_model.phrases import listing


def require_full_rank(correlations: Correlations) -> None:
    if correlations.n <= len(correlations.items):
        raise InputError("There must be more respondents than items.", kind="singular")
    if correlations.eigenvalues[-1] < 1e-10:
        null = np.linalg.eigh(correlations.values)[1][:, 0]
        items = tuple(correlations.items[j] for j in np.flatnonzero(abs(null) > 1e-6))
        raise InputError(
            f"{items[-1]} can be computed from {listing(items[:-1])}.",
            kind="singular",
            items=items,
            fixes=[Fix(f"Drop {items[-1]}", drop=items[-1:])],
        )
