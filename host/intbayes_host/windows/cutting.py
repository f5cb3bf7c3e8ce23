"""Cutting recordings into windows, each of which becomes one row of features."""

from dataclasses import replace

import numpy as np

from ..arrays import Floats, Ints
from ..dataset import Dataset, dataset
from ..errors import InputError
from ..modelfile import Model
from ..modelfile.window_section import Window
from ..reading import Table
from ..reading.notes import listing, quote
from .rates import common_rate, require_rate
from .scales import choose_window

_STRETCHES = 5  # into which a class's only recording is cut


def windowed(
    table: Table, window: int, hop: int | None, test: Table | None = None
) -> tuple[Dataset, Dataset | None]:
    """Return the windows of `table` and of `test`. Remarks are added to each table's `notes`."""
    rate = common_rate(table.rates)
    if test:
        require_rate(test.rates, rate)
    recipe = choose_window(table.X, table.features, window, hop)
    first_rows, y = _labelled_windows(table, recipe)
    if absent := [label for at, label in enumerate(table.labels) if not (y == at).any()]:
        raise InputError(
            f"No window of {window:,} samples fits into any recording of {listing(absent)}. "
            "Record for longer, or give a shorter --window."
        )
    # Room for each class's stretches, between the numbers of the recordings.
    groups = _recording_of(table, first_rows) * len(table.labels) * (_STRETCHES + 1)
    units = {}
    kept = np.ones(len(y), dtype=bool)
    for at, label in enumerate(table.labels):
        mine = y == at
        units["whole recordings" if np.ptp(groups[mine]) else "unbroken stretches"] = True
        if not np.ptp(groups[mine]):
            stretches = _stretches(first_rows[mine], window)
            groups[mine] += 1 + at * _STRETCHES + stretches
            kept[mine] = stretches >= 0
            if test is None:
                table.notes.append(_lone_recording(quote(label), stretches.max() + 1))
    data = _dataset(table, recipe, first_rows[kept], y[kept], groups[kept])
    data = replace(data, units=" and ".join(units), columns=table.columns, rate=rate)
    if test is None:
        return data, None
    first_rows, y = _labelled_windows(test, recipe)
    return data, _dataset(test, recipe, first_rows, y, _recording_of(test, first_rows))


def window_rows(model: Model, table: Table) -> tuple[Floats, Ints]:
    """Return the features of each window of raw rows, and the row at which each begins.

    In a table with labels no window spans two, so `table.y[first_rows]` are the windows' own.
    """
    recipe = model.sections.window
    if recipe is None:
        raise InputError("The model has no windows. Train it with --window.")
    require_rate(table.rates, model.sections.rate)
    first_rows = _first_rows(table, recipe)
    return recipe.describe(table.X, first_rows), first_rows


def _labelled_windows(table: Table, recipe: Window) -> tuple[Ints, Ints]:
    if table.y is None:
        raise InputError("Training and testing need rows with labels.")
    first_rows = _first_rows(table, recipe)
    return first_rows, table.y[first_rows]


def _dataset(table: Table, recipe: Window, first_rows: Ints, y: Ints, groups: Ints) -> Dataset:
    data = dataset(recipe.describe(table.X, first_rows), y, table.labels, recipe.features, groups)
    return replace(data, window=recipe.to_bytes())


def _first_rows(table: Table, recipe: Window) -> Ints:
    """Return where windows begin, as on a board that is reset at every break."""
    missing = np.isnan(table.X.max(axis=1))
    breaks = np.append(missing, True) | np.append(True, missing)
    breaks[[*table.recordings, *table.pauses]] = True
    if table.y is not None:
        breaks[1:-1] |= np.diff(table.y) != 0
    edges = np.flatnonzero(breaks)
    starts, sizes = edges[:-1], np.diff(edges)
    if sizes.max(initial=0) < recipe.length:
        raise InputError(
            f"A window needs {recipe.length:,} samples in a row, from one recording, with one "
            f"label and no missing reading. The longest such run has {sizes.max(initial=0):,}."
        )
    short = (sizes < recipe.length) & ~missing[starts]
    if short.any():
        table.notes.append(_too_short(table, starts[short], sizes[short], recipe.length))
    long = sizes >= recipe.length
    ends = (starts + sizes)[long] - recipe.length + 1
    runs = zip(starts[long], ends, strict=True)
    return np.concatenate([np.arange(start, end, recipe.hop) for start, end in runs])


def _recording_of(table: Table, rows: Ints) -> Ints:
    return np.searchsorted(table.recordings, rows, "right") - 1


def _stretches(first_rows: Ints, length: int) -> Ints:
    """Number consecutive stretches of windows that share no sample. -1 marks those between."""
    stretches = np.full(len(first_rows), -1)
    overlapping = np.searchsorted(first_rows, first_rows[0] + length) - 1
    size = max(1, -(-(len(first_rows) - (_STRETCHES - 1) * overlapping) // _STRETCHES))
    start = 0
    for number in range(_STRETCHES):
        end = len(first_rows) if number == _STRETCHES - 1 else min(start + size, len(first_rows))
        stretches[start:end] = number
        start = int(np.searchsorted(first_rows, first_rows[end - 1] + length))
        if start == len(first_rows):  # what is left overlaps only this stretch
            stretches[end:] = number
            break
    return stretches


def _lone_recording(label: str, stretches: int) -> str:
    if stretches == 1:
        return (
            f"class {label} has one recording, too short to hold any of it out, so the score "
            "says nothing about this class. Record it again, for longer."
        )
    return (
        f"class {label} has one recording, so it is scored on separate stretches of that one. "
        "A second recording would give a stricter test."
    )


def _too_short(table: Table, starts: Ints, sizes: Ints, length: int) -> str:
    numbers = (np.unique(_recording_of(table, starts)) + 1).tolist()
    return (
        f"{sizes.sum():,} samples are unused, in recording{'s' * (len(numbers) > 1)} "
        f"{listing(numbers)} of {len(table.recordings):,}: fewer than the window's {length:,} "
        "come before the file ends, the label changes or a reading is missing."
    )
