"""Holding any cell in a float64, so that a file is read once, before its columns have roles.

A number is itself. Anything else is a quiet NaN whose payload is an index into a list of words.
"""

import struct

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from ..limits import MAX_CLASSES
from .notation import Notation

_QUIET_NAN = 0x7FF8 << 48
_PAYLOAD = 2**32 - 1
_MAX_WORDS = 4 * MAX_CLASSES  # in a column: too many for labels, however they are spelled

# Indexes with a fixed meaning. The first is that of the NaN which NumPy reads from "nan".
NAN, EMPTY, UNLISTED, BROKEN_ROW, NO_SUCH_COLUMN = range(5)
FILLER = "+nAn"  # stands for an empty cell: a spelling of NaN that nobody uses as a label


def word_cell(index: int) -> float:
    return float(struct.unpack("d", struct.pack("Q", _QUIET_NAN | index))[0])


def word_indexes(cells: Floats) -> NDArray[np.int64]:
    """Return each cell's index into the list of words, or -1 for a number."""
    return np.where(np.isnan(cells), cells.view(np.int64) & _PAYLOAD, -1)


class Words:
    """The texts of all cells that are not numbers."""

    def __init__(self) -> None:
        self.texts = ["nan", "", "(text)", "", ""]
        self._indexes = {"nan": NAN, "": EMPTY}

    def cell(self, text: str) -> float:
        if text not in self._indexes:
            self._indexes[text] = len(self.texts)
            self.texts.append(text)
        return word_cell(self._indexes[text])


class ColumnReader(dict[str, float]):
    """Maps the texts in one column to cells. As a dict, it reads a repeated text at C speed."""

    def __init__(self, words: Words, notation: Notation) -> None:
        self._words = words
        self._notation = notation
        self._listed = 0

    def __missing__(self, text: str) -> float:
        cell = self._notation.number(text)
        if cell is None:
            if self._listed >= _MAX_WORDS:
                return word_cell(UNLISTED)
            self._listed += 1
            cell = self[text] = self._words.cell(text.replace(FILLER, "").strip())
        elif len(self) < 256:
            self[text] = cell
        return cell
