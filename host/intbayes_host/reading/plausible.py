"""The safety net: stopping when what was read is unlikely to be what the file means."""

import numpy as np

from ..errors import InputError
from .column import Column
from .labels import NO_LABEL, Classes
from .names import is_label_name, is_sensor_name
from .notes import Notes, listing, quote
from .sheet import Sheet

_CHATTER = {"start", "begin", "end", "stop", "ready", "done", "ok", "starting", "connected"}


def check_plausible(
    sheet: Sheet, features: list[Column], label: Column | None, classes: Classes, notes: Notes
) -> None:
    """Doubt a label that the user did not name."""
    y, labels = classes.y[classes.y != NO_LABEL], classes.labels
    lone = [labels[at] for at in np.flatnonzero(np.bincount(y) == 1)]
    insist = f"--label {label.flag}" if label else f"--label-from {classes.source.split()[1]}"
    if len(y) == 1:
        raise InputError(f"{sheet.name}: only one row of readings. Save a row for each sample.")
    if len(lone) > max(3, len(labels) / 2):
        raise InputError(
            f"{sheet.name}: {len(lone):,} of the {len(labels):,} classes in {classes.source} have "
            f"a single row, such as {listing(lone[:3])}. Name the column of classes with --label, "
            f"or give {insist} if this is right."
        )
    words = sorted(word for word in notes.lone_words if word.lower() not in _CHATTER)
    if not label and len(labels) == 1 and len(words) > 1:
        raise InputError(
            f"{sheet.name}: no column holds a label, but {listing(words)} stand on lines of their "
            f"own. Put each row's label on its line, or give {insist} if all rows are one class."
        )
    sizes = np.diff(np.flatnonzero(np.diff(sheet.lines) > 1))
    size = int(np.median(sizes)) if len(sheet.columns) == 1 and len(sizes) > 2 else 0
    if 1 < size <= 16 and (sizes == size).mean() > 0.9:
        raise InputError(
            f"{sheet.name}: the numbers come in groups of {size}, as if each reading were on its "
            f"own line. Write a sample on one line, or give {insist} if each number is a sample."
        )
    if not label or not label.is_text or is_label_name(label.name) or label.members:
        return
    period = len(labels)
    take_turns = 2 * period <= len(y) and (y[period:] == y[:-period]).mean() > 0.9
    names_a_value = take_turns and len(features) == 1 and label.index < features[0].index
    if period > 1 and (names_a_value or all(is_sensor_name(str(name)) for name in labels)):
        raise InputError(
            f"{sheet.name}: {listing(labels)} in {label.mention} look like the names of readings, "
            "each on its own line. Write a sample on one line, or as lines such as "
            f"{quote(f'{labels[0]}: 1.5')}. If they are classes, give {insist}."
        )


def check_mostly_read(sheet: Sheet, features: int, notes: Notes) -> None:
    rows = len(sheet.cells)
    for kind, most in ("lines skipped", 3 * rows + 20), ("mistyped cells", rows * features / 2):
        if notes.counts[kind] > most:
            raise InputError(
                f"{sheet.name}: {notes.counts[kind]:,} {kind} against {rows:,} rows, so it does "
                f"not look like a table. The first: {notes.first[kind]}. Remove or correct them."
            )
