"""Models and readings that several tests share."""

from functools import cache

import numpy as np
from sklearn import datasets

import intbayes_host

TABLES = ("iris", "breast_cancer", "digits", "wine")


@cache
def table(name):
    """Return (X, y) of a table that scikit-learn bundles, shuffled."""
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    order = np.random.default_rng(0).permutation(len(y))
    return X[order], y[order]


@cache
def model_of(name):
    return intbayes_host.fit(*table(name))


@cache
def scans(rooms=5, points=120, rows=200):
    """Return (X, y, names) of made-up Wi-Fi scans along a corridor. NaN is "not heard"."""
    rng = np.random.default_rng(0)
    y = np.arange(rows) % rooms
    away = np.abs(y[:, None] + rng.random((rows, 1)) / 2 - rng.uniform(-2, rooms + 2, points))
    X = np.rint(-45 - 35 * away + rng.normal(size=away.shape) * 5)
    return np.where(X < -90, np.nan, X), y, [f"ap_{at:03}" for at in range(points)]


def fit_classes(classes, **options):
    """Fit to {label: rows}."""
    X = [row for rows in classes.values() for row in rows]
    y = [label for label, rows in classes.items() for _ in rows]
    return intbayes_host.fit(X, y, **options)


def random_model(seed, features, classes):
    """Return a model whose columns span many scales and offsets, and rows like its own."""
    rng = np.random.default_rng(seed)
    scales = 10.0 ** rng.uniform(-12, 12, features)
    means = rng.normal(size=(classes, features)) * 3 + rng.choice([0, 50, -9000], features)
    deviations = np.exp(rng.normal(size=(classes, features)) * rng.choice([0.3, 3], features))
    y = np.repeat(np.arange(classes), 4)
    X = (means[y] + deviations[y] * rng.normal(size=(len(y), features))) * scales
    return intbayes_host.fit(X, y), rng.permutation(X).astype(np.float32).astype(float)


EXTREME_FLOATS = [0.0, -0.0, 1e-45, -1e-39, 2.0**-126, 2.0**127, -(2.0**127), np.inf, -np.inf, 1.5]
EXTREME_INTS = [
    0,
    1,
    -1,
    2**15,
    -(2**15),
    2**29,
    -(2**29),
    2**30 - 1,
    -(2**30),
    2**31 - 1,
    -(2**31),
]


def nearly_ordinary_rows(seed):
    """Return rows whose columns are ordinary, or just short of it, in every way."""
    rng = np.random.default_rng(seed)
    width, labels = rng.integers(1, 4), rng.integers(2, 6)
    y = rng.permutation(np.repeat(np.arange(labels), rng.integers(2, 9, labels)))
    deviations = 2 ** (rng.uniform(0, rng.choice([1, 4, 10]), (labels, width)))
    means = rng.normal(size=(labels, width)) * 2 ** rng.uniform(0, rng.choice([4, 24]))
    X = (means[y] + deviations[y] * rng.normal(size=(len(y), width))) * 10 ** rng.uniform(-35, 28)
    return X.tolist(), y.tolist()
