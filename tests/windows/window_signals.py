"""Generated recordings, and models of them."""

from functools import cache

import numpy as np

from intbayes_host.reading import Table
from intbayes_host.training import train
from intbayes_host.windows import windowed

MOTIONS = {"shake": (9000, 6.1), "still": (0, 1), "wave": (3000, 1.3)}  # counts, Hz


def motion(label, count, seed=0):
    """Return an accelerometer's counts at 100 Hz."""
    rng = np.random.default_rng([seed, len(label), ord(label[1])])
    size, hertz = MOTIONS[label]
    phase = np.cumsum(2 * np.pi * hertz / 100 * rng.normal(1, 0.2, count))[:, None] + [0, 1, 2]
    swing = size * np.sin(phase) * [1, 0.5, 0.2]
    return np.rint(swing + [-300, 500, 8192] + rng.normal(0, 40, (count, 3)))


def table_of(*files):
    """Each file is a list of (label, samples)."""
    parts = [part for file in files for part in file]
    labels = sorted({label for label, _ in parts})
    X = np.concatenate([samples for _, samples in parts]).astype(float)
    y = np.concatenate([[labels.index(label)] * len(samples) for label, samples in parts])
    sizes = [sum(len(samples) for _, samples in file) for file in files]
    starts = [0, *np.cumsum(sizes)[:-1].tolist()]
    return Table(list("xyz")[: X.shape[1]], X, labels, y, starts, "a test", {}, [])


@cache
def motion_model(length=32, hop=None, unit=1):
    files = [
        [(label, motion(label, 3 * length + 400, seed) * unit)]
        for label in MOTIONS
        for seed in (1, 2)
    ]
    return train(windowed(table_of(*files), length, hop)[0]).model


def mixed(count=70):
    return np.concatenate([motion(label, count) for label in MOTIONS])
