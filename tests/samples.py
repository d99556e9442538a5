"""The data sets and stored references that the tests share."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "resources" / "examples"
DATA = ROOT / "tests" / "data"
SHARED = ROOT.parent / "shared"


@cache
def bfi():
    return pd.read_csv(EXAMPLES / "bfi.csv").iloc[:, :25]


@cache
def holzinger():
    return pd.read_csv(EXAMPLES / "holzinger1939.csv").loc[:, "x1":"x9"]


@cache
def spi():
    return pd.read_csv(DATA / "spi.csv").iloc[:, 10:]


@cache
def harman():
    """Correlations of 24 tests; N = 145."""
    return pd.read_csv(DATA / "harman74.csv", index_col=0)


@cache
def reference(name):
    """Values from R, written by the script of the same name in tests/reference."""
    return json.loads((ROOT / "tests" / "reference" / f"{name}.json").read_text("utf-8"))


def simple_structure(factors, items_each, loading=0.7):
    return np.kron(np.eye(factors), np.full((items_each, 1), loading))


def simulate(loadings, n, seed, factor_correlation=0.0):
    """Normal answers from a factor model with unit variances."""
    p, q = loadings.shape
    phi = np.full((q, q), factor_correlation) + (1 - factor_correlation) * np.eye(q)
    sigma = loadings @ phi @ loadings.T
    np.fill_diagonal(sigma, 1)
    answers = np.random.default_rng(seed).standard_normal((n, p)) @ np.linalg.cholesky(sigma).T
    return pd.DataFrame(answers, columns=[f"x{j + 1}" for j in range(p)])
