"""Turning a label column, or a name for each file, into classes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..arrays import Label
from ..errors import InputError
from ..limits import MAX_CLASSES
from .cells import UNLISTED, word_indexes
from .names import key
from .notation import Notation, is_missing
from .notes import Notes, listing, quote
from .sheet import Column, Sheet

NO_LABEL = -1


@dataclass(frozen=True)
class Classes:
    labels: list[Label]
    y: NDArray[np.intp]  # NO_LABEL where a row has none
    source: str


def classes_from_names(
    sheet: Sheet, names: list[str], source: str, known: Sequence[Label], notes: Notes
) -> Classes:
    numbers = [Notation(".", False).number(name) for name in names]
    values = [name if n is None else _typed(n) for name, n in zip(names, numbers, strict=True)]
    return _merge(sheet, list(values), sheet.file_indexes(), source, known, notes)


def classes_from_column(
    sheet: Sheet, column: Column, known: Sequence[Label], notes: Notes
) -> Classes:
    sheet.require_everywhere(column, "Add it, or give --label-from file.")
    # Compared as bits, since every word is a NaN.
    bits, rows, counts = np.unique(
        column.cells.view(np.int64), return_inverse=True, return_counts=True
    )
    cells = bits.view(np.float64)
    indexes = word_indexes(cells)
    _refuse_measurements(sheet, column, indexes, counts, known)
    found = [
        _typed(float(cell)) if index < 0 else _unquoted(column.texts[index])
        for cell, index in zip(cells, indexes, strict=True)
    ]
    among_words = column.is_text or not column.number_count
    values = _drop_non_labels(found, counts, rows[sheet.unfinished_rows], among_words, known)
    unlabelled = np.array([value is None for value in values])[rows] & ~sheet.broken
    for row in np.flatnonzero(unlabelled).tolist():
        text = found[rows[row]]
        fault = f"{quote(text)} is not taken as a label" if text else "no label"
        notes.add(
            "rows without a label",
            f"{sheet.place(row)}, {column.mention}: {fault}, so the row is left out",
        )
    return _merge(sheet, values, rows, column.mention, known, notes)


def _drop_non_labels(
    found: list[Label],
    counts: NDArray[np.intp],
    unfinished: NDArray[np.intp],
    among_words: bool,
    known: Sequence[Label],
) -> list[Label | None]:
    """Put None for what marks a missing label, is mistyped, or was cut short by a file's end."""
    rare = counts < np.median(counts[counts >= np.median(counts)]) / 4

    def is_label(i: int, text: str) -> bool:
        if text in ("", "?"):
            return False
        if counts[i] == 1 and i in unfinished and _starts_another(text, found):
            return False
        if is_missing(text):  # "NA" or "None" is a class if it is a word as common as the others
            return among_words and not rare[i]
        return among_words or not rare[i]

    return [
        value if not isinstance(value, str) or value in known or is_label(i, value) else None
        for i, value in enumerate(found)
    ]


def _typed(number: float) -> Label:
    if not np.isfinite(number):
        return str(number)
    return int(number) if number.is_integer() else number


def _unquoted(text: str) -> str:
    """Drop the quotes that Python's print and Weka put around a word."""
    return text[1:-1] if len(text) > 2 and text[0] == text[-1] and text[0] in "'\"" else text


def _starts_another(word: str, values: list[Label]) -> bool:
    return any(isinstance(v, str) and v != word and v.startswith(word) for v in values)


def _refuse_measurements(
    sheet: Sheet,
    column: Column,
    indexes: NDArray[np.int64],
    counts: NDArray[np.intp],
    known: Sequence[Label],
) -> None:
    numbers = column.numbers()
    distinct, rows = len(indexes), len(column.cells)
    fractional = bool((numbers != np.round(numbers)).any())
    scattered = (
        distinct > min(20, rows / 2) if fractional else distinct > 20 and np.median(counts) < 3
    )
    place = f"{sheet.name}: the label, {column.mention},"
    if scattered and not known and not column.is_text:
        raise InputError(
            f"{place} has {distinct:,} different values in {rows:,} rows, so it looks like "
            "measurements, not classes. Name the column of classes with --label, or give "
            "--label-from file."
        )
    if UNLISTED in indexes or distinct > 4 * MAX_CLASSES:
        raise InputError(
            f"{place} has more than the limit of {MAX_CLASSES:,} classes. "
            "Name another column with --label."
        )


def _identity(label: Label) -> Label:
    return key(label) if isinstance(label, str) and len(label) > 1 else label


def _merge(
    sheet: Sheet,
    values: list[Label | None],
    rows: NDArray[np.intp],
    source: str,
    known: Sequence[Label],
    notes: Notes,
) -> Classes:
    """Make one class of each label's spellings. `rows` holds each row's index into `values`."""
    spellings: dict[Label, Counter[Label]] = {}
    for value, count in zip(values, np.bincount(rows).tolist(), strict=True):
        if value is not None:
            spellings.setdefault(_identity(value), Counter())[value] += count
    if not 0 < len(spellings) <= MAX_CLASSES:
        raise InputError(
            f"{sheet.name}: {len(spellings):,} classes in {source}, but there must be 1 to "
            f"{MAX_CLASSES:,}. Name the column of classes with --label."
        )
    chosen = {_identity(label): label for label in known}
    for identity, found in spellings.items():
        commonest = max(found, key=lambda spelling: (found[spelling], str(spelling)))
        chosen.setdefault(identity, commonest)
        if len(found) > 1:
            merged = f"merged the labels {listing(found)} into {quote(chosen[identity])}"
            notes.add("labels merged", merged)
    labels = sorted((chosen[i] for i in spellings), key=lambda x: (isinstance(x, str), x))
    position = {_identity(label): i for i, label in enumerate(labels)}
    lookup = [NO_LABEL if value is None else position[_identity(value)] for value in values]
    return Classes(labels, np.array(lookup, np.intp)[rows], source)
