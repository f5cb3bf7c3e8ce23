"""Noticing that a table holds recordings, which single rows describe poorly."""

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..reading import Table
from ..reading.sounds import SUFFIX
from .cutting import runs

_SHORTEST = 16  # rows in a run that could be a take
_SMOOTH = 0.5  # correlation between neighbouring rows
_FAST = 10  # hertz
_ROWS = 2_000  # of each run that is looked at
_REMEDY = "For a state that lasts, add --window N. For gestures or words, add --events."


def advice(table: Table) -> list[str]:
    """Return a remark if the rows look like samples in time. Sound is refused outright."""
    if any(path.lower().endswith(SUFFIX) for path in table.rates):
        raise InputError(f"One sample of sound says nothing by itself. {_REMEDY}")
    starts, sizes = runs(table, at_gaps=False)
    if np.median(sizes) < _SHORTEST:
        return []
    if max(table.rates.values(), default=0) < _FAST:
        step = len(starts) // 20 + 1
        parts = (table.X[at : at + min(n, _ROWS), :64] for at, n in zip(starts, sizes, strict=True))
        if np.median([_smoothness(part) for part in list(parts)[::step]]) < _SMOOTH:
            return []
    return [f"these look like recordings, but each sample is classified alone. {_REMEDY}"]


def _smoothness(rows: Floats) -> float:
    """Return the columns' median correlation between each row and the next."""
    with np.errstate(all="ignore"):
        swings = rows - rows.mean(axis=0)
        shares = (swings[1:] * swings[:-1]).sum(axis=0) / (swings * swings).sum(axis=0)
    return float(np.median(np.nan_to_num(shares)))
