"""Cutting recordings into windows, each of which becomes one row of features."""

from dataclasses import replace

import numpy as np

from ..arrays import Floats, Ints
from ..dataset import Dataset, check_size, dataset
from ..errors import InputError
from ..modelfile import Model
from ..reading import Table
from ..reading.notes import listing, quote
from .choices import STATISTICS, Choice
from .rates import common_rate, require_rate
from .scales import Recipes, check_window

_STRETCHES = 5  # into which a class's only recording is cut


def windowed(
    table: Table,
    window: int,
    hop: int | None,
    test: Table | None = None,
    choice: Choice = STATISTICS,
) -> tuple[Dataset, Dataset | None]:
    """Return the windows of `table` and of `test`. Remarks are added to each table's `notes`."""
    return Windows(table, window, hop, test).datasets(choice)


class Windows:
    """Where a table's windows lie, whatever describes them. The hop defaults to half of one."""

    def __init__(self, table: Table, length: int, hop: int | None, test: Table | None) -> None:
        self._table, self._test = table, test
        self.length, self.hop = length, length // 2 if hop is None else hop
        self.rate = common_rate(table.rates)
        if test:
            require_rate(test.rates, self.rate)
        check_window(self.length, self.hop, table.features)
        self._recipes = Recipes(table.X, table.features, self.rate)
        first_rows, y = self._labelled(table)
        if absent := [label for at, label in enumerate(table.labels) if not (y == at).any()]:
            raise InputError(
                f"No window of {length:,} samples fits into any recording of {listing(absent)}. "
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
                stretches = _stretches(first_rows[mine], length)
                groups[mine] += 1 + at * _STRETCHES + stretches
                kept[mine] = stretches >= 0
                if test is None:
                    table.notes.append(_lone_recording(quote(label), stretches.max() + 1))
        self._first_rows = first_rows[kept]
        bare = dataset(np.zeros((kept.sum(), 1)), y[kept], table.labels, [""], groups[kept])
        # The windows without their features, from which to pick some.
        self.bare = replace(bare, units=" and ".join(units), columns=table.columns, rate=self.rate)

    def described(self, choice: Choice, some: Dataset) -> Dataset:
        """Return `some`, which is all or part of `bare`, with those features."""
        recipe = self._recipes.window(choice, self.length, self.hop)
        check_size(len(recipe.features), len(some.labels))
        X = np.zeros((len(some.y), len(recipe.features)))
        X[some.rows] = recipe.describe(self._table.X, self._first_rows[some.rows])
        return replace(some, X=X, features=recipe.features, window=recipe.to_bytes())

    def datasets(self, choice: Choice) -> tuple[Dataset, Dataset | None]:
        data, test = self.described(choice, self.bare), self._test
        if test is None:
            return data, None
        recipe = self._recipes.window(choice, self.length, self.hop)
        first_rows, y = self._labelled(test)
        X, groups = recipe.describe(test.X, first_rows), _recording_of(test, first_rows)
        return data, replace(dataset(X, y, test.labels, data.features, groups), window=data.window)

    def _labelled(self, table: Table) -> tuple[Ints, Ints]:
        if table.y is None:
            raise InputError("Training and testing need rows with labels.")
        first_rows = _first_rows(table, self.length, self.hop)
        return first_rows, table.y[first_rows]


def window_rows(model: Model, table: Table) -> tuple[Floats, Ints]:
    """Return the features of each window of raw rows, and the row at which each begins.

    In a table with labels no window spans two, so `table.y[first_rows]` are the windows' own.
    """
    recipe = model.sections.window
    if recipe is None:
        raise InputError("The model has no windows. Train it with --window.")
    require_rate(table.rates, model.sections.rate)
    first_rows = _first_rows(table, recipe.length, recipe.hop)
    return recipe.describe(table.X, first_rows), first_rows


def runs(table: Table, at_gaps: bool = True) -> tuple[Ints, Ints]:
    """Return the start and size of each run of rows between breaks. A missing row is its own."""
    missing = np.isnan(table.X.max(axis=1)) & at_gaps
    breaks = np.append(missing, True) | np.append(True, missing)
    breaks[[*table.recordings, *table.pauses]] = True
    if table.y is not None:
        breaks[1:-1] |= np.diff(table.y) != 0
    edges = np.flatnonzero(breaks)
    return edges[:-1], np.diff(edges)


def _first_rows(table: Table, length: int, hop: int) -> Ints:
    """Return where windows begin, as on a board that is reset at every break."""
    starts, sizes = runs(table)
    if sizes.max(initial=0) < length:
        raise InputError(
            f"A window needs {length:,} samples in a row, from one recording, with one "
            f"label and no missing reading. The longest such run has {sizes.max(initial=0):,}."
        )
    short = (sizes < length) & ~np.isnan(table.X[starts].max(axis=1))
    if short.any():
        table.notes.append(_too_short(table, starts[short], sizes[short], length))
    long = sizes >= length
    ends = (starts + sizes)[long] - length + 1
    pairs = zip(starts[long], ends, strict=True)
    return np.concatenate([np.arange(start, end, hop) for start, end in pairs])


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
