"""Deciding where the labels are when the user has not said."""

import re

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from .cells import EMPTY, word_indexes
from .column import Column
from .names import is_label_name, may_be_label_name
from .notes import listing
from .pathlabels import FROM_FOLDERS, count, path_labels
from .sheet import Sheet

_NEARLY_A_NUMBER = re.compile(
    r"([^\W\d]+ ?[:=] ?|[$€£(] ?)?[-+]?\d[\d.,]* ?([^\d]{0,6}|[;:|]\D.*)|\D{0,9}\d+\.\d+\D*"
)
_REMARKS = re.compile(r"(notes?|comments?|remarks?|description|file ?(name)?)", re.IGNORECASE)


def find_label(sheet: Sheet, columns: list[Column]) -> Column | None:
    """Return the label among `columns`, or None if the names of the files give the classes."""
    declared = [c for c in columns if sheet.roles.get(c.name) in ("c", "class")]
    if named := declared or _named_labels(columns):
        return _only(sheet, named)
    header = [column.name for column in sheet.columns]
    likely = [column for column in columns if may_be_label_name(column.name, header)]
    texts = [column for column in columns if _could_be_text_label(column)]
    called_y = [column for column in likely if column.name.lower() == "y"]
    rivals = texts + [column for column in called_y if _is_coded(column)]
    names, source = path_labels(sheet.paths, None)
    if count(names) > 1:
        return _rather_than_paths(sheet, rivals, names, source)
    likely = [column for column in likely if has_few_values(column)]
    if found := [c for c in likely if c.is_text] or rivals or likely or called_y:
        return _only(sheet, found)
    return _numeric_label(sheet, columns)


def refuse_doubtful(sheet: Sheet, columns: list[Column]) -> None:
    """Before all rows are taken as one class, stop if one of these columns might be the label."""
    for column in filter(has_few_values, columns):
        raise InputError(
            f"{sheet.name}: cannot tell whether {column.mention} is the label. Name the label, as "
            f"in --label {column.flag}, or give --label-from file if all rows are one class."
        )


def _named_labels(columns: list[Column]) -> list[Column]:
    """Go by name, but let a measurement called `activity`, or a text beside `label`, lose."""
    named = [column for column in columns if is_label_name(column.name)]
    plain = [column for column in named if column.name.lower() in ("label", "class", "target")]
    classes = [column for column in named if column.is_text or has_few_values(column)]
    label = [column for column in classes if column.name.lower() == "label"]
    if label and label[0].is_text:
        return [column for column in classes if column in label or not column.is_text]
    return classes or plain or [column for column in named if column.is_empty]


def _rather_than_paths(
    sheet: Sheet, rivals: list[Column], names: list[str], source: str
) -> Column | None:
    """Choose between the classes that the paths give and a column that could be the label."""
    last = next((c for c in sheet.columns[::-1] if not c.is_text), sheet.columns[-1])
    if not rivals and (last.name or not _is_coded(last) or _changes(last) > len(last.cells) / 10):
        return None
    label, files = _only(sheet, rivals or [last]), sheet.file_indexes()
    if _same_groups(label.codes, np.unique(names, return_inverse=True)[1][files]):
        return label if rivals else None
    varies_within_files = _pair_count(label.codes, files) > len(sheet.paths)
    if rivals and varies_within_files and not label.members and source != FROM_FOLDERS:
        return label
    raise InputError(
        f"{sheet.name}: the label could be {label.mention} or {source}. Give --label "
        f"{label.flag} or --label-from {'folder' if source == FROM_FOLDERS else 'file'}."
    )


def repeats_label(column: Column, y: NDArray[np.intp], sheet: Sheet) -> bool:
    """Whether the column is the label over again, such as `class_id` beside `species`."""
    unnamed_last = not column.name and column is sheet.columns[-1]
    header = [other.name for other in sheet.columns]
    suspect = (
        column.members
        or unnamed_last
        or is_label_name(column.name)
        or may_be_label_name(column.name, header)
    )
    return bool(suspect) and has_few_values(column) and _same_groups(column.codes, y)


def hides_readings(column: Column) -> bool:
    """Whether a text column is really readings, in several units or with other text around them."""
    matches = sum(bool(_NEARLY_A_NUMBER.fullmatch(word)) for word in column.words)
    return column.is_text and len(column.words) > 10 and matches > 0.9 * len(column.words)


def _pair_count(first: NDArray[np.intp], second: NDArray[np.intp]) -> int:
    return len(np.unique(first * (second.max() + 2) + second))


def _same_groups(first: NDArray[np.intp], second: NDArray[np.intp]) -> bool:
    return _pair_count(first, second) == len(np.unique(first)) == len(np.unique(second))


def _only(sheet: Sheet, candidates: list[Column]) -> Column:
    """Return the one candidate. Of several that say the same, prefer words to numbers."""
    first, *others = sorted(dict.fromkeys(candidates), key=lambda column: not column.is_text)
    if all(_same_groups(first.codes, other.codes) for other in others):
        return first
    names = listing(c.flag if c.members else c.title for c in [first, *others])
    raise InputError(f"{sheet.name}: the label could be any of {names}. Name one with --label.")


def _could_be_text_label(column: Column) -> bool:
    if not column.is_text or _REMARKS.fullmatch(column.name) or hides_readings(column):
        return False
    rows, distinct = len(column.cells), column.codes.max() + 1
    filled = (word_indexes(column.cells) != EMPTY).mean() > 0.25
    return bool(filled and len(column.words) > 1 and (distinct <= 20 or distinct < 0.9 * rows))


def has_few_values(column: Column) -> bool:
    if column.is_text:
        return _could_be_text_label(column)
    values = np.unique(column.numbers())
    few = 2 <= len(values) <= min(20, len(column.cells) / 2)
    return few and not (values % 1).any() or _is_coded(column)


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


def _changes(column: Column) -> int:
    """Count changes from row to row: few, when classes are logged one after another."""
    return int(np.count_nonzero(np.diff(column.numbers())))


def _numeric_label(sheet: Sheet, columns: list[Column]) -> Column | None:
    """Find a label that only its values give away, or None if all columns look like readings."""
    numeric = [column for column in columns if not column.is_text and not column.is_empty]
    if len(numeric) < 2:
        return None
    first, last = numeric[0], numeric[-1]
    coded = [column for column in numeric if _is_coded(column)]
    for column in (last, first):
        if column in coded and _changes(column) < 2 * len(np.unique(column.numbers())):
            return column
    if last in coded and len(coded) <= len(numeric) / 2:
        return last
    if coded == [first]:
        return first
    if not last.name and list(filter(has_few_values, numeric)) == [last]:
        return last
    refuse_doubtful(sheet, [last, first, *coded])
    return None
