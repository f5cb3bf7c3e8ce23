"""Finding a model's features among a sheet's columns."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from ..arrays import Label, default_names
from ..errors import InputError
from ..modelfile.data_sections import Columns
from .clocks import climbs, is_steady
from .column import Column
from .leaks import leak_reason
from .names import key
from .notes import listing
from .roles import find_label
from .sheet import Sheet


def present_features(sheet: Sheet, features: list[str], trained: Columns | None) -> list[str]:
    """Return the features to look for: all, unless the model has a value for absent ones."""
    if not (trained and trained.sparse and sheet.has_header):
        return features
    titles = {key(column.title) for column in sheet.columns}
    return [name for name in features if key(name) in titles] or features


def match_features(
    sheet: Sheet,
    features: list[str],
    given: Sequence[Column],
    trained: Columns | None,
    classes: Sequence[Label],
) -> list[Column]:
    """Find the features by name, or by position where either side has none."""
    exact = {column.name: column for column in sheet.columns}
    named = [exact.get(name) or sheet.named(name) for name in features]
    columns = list(dict.fromkeys(column for column in named if column))
    if sheet.has_header and len(columns) < len(features):
        if features != default_names(len(features)):
            missing = [name for name, column in zip(features, named, strict=True) if not column]
            raise InputError(
                f"{sheet.name}: the model needs the column(s) {listing(missing or features)}, but "
                f"the columns are {listing(column.title for column in sheet.columns)}."
            )
    if not sheet.has_header or len(columns) < len(features):
        columns = _as_in_training(sheet, trained, features, classes) if trained else []
        if not columns or set(columns) & set(given):
            columns = _by_position(sheet, len(features), given, classes)
    for column in () if trained and trained.sparse else columns:
        sheet.require_everywhere(column, "The model needs it.")
    return columns


def _as_in_training(
    sheet: Sheet, trained: Columns, features: list[str], classes: Sequence[Label]
) -> list[Column]:
    """Return the features if the columns are like the training file's, or like it less a label."""
    if len(sheet.columns) not in (trained.count, trained.count - len(trained.label)):
        return []
    labelled = len(sheet.columns) == trained.count
    places = [at for at in range(trained.count) if labelled or at not in trained.label]
    found = dict(zip(places, sheet.columns, strict=True))
    if not found.keys() >= {*trained.features, *trained.clocks}:
        return []
    columns = [found[at] for at in trained.features]
    clocks = [found[at] for at in trained.clocks if len(found[at].numbers()) > 1]
    label = found[trained.label[0]] if labelled and len(trained.label) == 1 else None
    unlike = (
        any(c.is_text and n not in trained.words for c, n in zip(columns, features, strict=True))
        or not all(climbs(np.diff(c.numbers())) or not np.ptp(c.numbers()) for c in clocks)
        or (label and label.number_count and not label.is_text and not _names(label, classes))
        or (not labelled and sheet.columns[-1] in columns and _names(sheet.columns[-1], classes))
    )
    return [] if unlike and len(sheet.columns) > len(features) else columns


def _names(column: Column, classes: Sequence[Label]) -> bool:
    """Whether the column's numbers are mostly labels of the model."""
    numbers = [float(c) for c in map(str, classes) if c.lstrip("-").replace(".", "", 1).isdecimal()]
    return bool(column.number_count and np.isin(column.numbers(), numbers).mean() > 0.5)


def _by_position(
    sheet: Sheet, wanted: int, given: Sequence[Column], classes: Sequence[Label]
) -> list[Column]:
    """Set aside text, timestamps and the label, in that order, until the features remain."""
    columns = [c for c in sheet.columns if c not in given and not c.is_text]
    if len(columns) > wanted:
        columns = [c for c in columns if not c.is_empty and not leak_reason(c, sheet.has_header)]
    if len(columns) == wanted + 1 and not given:
        ends = [c for c in (columns[-1], columns[0]) if _names(c, classes)]
        if not ends and is_steady(np.diff(columns[0].numbers()), least=2):
            ends = columns[:1]
        with suppress(InputError):
            extra = ends[0] if ends else find_label(sheet, columns)
            columns = [column for column in columns if column is not extra]
    if len(columns) != wanted:
        raise InputError(
            f"{sheet.name}: {len(columns)} column(s) of readings, but the model has {wanted} "
            "features. Give the same columns as in training, or a header that names them, or "
            "set the label's column aside with --label."
        )
    return columns
