"""Deciding where the labels are when the user has not said."""

import re

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from .names import is_label_name, may_be_label_name
from .notes import listing, quote
from .pathlabels import FROM_FOLDERS, count, path_labels
from .sheet import Column, Sheet

_WITH_UNIT = re.compile(r"([^\W\d]+ ?[:=] ?|[$€£] ?)?[-+]?\d[\d.,]* ?[^\d]{0,6}")
_REMARKS = re.compile(r"(notes?|comments?|remarks?|description|file ?(name)?)", re.IGNORECASE)


def find_label(sheet: Sheet, columns: list[Column]) -> Column | None:
    """Return the label among `columns`, or None if the names of the files give the classes."""
    named = [column for column in columns if is_label_name(column.name)]
    if named:
        return _only(sheet, [column for column in named if _repeats(column)] or named)
    names, source = path_labels(sheet.paths, None)
    by_path = np.unique(names, return_inverse=True)[1][sheet.file_indexes()]
    header = [column.name for column in sheet.columns]
    likely = [c for c in columns if may_be_label_name(c.name, header) and _has_few_values(c)]
    texts = [column for column in columns if _could_be_text_label(column)]
    texts = [column for column in texts if not column.is_truth] or texts
    if count(names) == 1:
        if found := [column for column in likely if column in texts] or texts or likely:
            return _only(sheet, found + [c for c in likely if c.name.lower() == "y"])
        return _numeric_label(sheet, columns)
    texts = [column for column in texts if not column.is_truth]
    texts += [column for column in likely if column.name.lower() == "y" and _is_coded(column)]
    if not texts:
        return None
    label = _only(sheet, texts)
    within_files = _pair_count(_codes(label), sheet.file_indexes()) > len(sheet.paths)
    if _same_groups(_codes(label), by_path) or (within_files and source != FROM_FOLDERS):
        return label
    raise InputError(
        f"{sheet.name}: the label could be column {quote(label.title)} or {source}. Give "
        f"--label {label.index + 1} or --label-from {'folder' if source == FROM_FOLDERS else 'file'}."
    )


def repeats_label(column: Column, y: NDArray[np.intp], sheet: Sheet) -> bool:
    """Whether the column is the label over again, such as `class_id` beside `species`."""
    unnamed_last = not column.name and column is sheet.columns[-1]
    suspect = unnamed_last or is_label_name(column.name) or may_be_label_name(column.name, [])
    return suspect and y.max() > 0 and _same_groups(_codes(column), y)


def has_units(column: Column) -> bool:
    """Whether a text column is really readings, written like 21.5C or temp:21.5."""
    matches = sum(bool(_WITH_UNIT.fullmatch(word)) for word in column.words)
    return column.is_text and len(column.words) > 10 and matches > 0.9 * len(column.words)


def _codes(column: Column) -> NDArray[np.intp]:
    return np.unique(column.cells.view(np.int64), return_inverse=True)[1]


def _pair_count(first: NDArray[np.intp], second: NDArray[np.intp]) -> int:
    return len(np.unique(first * (second.max() + 2) + second))


def _same_groups(first: NDArray[np.intp], second: NDArray[np.intp]) -> bool:
    return _pair_count(first, second) == len(np.unique(first)) == len(np.unique(second))


def _only(sheet: Sheet, candidates: list[Column]) -> Column:
    """Return the one candidate. Of several that say the same, prefer words to numbers."""
    first, *others = sorted(dict.fromkeys(candidates), key=lambda column: not column.is_text)
    if all(_same_groups(_codes(first), _codes(other)) for other in others):
        return first
    raise InputError(
        f"{sheet.name}: the label could be any of {listing(c.title for c in [first, *others])}. "
        "Name one with --label."
    )


def _repeats(column: Column) -> bool:
    return column.is_text or _has_few_values(column)


def _could_be_text_label(column: Column) -> bool:
    if not column.is_text or _REMARKS.fullmatch(column.name) or has_units(column):
        return False
    rows, distinct = len(column.cells), _codes(column).max() + 1
    filled = column.words.total() + column.number_count > rows / 4
    return (
        filled and (distinct > 1 or not column.name) and (distinct <= 20 or distinct < 0.9 * rows)
    )


def _has_few_values(column: Column) -> bool:
    if column.is_text:
        return _could_be_text_label(column)
    values = np.unique(column.numbers())
    whole = bool((values == np.round(values)).all())
    return whole and 2 <= len(values) <= min(20, len(column.cells) / 2) or _is_coded(column)


def _is_coded(column: Column) -> bool:
    """Whether it holds whole numbers counted from about 0, each used several times."""
    head = column.cells[:100]
    if column.is_text or (head[np.isfinite(head)] % 1).any():
        return False
    values = np.unique(column.numbers())
    if not 2 <= len(values) <= len(column.cells) / 2 or (values % 1).any():
        return False
    gaps = values[-1] - values[0] + 1 - len(values)
    return bool(-1 <= values[0] <= 3 and gaps <= 3)


def _in_runs(column: Column) -> bool:
    """Whether each value's rows lie together, as when classes are logged one after another."""
    values = column.numbers()
    return np.count_nonzero(np.diff(values)) < 2 * len(np.unique(values))


def _numeric_label(sheet: Sheet, columns: list[Column]) -> Column | None:
    """Find a label that only its values give away, or None if all columns look like readings."""
    numeric = [column for column in columns if not column.is_text]
    if len(numeric) < 2:
        return None
    coded = [column for column in numeric if _is_coded(column)]
    ends = [column for column in (numeric[-1], numeric[0]) if column in coded]
    if grouped := [column for column in ends if _in_runs(column)]:
        return grouped[0]
    if ends and len(coded) <= len(numeric) / 2 and (ends[0] is numeric[-1] or len(coded) == 1):
        return ends[0]
    if doubtful := ends or coded or [c for c in (numeric[-1], numeric[0]) if _has_few_values(c)]:
        raise InputError(
            f"{sheet.name}: cannot tell whether {quote(doubtful[0].title)} is the label or a "
            f"reading. Name the label, as in --label {doubtful[0].index + 1}, or give "
            "--label-from file if the rows are all one class."
        )
    return None
