"""Answers → correlations."""

from collections.abc import Callable, Sequence

import numpy as np

from fa_model.arrays import Array, Indices
from fa_model.correlation.correlations import Correlations
from fa_model.notices import Fix, InputError
from fa_model.phrases import listing


def correlate(answers: Array, items: Sequence[str], *, kind: str, missing: str) -> Correlations:
    if (kind, missing) != ("pearson", "listwise"):
        raise InputError("Only Pearson correlations with listwise deletion are available.")
    used = ~np.isnan(answers).any(axis=1)
    complete = answers[used]
    n = len(complete)
    if n < 3:
        raise InputError("Too few respondents answered every item.", kind="respondents")
    if constant := tuple(items[j] for j in np.flatnonzero(np.ptp(complete, axis=0) == 0)):
        raise InputError(
            f"Everyone gave the same answer to {listing(constant)}.",
            kind="constant",
            items=constant,
            fixes=[Fix(f"Drop {listing(constant)}", drop=constant)],
        )
    return Correlations(
        values=np.corrcoef(complete.T),
        items=tuple(items),
        n=n,
        pair_n=(n, n),
        used=used,
        means=complete.mean(axis=0),
        deviations=complete.std(axis=0, ddof=1),
    )


def resampler(answers: Array, *, kind: str, missing: str) -> Callable[[Indices], Array]:
    used = ~np.isnan(answers).any(axis=1)
    complete = answers[used]

    def resample(counts: Indices) -> Array:
        covariances = np.array([np.cov(complete.T, fweights=row[used]) for row in counts])
        deviations = np.sqrt(np.einsum("bii->bi", covariances))
        deviations[(deviations < 1e-12).any(axis=1)] = np.nan
        return covariances / deviations[:, None] / deviations[:, :, None]

    return resample
