"""Turning a label column, or a name for each file, into classes."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ..arrays import Label
from ..errors import InputError
from ..limits import MAX_CLASSES
from .cells import UNLISTED, word_indexes
from .clocks import RATE_IN_NAME
from .column import Column
from .names import key
from .notation import SPELLED, Notation, is_missing, is_number
from .notes import Notes, listing, quote
from .sheet import Sheet

NO_LABEL = -1


class Files(Protocol):
    """A sheet, or WAV files."""

    @property
    def name(self) -> str: ...

    def file_indexes(self) -> NDArray[np.intp]: ...


@dataclass(frozen=True)
class Classes:
    labels: list[Label]
    y: NDArray[np.intp]  # NO_LABEL where a row has none
    source: str


@dataclass(frozen=True)
class Spelling:
    """How labels are to be compared, and those of a model, whose spelling wins."""

    match_case: bool = False
    known: Sequence[Label] = ()

    def identity(self, label: Label) -> Label:
        if not isinstance(label, str):
            return label
        label = " ".join(label.split())
        return label if self.match_case or len(label) == 1 else key(label)


def classes_from_names(
    sheet: Files, names: list[str], source: str, spelling: Spelling, notes: Notes
) -> Classes:
    labels: dict[str, Label] = {}
    for name in set(names):  # a lone walk_100Hz has no other file to show that its ending is shared
        bare = _from_text(RATE_IN_NAME.sub("", name).strip(" _-"))
        labels[name] = (
            bare if bare in spelling.known and name not in spelling.known else _from_text(name)
        )
    return _merge(sheet, [labels[n] for n in names], sheet.file_indexes(), source, spelling, notes)


def classes_from_column(sheet: Sheet, column: Column, spelling: Spelling, notes: Notes) -> Classes:
    sheet.require_everywhere(column, "Add it, or give --label-from file.")
    rows, known = column.codes, spelling.known
    counts = np.bincount(rows)
    cells = np.empty(len(counts))
    cells[rows] = column.written
    indexes = word_indexes(cells)
    _refuse_measurements(sheet, column, indexes, counts, known)
    found = [
        _typed(float(cell)) if index < 0 else _from_text(column.vocabulary.texts[index])
        for cell, index in zip(cells, indexes, strict=True)
    ]
    are_numbers = np.array([not isinstance(value, str) or is_number(value) for value in found])
    are_words = ~are_numbers & [not is_missing(str(value)) for value in found]
    among_words = counts @ are_words > counts @ are_numbers or not are_numbers.any()
    values = _drop_non_labels(found, counts, rows[sheet.unfinished_rows], among_words, known)
    unlabelled = np.array([value is None for value in values])[rows] & ~sheet.broken
    for row in np.flatnonzero(unlabelled).tolist():
        text = found[rows[row]]
        fault = f"{quote(text)} is not taken as a label" if text else "no label"
        notes.add(
            "rows without a label",
            f"{sheet.place(row)}, {column.mention}: {fault}, so the row is left out",
        )
    return _merge(sheet, values, rows, column.mention, spelling, notes)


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
        return among_words or not rare[i] or is_number(text)

    return [
        value if not isinstance(value, str) or value in known or is_label(i, value) else None
        for i, value in enumerate(found)
    ]


def _typed(number: float) -> Label:
    if not np.isfinite(number):
        return str(number)
    return int(number) if number.is_integer() else number


def _from_text(text: str) -> Label:
    """Return a number if that loses nothing: 6.0 is 6, but 1.10 is not 1.1 and 007 is not 7."""
    if len(text) > 2 and text[0] == text[-1] and text[0] in "'\"":  # from Python's print, or Weka
        text = text[1:-1]
    if SPELLED.fullmatch(text):
        text = text.replace(",", ".")
        whole, _, fraction = text.partition(".")
        is_long = not fraction.strip("0") and whole.lstrip("+-")[:1] != "0" and len(whole) < 400
        return int(whole) if is_long else text
    number = Notation(".", False).number(text) if "," not in text else None
    return unicodedata.normalize("NFC", text) if number is None else _typed(number)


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


def _merge(
    sheet: Files,
    values: list[Label | None],
    rows: NDArray[np.intp],
    source: str,
    spelling: Spelling,
    notes: Notes,
) -> Classes:
    """Make one class of each label's spellings. `rows` holds each row's index into `values`."""
    spellings: dict[Label, Counter[Label]] = {}
    for value, count in zip(values, np.bincount(rows).tolist(), strict=True):
        if value is not None:
            spellings.setdefault(spelling.identity(value), Counter())[value] += count
    if not spellings:
        raise InputError(
            f"{sheet.name}: the label, {source}, is empty. Fill it in, name another column with "
            "--label, or give --label-from file."
        )
    if len(spellings) > MAX_CLASSES:
        raise InputError(
            f"{sheet.name}: {len(spellings):,} classes in {source}, but the limit is "
            f"{MAX_CLASSES:,}. Name the column of classes with --label."
        )
    chosen = {spelling.identity(label): label for label in spelling.known}
    for identity, found in spellings.items():
        commonest = max(found, key=lambda label: (found[label], str(label)))
        chosen.setdefault(identity, commonest)
        if len(found) > 1:
            merged = f"merged the labels {listing(found)} into {quote(chosen[identity])}"
            notes.add("labels merged", f"{merged}; --match-case keeps letter case apart")
    labels = sorted((chosen[i] for i in spellings), key=lambda x: (isinstance(x, str), x))
    position = {spelling.identity(label): i for i, label in enumerate(labels)}
    lookup = [NO_LABEL if value is None else position[spelling.identity(value)] for value in values]
    return Classes(labels, np.array(lookup, np.intp)[rows], source)
