"""Holding any cell in a float64, so that a file is read once, before its columns have roles.

A number is itself. Anything else is a quiet NaN whose payload is an index into a list of words.
"""

import struct

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from ..limits import MAX_CLASSES
from .notation import SPELLED, Notation, without_unit

_QUIET_NAN = 0x7FF8 << 48
_PAYLOAD = 2**32 - 1
_MAX_WORDS = 4 * MAX_CLASSES  # in a column: too many for labels, however they are spelled

# Indexes with a fixed meaning. The first is that of the NaN which NumPy reads from "nan".
NAN, EMPTY, UNLISTED, BROKEN_ROW, NO_SUCH_COLUMN = range(5)
# NumPy takes no mark for a missing reading but NaN, so each gets a spelling that nobody uses.
FILLERS = {"": "+nAn", "?": "-nAn", "NA": "+naN", "null": "-naN", "None": "+nAN", "-": "-nAN"}
FILLERS |= {"N/A": "+NAn", "n/a": "-NAn"}
_MARKS = {filler: mark for mark, filler in FILLERS.items()}
_TRUTHS = {"false": 0.0, "true": 1.0}


def word_cell(index: int) -> float:
    return float(struct.unpack("d", struct.pack("Q", _QUIET_NAN | index))[0])


def word_indexes(cells: Floats) -> NDArray[np.int64]:
    """Return each cell's index into the list of words, or -1 for a number."""
    return np.where(np.isnan(cells), cells.view(np.int64) & _PAYLOAD, -1)


class Words:
    """The texts of all cells that are not numbers."""

    def __init__(self) -> None:
        self.texts = ["nan", "", "(text)", "", ""]
        self.readings: dict[str, tuple[float, str]] = {}  # the value and unit of such words
        self._indexes = {"nan": NAN, "": EMPTY}

    def cell(self, text: str) -> float:
        if text not in self._indexes:
            self._indexes[text] = len(self.texts)
            self.texts.append(text)
        return word_cell(self._indexes[text])


class ColumnReader(dict[str, float]):
    """Maps the texts in one column to cells. As a dict, it reads a repeated text at C speed."""

    def __init__(self, words: Words, notation: Notation, keep_spelling: bool) -> None:
        self._words, self._notation, self._keep_spelling = words, notation, keep_spelling
        self._listed = 0
        self._unit: str | None = None

    def __missing__(self, text: str) -> float:
        word, unit = text.strip(), ""
        value = self._notation.number(word)
        if value is not None and not (self._keep_spelling and SPELLED.fullmatch(word)):
            if len(self) < 256:
                self[text] = value
            return value
        if value is None:
            word = _MARKS.get(word, word)
            number, unit = without_unit(word)
            value = self._notation.number(number) if unit else _TRUTHS.get(word.lower())
        if self._listed >= _MAX_WORDS:
            usable = value is not None and unit in ("", self._unit)
            return value if value is not None and usable else word_cell(UNLISTED)
        self._listed += 1
        if value is not None:
            self._words.readings[word] = value, unit
            self._unit = self._unit or unit
        cell = self[text] = self._words.cell(word)
        return cell
