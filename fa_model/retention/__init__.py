"""Criteria for the number of factors."""

from fa_model.retention.criteria import empirical_kaiser, hull, kaiser, velicer_map
from fa_model.retention.horn import (
    ParallelAnalysis,
    count_factors,
    parallel_analysis,
    suggested_factors,
    thresholds,
)

__all__ = [
    "ParallelAnalysis",
    "count_factors",
    "empirical_kaiser",
    "hull",
    "kaiser",
    "parallel_analysis",
    "suggested_factors",
    "thresholds",
    "velicer_map",
]
