"""Reading a table to train on, or the readings that a model asks for."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Label, default_names
from ..errors import InputError
from ..limits import MAX_FEATURES
from .labels import NO_LABEL, Classes, classes_from_column, classes_from_names
from .leaks import is_identifier, leak_reason
from .matching import match_features
from .names import is_label_name
from .notes import Notes, listing, quote
from .pathlabels import count, path_labels
from .readings import take_readings
from .roles import find_label, has_units, refuse_doubtful, repeats_label
from .sheet import Column, Sheet, read_sheet


@dataclass(frozen=True)
class Table:
    features: list[str]
    X: Floats  # rows x features; NaN is a missing reading
    labels: list[Label]  # the distinct classes, sorted, with numbers before words
    y: NDArray[np.intp] | None  # each row's index into `labels`
    recordings: list[int]  # the row at which each file starts
    label_source: str
    left_out: dict[str, str]  # column -> why
    notes: list[str]
    pauses: Sequence[int] = ()  # rows that follow a blank or skipped line, as between takes


def read_table(
    paths: Sequence[str],
    label: str | None = None,
    ignore: Sequence[str] = (),
    *,
    keep: Sequence[str] = (),
    label_from: str | None = None,
    decimal: str | None = None,
) -> Table:
    """Read labelled rows from files, folders or "-" (standard input).

    `label`, `ignore` and `keep` give columns by name or by 1-based number. `label_from` is
    "file" or "folder", and `decimal` is "." or ",". Whatever is not given is worked out.
    """
    notes = Notes()
    sheet = read_sheet(paths, notes, decimal)
    kept = _listed(sheet, keep, "--keep")
    ignored = dict.fromkeys(_listed(sheet, ignore, "--ignore"), "named in --ignore")
    unused = {c: why for c, why in _unusable(sheet).items() if c not in kept} | ignored
    candidates = [c for c in sheet.columns if c not in unused and c not in kept]
    column = _label_column(sheet, candidates, label, label_from)
    classes = _classes(sheet, column, label_from, (), notes)
    for other in candidates:
        if other is not column and (why := _not_a_reading(sheet, other, classes)):
            unused[other] = why
    features = [c for c in sheet.columns if c not in unused and c is not column]
    _check_features(sheet, features, unused)
    if column is None and label_from is None and len(classes.labels) == 1:
        refuse_doubtful(sheet, [c for c in unused if is_identifier(c) and c not in ignored])
        notes.add(
            "hints",
            f"found no label column, so every row is of the one class {quote(classes.labels[0])}. "
            "If that is wrong, give --label or --label-from.",
        )
    _note_lone_rows(sheet, classes, notes)
    names = [c.title for c in features] if sheet.has_header else default_names(len(features))
    left_out = {c.title: unused[c] for c in sheet.columns if c in unused and c is not column}
    return _table(sheet, features, names, classes, left_out, notes, every_row=False)


def read_readings(
    paths: Sequence[str],
    features: Sequence[str],
    *,
    need_labels: bool = False,
    classes: Sequence[Label] = (),
    label: str | None = None,
    label_from: str | None = None,
    decimal: str | None = None,
) -> Table:
    """Read exactly a model's `features`, in that order.

    Every row is returned, with labels if all rows plainly have one. With `need_labels`, labels
    are required and rows without one are left out. Labels take the spelling in `classes`.
    """
    notes = Notes()
    sheet = read_sheet(paths, notes, decimal)
    columns = match_features(sheet, list(features), label, notes)
    unused = _unusable(sheet)
    spare = [c for c in sheet.columns if c not in columns and c not in unused]
    found: Classes | None
    try:
        column = _label_column(sheet, spare, label, label_from, lone=len(spare) == 1)
        found = _classes(sheet, column, label_from, classes, notes if need_labels else Notes())
        if not label and not label_from:
            _require_known(sheet, found, classes)
    except InputError:
        if need_labels or label:
            raise
        column, found = None, None
    if found and not need_labels:
        only_a_file_name = not column and not label_from and len(found.labels) == 1
        if only_a_file_name or NO_LABEL in found.y:
            found = None
    others = [c for c in sheet.columns if c not in columns and c is not column]
    left_out = {c.title: "not one of the model's features" for c in others}
    return _table(sheet, columns, list(features), found, left_out, notes, every_row=not need_labels)


def _note_lone_rows(sheet: Sheet, classes: Classes, notes: Notes) -> None:
    for index in np.flatnonzero(np.bincount(classes.y[classes.y != NO_LABEL]) == 1):
        notes.add(
            "classes with one row",
            f"{sheet.place(int(np.argmax(classes.y == index)))}: this is the only row of class "
            f"{quote(classes.labels[index])}. Check its spelling.",
        )


def _listed(sheet: Sheet, entries: Sequence[str], flag: str) -> list[Column]:
    """Return the columns in `entries`, each of which is a name or several with commas between."""
    lists = ([entry] if sheet.named(entry) else entry.split(",") for entry in entries)
    return [sheet.find(name.strip(), flag) for names in lists for name in names]


def _unusable(sheet: Sheet) -> dict[Column, str]:
    """Return the columns that can be neither the label nor a feature, with the reasons."""
    reasons = {}
    for column in sheet.columns:
        if column.is_empty and not is_label_name(column.name):
            reasons[column] = "empty"
        elif leak := leak_reason(column, sheet.has_header):
            remedy = "" if column.is_text else " (--keep uses it anyway)"
            reasons[column] = f"{leak}, which could leak the label{remedy}"
    return reasons


def _label_column(
    sheet: Sheet, spare: list[Column], label: str | None, label_from: str | None, lone: bool = False
) -> Column | None:
    if label is not None and label_from:
        raise InputError("Give --label or --label-from, not both.")
    if label is not None:
        return sheet.find(label, "--label")
    if label_from:
        return None
    column = find_label(sheet, spare)
    if not column and lone and count(path_labels(sheet.paths, None)[0]) == 1:
        return spare[0]
    return column


def _classes(
    sheet: Sheet, column: Column | None, source: str | None, known: Sequence[Label], notes: Notes
) -> Classes:
    if column:
        return classes_from_column(sheet, column, known, notes)
    return classes_from_names(sheet, *path_labels(sheet.paths, source), known, notes)


def _require_known(sheet: Sheet, found: Classes, known: Sequence[Label]) -> None:
    if len(known) > 1 and not set(found.labels) & set(known):
        raise InputError(
            f"{sheet.name}: the labels in {found.source} are none of the classes "
            f"{listing(known)}. Add the labels, or name their column with --label."
        )


def _not_a_reading(sheet: Sheet, column: Column, classes: Classes) -> str | None:
    if repeats_label(column, classes.y, sheet):
        return "the label over again"
    if column.is_empty:
        return "empty"
    if not column.is_text or column.is_truth:
        return None
    example = quote(next(iter(column.words)))
    if has_units(column):
        raise InputError(
            f"{sheet.name}: {column.mention} has text around its numbers, as in "
            f"{example}. Save plain numbers, or leave it out with --ignore {column.index + 1}."
        )
    return f"text, such as {example}"


def _check_features(sheet: Sheet, features: list[Column], unused: dict[Column, str]) -> None:
    if not features:
        reasons = "".join(f" {quote(c.title)} is {why}." for c, why in list(unused.items())[:5])
        raise InputError(f"{sheet.name}: no column of readings is left to train on.{reasons}")
    if len(features) > MAX_FEATURES:
        raise InputError(
            f"{sheet.name}: {len(features):,} features, but the limit is {MAX_FEATURES:,}. "
            "Leave some out with --ignore."
        )
    for column in features:
        if column.is_empty or column.is_text and not column.is_truth:
            raise InputError(
                f"{sheet.name}: {column.mention} holds no numbers, so it cannot be a feature."
            )
        sheet.require_everywhere(column, "Name it the same in both, or leave it out with --ignore.")


def _table(
    sheet: Sheet,
    features: list[Column],
    names: list[str],
    classes: Classes | None,
    left_out: dict[str, str],
    notes: Notes,
    every_row: bool,
) -> Table:
    wanted = np.ones(len(sheet.cells), bool)
    labels, y = (classes.labels, classes.y) if classes else ([], None)
    if y is not None and not every_row:
        wanted = (y != NO_LABEL) & ~sheet.broken
        used = np.bincount(y[wanted], minlength=len(labels)) > 0
        labels = [label for label, is_used in zip(labels, used, strict=True) if is_used]
        y = (np.cumsum(used) - 1)[y[wanted]]
    sizes = np.add.reduceat(wanted, sheet.starts, dtype=np.intp)
    recordings = (np.cumsum(sizes) - sizes)[sizes > 0].tolist()
    X = take_readings(sheet, features, wanted, notes)
    source = classes.source if classes else "none"
    return Table(
        names, X, labels, y, recordings, source, left_out, notes.lines(), _pauses(sheet, wanted)
    )


def _pauses(sheet: Sheet, wanted: NDArray[np.bool_]) -> list[int]:
    steps = np.diff(sheet.lines[wanted])
    usual = steps[steps > 0].min(initial=2)  # 2 in a file with a blank line after every row
    return (np.flatnonzero(steps > usual) + 1).tolist()
