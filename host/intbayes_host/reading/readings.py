"""Turning the chosen columns into a matrix of readings."""

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from .cells import word_indexes
from .column import Column
from .notation import is_missing
from .notes import PER_KIND, Notes, quote
from .sheet import Sheet

_BLOCK_CELLS = 2**17


def take_readings(
    sheet: Sheet, features: list[Column], wanted: NDArray[np.bool_], notes: Notes
) -> Floats:
    """Return the wanted rows of the features. This overwrites the sheet, to need no second copy."""
    texts, readings = features[0].vocabulary.texts, features[0].vocabulary.readings
    # One entry for each word, and a last one for the index -1, which here means infinity.
    known = [readings.get(text, (np.nan, "")) for text in texts]
    values = np.array([np.nan if unit else value for value, unit in known] + [np.nan])
    values[np.isinf(values)] = np.nan
    mistyped = np.array([not is_missing(text) for text in texts] + [True]) & np.isnan(values)
    indexes = [column.index for column in features]
    shape = (int(wanted.sum()), len(features))
    X = sheet.cells.reshape(-1)[: shape[0] * shape[1]].reshape(shape)
    step, filled = 1 + _BLOCK_CELLS // len(sheet.columns), 0
    for start in range(0, len(wanted), step):
        rows = start + np.flatnonzero(wanted[start : start + step])
        block = sheet.cells[rows].take(indexes, axis=1)
        gaps = ~np.isfinite(block)
        if gaps.any():
            found = word_indexes(block[gaps])
            faults = np.argwhere(gaps)[mistyped[found]] if mistyped[found].any() else found[:0]
            for n, (row, feature) in enumerate(faults[:PER_KIND].tolist(), 1):
                cell = block[row, feature : feature + 1]
                text = texts[word_indexes(cell)[0]] if np.isnan(cell[0]) else cell[0]
                notes.add(
                    "mistyped cells",
                    f"{sheet.place(rows[row])}, {features[feature].mention}: "
                    f"{quote(text)} is not a usable number, so it counts as a missing reading",
                    occurrences=1 if n < PER_KIND else len(faults) - PER_KIND + 1,
                )
            block[gaps] = values[found]
        X[filled : filled + len(block)] = block
        filled += len(block)
    return X
