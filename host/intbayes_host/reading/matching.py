"""Finding a model's features among a sheet's columns."""

from ..arrays import default_names
from ..errors import InputError
from .leaks import leak_reason
from .notes import Notes, listing
from .roles import find_label
from .sheet import Column, Sheet


def match_features(
    sheet: Sheet, features: list[str], label: str | None, notes: Notes
) -> list[Column]:
    """Find the model's features by name, or by position where either side has no names."""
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
        columns = _by_position(sheet, len(features), label, notes)
    for column in columns:
        sheet.require_everywhere(column, "The model needs it.")
    return columns


def _by_position(sheet: Sheet, wanted: int, label: str | None, notes: Notes) -> list[Column]:
    """Set aside text, timestamps and the label, in that order, until the features remain."""
    given = sheet.find(label, "--label") if label else None
    columns = [c for c in sheet.columns if c is not given and (c.is_truth or not c.is_text)]
    if len(columns) > wanted:
        columns = [c for c in columns if not leak_reason(c, sheet.has_header)]
    if len(columns) == wanted + 1 and not given:
        try:
            extra = find_label(sheet, columns)
        except InputError:
            extra = None
        if not extra:
            notes.add("hints", f"took {columns[-1].mention} for the label; --label names another")
        columns.remove(extra or columns[-1])
    if len(columns) != wanted:
        raise InputError(
            f"{sheet.name}: {len(columns)} column(s) of readings, but the model has {wanted} "
            "features. Give the same columns as in training, or a header that names them."
        )
    return columns
