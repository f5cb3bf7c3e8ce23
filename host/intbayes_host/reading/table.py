"""Reading a table to train on, or the readings that a model asks for."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Label, default_names
from ..errors import InputError
from ..modelfile.data_sections import Columns
from . import features as choosing
from .clocks import climbs
from .column import Column
from .labels import NO_LABEL, Classes, Spelling, classes_from_column, classes_from_names
from .leaks import ROW_NUMBER, TIME
from .matching import match_features, present_features
from .notation import Hints
from .notes import Notes, listing, quote
from .pathlabels import path_labels
from .plausible import check_mostly_read, check_plausible
from .rates import file_rates
from .readings import take_readings
from .sheet import Sheet, read_sheet
from .sounds import Sounds, read_sounds
from .sources import find_files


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
    rates: Mapping[str, float] = field(default_factory=dict)  # in hertz, by file, where known
    columns: Columns | None = None  # where the features stood, for the model to remember


def read_table(
    paths: Sequence[str],
    label: str | None = None,
    ignore: Sequence[str] = (),
    *,
    keep: Sequence[str] = (),
    label_from: str | None = None,
    decimal: str | None = None,
    match_case: bool = False,
    rate: float | None = None,
    absent: float | None = None,
) -> Table:
    """Read labelled rows from files, folders or "-" (standard input).

    `label`, `ignore` and `keep` give columns by name or by 1-based number. `label_from` is
    "file" or "folder", and `decimal` is "." or ",". `match_case` keeps labels apart that differ
    in letter case, and `rate` is in hertz. Whatever is not given is worked out. If training will
    be given a value for `absent` readings, a file may lack columns that others have.
    """
    notes = Notes()
    files = find_files(paths, notes)
    if sounds := read_sounds(files, notes, rate):
        return _sound_table(sounds, label, ignore, label_from, Spelling(match_case), notes)
    sheet = read_sheet(files, notes, Hints(decimal, label))
    kept, ignored = sheet.listed(keep, "--keep"), sheet.listed(ignore, "--ignore")
    unused = {c: why for c, why in choosing.unusable(sheet).items() if c not in kept}
    by_name = sheet.listed(_plain(ignore), "--ignore")
    ignored = [c for c in ignored if c not in kept or c in by_name]
    unused |= dict.fromkeys(ignored, "named in --ignore")
    spare = [c for c in sheet.columns if c not in unused and c not in kept]
    guessing = label is None and not label_from
    column = choosing.named_label(sheet, label, label_from)
    column = choosing.guessed_label(sheet, spare) if guessing else column
    classes = _classes(sheet, column, label_from, Spelling(match_case), notes)
    labelling = (column.members or (column,)) if column else ()
    unused |= choosing.not_readings(sheet, spare, column, classes)
    if absent is not None:  # then a named column without a value is a constant one
        unused = {c: why for c, why in unused.items() if not (why == "empty" and c.name)}
    unused = {c: unused[c] for c in sheet.columns if c in unused and c not in labelling}
    features = [c for c in sheet.columns if c not in unused and c not in labelling]
    choosing.check_features(sheet, features, unused, absent is not None)
    if guessing:
        check_plausible(sheet, features, column, classes, notes)
    if guessing and column is None and len(classes.labels) == 1:
        choosing.refuse_lost_label(sheet, [c for c in unused if c not in ignored])
        notes.add(
            "hints",
            f"found no label column, so every row is of the one class {quote(classes.labels[0])}. "
            "If that is wrong, give --label or --label-from.",
        )
    _note_lone_rows(sheet, classes, notes)
    names = [c.title for c in features] if sheet.has_header else default_names(len(features))
    pairs = zip(names, features, strict=True)
    words = {name: choosing.words_of(sheet, c) for name, c in pairs if c.is_text}
    timed = [c for c, why in unused.items() if why.startswith((TIME, ROW_NUMBER))]
    clocks = [c.index for c in timed if not c.is_text and climbs(np.diff(c.numbers()))]
    places = [c.index for c in features], [c.index for c in labelling]
    columns = Columns(len(sheet.columns), *places, clocks, words, absent is not None)
    rates = file_rates(sheet, [*unused, *kept], rate)
    table = _table(sheet, dict(zip(names, features, strict=True)), words, classes, notes, False)
    check_mostly_read(sheet, len(features), notes)
    left_out = {c.title: why for c, why in unused.items()}
    return replace(table, left_out=left_out, rates=rates, columns=columns)


def read_readings(
    paths: Sequence[str],
    features: Sequence[str],
    *,
    need_labels: bool = False,
    classes: Sequence[Label] = (),
    columns: Columns | None = None,
    blank_rows: bool = False,
    label: str | None = None,
    label_from: str | None = None,
    decimal: str | None = None,
    match_case: bool = False,
    rate: float | None = None,
) -> Table:
    """Read exactly a model's `features`, in that order. `columns` are its training file's.

    Every row is returned, with labels if all rows plainly have one. With `need_labels`, labels
    are required and rows without one are left out. Labels take the spelling in `classes`.
    With `blank_rows`, a line of bare separators is a row of missing readings.
    """
    notes = Notes()
    files = find_files(paths, notes)
    if sounds := read_sounds(files, notes, rate):
        sounds = sounds.only(features)
        if need_labels:
            return _sound_table(sounds, label, (), label_from, Spelling(match_case, classes), notes)
        table = Table(sounds.channels, sounds.X, [], None, sounds.starts, "none", {}, notes.lines())
        return replace(table, rates=sounds.rates)
    sheet = read_sheet(files, notes, Hints(decimal, label, blank_rows))
    column = choosing.named_label(sheet, label, label_from)
    given = (column.members or (column,)) if column else ()
    present = present_features(sheet, list(features), columns)
    chosen = match_features(sheet, present, given, columns, classes)
    others = [c for c in sheet.columns if c not in chosen]
    found: Classes | None
    try:
        if not label and not label_from:
            unused = choosing.unusable(sheet)
            column = choosing.guessed_label(sheet, [c for c in others if c not in unused], True)
        spelling = Spelling(match_case, classes)
        found = _classes(sheet, column, label_from, spelling, notes if need_labels else Notes())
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
    rates = file_rates(sheet, others, rate)
    named = dict(zip(present, chosen, strict=True))
    table = _table(sheet, named, columns.words if columns else {}, found, notes, not need_labels)
    if len(present) < len(features):
        X = np.full((len(table.X), len(features)), np.nan)
        X[:, np.isin(features, present)] = table.X
        table = replace(table, features=list(features), X=X)
    left_out = {c.title: "not one of the model's features" for c in others if c is not column}
    return replace(table, left_out=left_out, rates=rates)


def _sound_table(
    sounds: Sounds,
    label: str | None,
    ignore: Sequence[str],
    label_from: str | None,
    spelling: Spelling,
    notes: Notes,
) -> Table:
    if label:
        raise InputError("WAV files have no column for --label. Give --label-from file or folder.")
    ignored = [name.strip() for entry in ignore for name in entry.split(",")]
    sounds.only(ignored)  # which checks them
    if not (kept := [name for name in sounds.channels if name not in ignored]):
        raise InputError("--ignore leaves no channel.")
    names, source = path_labels(sounds.paths, label_from)
    if len(set(names)) == 1:  # nothing shows that the rate in `record`'s names is not the label's
        names = [re.sub(r"(?<=.)_[\d.]+Hz$", "", name) for name in names]
    found = classes_from_names(sounds, names, source, spelling, notes)
    left_out = dict.fromkeys(ignored, "named in --ignore")
    rest = sounds.starts, found.source, left_out, notes.lines(), (), sounds.rates
    return Table(kept, sounds.only(kept).X, found.labels, found.y, *rest)


def _plain(entries: Sequence[str]) -> list[str]:
    """Return those without wildcards, as --keep makes exceptions to the others."""
    return [entry for entry in entries if "*" not in entry and "?" not in entry]


def _note_lone_rows(sheet: Sheet, classes: Classes, notes: Notes) -> None:
    for index in np.flatnonzero(np.bincount(classes.y[classes.y != NO_LABEL]) == 1):
        notes.add(
            "classes with one row",
            f"{sheet.place(int(np.argmax(classes.y == index)))}: this is the only row of class "
            f"{quote(classes.labels[index])}. Check its spelling.",
        )


def _classes(
    sheet: Sheet, column: Column | None, source: str | None, spelling: Spelling, notes: Notes
) -> Classes:
    if column:
        return classes_from_column(sheet, column, spelling, notes)
    return classes_from_names(sheet, *path_labels(sheet.paths, source), spelling, notes)


def _require_known(sheet: Sheet, found: Classes, known: Sequence[Label]) -> None:
    if len(known) > 1 and not set(found.labels) & set(known):
        raise InputError(
            f"{sheet.name}: the labels in {found.source} are none of the classes "
            f"{listing(known)}. Add the labels, or name their column with --label."
        )


def _table(
    sheet: Sheet,
    features: dict[str, Column],
    words: dict[str, list[str]],
    classes: Classes | None,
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
    columns = [choosing.coded(c, words[n]) if n in words else c for n, c in features.items()]
    X = take_readings(sheet, columns, wanted, notes)
    source = classes.source if classes else "none"
    return Table(
        list(features), X, labels, y, recordings, source, {}, notes.lines(), _pauses(sheet, wanted)
    )


def _pauses(sheet: Sheet, wanted: NDArray[np.bool_]) -> list[int]:
    steps = np.diff(sheet.lines[wanted])
    usual = min(np.unique(steps[steps > 0]), default=1)  # more if every row takes several lines
    return (np.flatnonzero(steps > usual) + 1).tolist()
