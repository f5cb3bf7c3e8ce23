"""Users' arrays and data frames as plain NumPy, and walking large ones in pieces."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import InputError

Floats = NDArray[np.float64]
Ints = NDArray[np.integer]
Label = int | float | str

_CELLS_PER_CHUNK = 2**17  # keeps temporaries in the processor's cache


class _Frame(Protocol):
    """What is used of a data frame, so that no library of them need be installed."""

    columns: Sequence[object]

    def __getitem__(self, columns: list[object]) -> ArrayLike: ...

    def to_numpy(self, *, dtype: type, na_value: float) -> Floats: ...


def chunks(rows: Ints, width: int) -> Iterator[Ints]:
    """Yield `rows` in pieces, sized for `width` values a row."""
    step = max(1, _CELLS_PER_CHUNK // width)
    for start in range(0, len(rows), step):
        yield rows[start : start + step]


def as_on_board(X: Floats) -> Floats:
    """Return what a board would be given: whole numbers as ints, the others as float32."""
    with np.errstate(over="ignore"):
        return np.where(X == np.rint(X), X, X.astype(np.float32))


def default_names(count: int) -> list[str]:
    return [f"x{number}" for number in range(1, count + 1)]


def column_names(X: ArrayLike) -> list[str] | None:
    """Return a data frame's column names, unless they are only its positions."""
    columns = list(getattr(X, "columns", []))
    return None if columns == list(range(len(columns))) else [str(name) for name in columns]


def as_readings(X: ArrayLike, features: Sequence[str] | None = None) -> Floats:
    """Return rows of float64 with NaN for missing, in the order of `features` if X has names."""
    names = column_names(X)
    if names and features and list(features) not in (names, default_names(len(features))):
        absent = [name for name in features if name not in names]
        if absent:
            raise InputError(f"X has no column {absent[0]!r}; it has {', '.join(names)}.")
        frame = cast(_Frame, X)
        X = frame[[list(frame.columns)[names.index(name)] for name in features]]
    try:
        if hasattr(X, "iloc"):  # pandas, whose nullable columns do not convert by themselves
            X = cast(_Frame, X).to_numpy(dtype=np.float64, na_value=np.nan)
        readings = np.asarray(X, dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"X must hold rows of numbers, all of one length: {error}") from error
    if readings.ndim != 2 or not readings.shape[1]:
        raise InputError(f"X must have a row per sample, but its shape is {readings.shape}.")
    if features and readings.shape[1] != len(features):
        raise InputError(f"X has {readings.shape[1]} columns, for {len(features)} features.")
    return readings


def as_labels(values: Iterable[object]) -> list[Label]:
    """Return labels as plain Python values, which keep their type in a model file."""
    return [_as_label(value.item() if isinstance(value, np.generic) else value) for value in values]


def _as_label(label: object) -> Label:
    if not isinstance(label, int | float | str) or label != label or label in (np.inf, -np.inf):
        raise InputError(f"A label must be text or a finite number, not {label!r}.")
    return label


def encode_labels(y: ArrayLike) -> tuple[list[Label], Ints]:
    """Return the distinct labels in order, and each row's index into them."""
    values = np.asarray(y, dtype=None if hasattr(y, "shape") else object)
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim != 1:
        raise InputError(f"y must have one label per row, but its shape is {values.shape}.")
    if values.dtype != object:
        distinct, codes = np.unique(values, return_inverse=True)
        return as_labels(distinct), codes
    labels = sorted(as_labels(set(values)), key=lambda label: (isinstance(label, str), label))
    index = {label: at for at, label in enumerate(labels)}
    return labels, np.array([index[value] for value in values], dtype=np.intp)
