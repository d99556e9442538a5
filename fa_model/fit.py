"""How well a maximum-likelihood solution reproduces the correlations."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import chdtrc, chndtr, chndtrinc, gammaln

from fa_model.arrays import Array
from fa_model.correlation import Correlations
from fa_model.correlation.adequacy import sphericity

_SATURATED = "With no degrees of freedom left, this many factors cannot be tested."


@dataclass(frozen=True, kw_only=True)
class Fit:
    """A figure that is not valid is None, and `withheld` says why."""

    discrepancy: float
    df: int
    parameters: int
    moments: int
    srmr: float
    log_likelihood: float | None = None
    chi_square: float | None = None
    uncorrected_chi_square: float | None = None
    p_value: float | None = None
    log_p: float | None = None
    rmsea: float | None = None
    rmsea_low: float | None = None
    rmsea_high: float | None = None
    tli: float | None = None
    cfi: float | None = None
    bic: float | None = None
    withheld: str = ""


def assess(correlations: Correlations, loadings: Array, uniquenesses: Array) -> Fit:
    """The fit of Σ = QQᵀ + Ψ, a standardized solution with uncorrelated factors."""
    p, q = loadings.shape
    n = correlations.n
    discrepancy = _discrepancy(correlations, loadings, uniquenesses)
    moments, parameters = p * (p + 1) // 2, p * q + p - q * (q - 1) // 2
    df = moments - parameters
    fit = Fit(
        discrepancy=discrepancy,
        df=df,
        parameters=parameters,
        moments=moments,
        srmr=srmr(correlations.values - loadings @ loadings.T - np.diag(uniquenesses)),
        log_likelihood=_log_likelihood(correlations, discrepancy),
        withheld=correlations.untestable or ("" if df > 0 else _SATURATED),
    )
    if fit.withheld:
        return fit
    chi_square = (n - 1 - (2 * p + 4 * q + 5) / 6) * discrepancy
    baseline, baseline_df = sphericity(correlations), moments - p
    misfit = max(chi_square - df, 0)
    rmsea, low, high = np.sqrt(np.array([misfit, *_misfit_interval(chi_square, df)]) / df / (n - 1))
    baseline_ratio = baseline / baseline_df
    return replace(
        fit,
        chi_square=chi_square,
        uncorrected_chi_square=n * discrepancy,
        p_value=float(chdtrc(df, chi_square)),
        log_p=_log_p(chi_square, df),
        rmsea=float(rmsea),
        rmsea_low=float(low),
        rmsea_high=float(high),
        tli=(baseline_ratio - chi_square / df) / (baseline_ratio - 1)
        if baseline_ratio > 1
        else None,
        cfi=1 - misfit / max(baseline - baseline_df, misfit) if misfit else 1.0,
        bic=float(chi_square - df * np.log(n)),
    )


def srmr(residuals: Array) -> float:
    """The root mean square of the p(p + 1)/2 distinct residuals, the diagonal among them."""
    p = len(residuals)
    return float(np.sqrt((np.sum(residuals**2) + np.sum(np.diag(residuals) ** 2)) / (p * (p + 1))))


def _discrepancy(correlations: Correlations, loadings: Array, uniquenesses: Array) -> float:
    """F = ln|Σ| + tr(Σ⁻¹R) − ln|R| − p, through Woodbury's identity: only q × q is inverted."""
    p, q = loadings.shape
    weighted = loadings / uniquenesses[:, None]
    core = np.eye(q) + loadings.T @ weighted
    log_determinant = np.log(uniquenesses).sum() + np.linalg.slogdet(core)[1]
    common = np.linalg.solve(core, weighted.T @ correlations.values @ weighted)
    trace = np.sum(1 / uniquenesses) - np.trace(common)
    return max(float(log_determinant + trace - correlations.log_determinant - p), 0.0)


def _log_likelihood(correlations: Correlations, discrepancy: float) -> float | None:
    """−n/2 · (p ln 2π + ln|S| + p + F), where S has the divisor n."""
    if correlations.untestable:
        return None
    n, p = correlations.n, len(correlations.items)
    log_determinant = correlations.log_determinant + p * np.log((n - 1) / n)
    if correlations.deviations is not None:
        log_determinant += 2 * np.log(correlations.deviations).sum()
    return float(-n / 2 * (p * np.log(2 * np.pi) + log_determinant + p + discrepancy))


def _misfit_interval(chi_square: float, df: int) -> list[float]:
    """The 90% interval of the noncentrality (Browne and Cudeck 1992)."""
    central = chndtr(chi_square, df, 0)
    return [chndtrinc(chi_square, df, share) if central > share else 0 for share in (0.95, 0.05)]


def _log_p(chi_square: float, df: int) -> float:
    """ln p. Where p underflows, Legendre's continued fraction for Γ(a, x) converges at once."""
    if (p_value := chdtrc(df, chi_square)) > 1e-290:
        return float(np.log(p_value))
    a, x = df / 2, chi_square / 2
    tail = 0.0
    for k in range(30, 0, -1):
        tail = k * (a - k) / (x - a + 2 * k + 1 + tail)
    return float(a * np.log(x) - x - gammaln(a) - np.log(x - a + 1 + tail))
