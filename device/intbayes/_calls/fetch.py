"""Reads the names that loading left in a model's file, and then leaves RAM."""

import json

from .._parts import LOCK, unload
from ..kernels.layout import TAG_FILLS, TAG_NAMES, TAG_USED
from .origin import reopen
from .used import used_positions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

    from .._file import Places
    from .._model import Model
    from .names import Names


def _section(file: "BinaryIO", places: "Places", tag: bytes) -> bytes:
    at, size = places.get(tag, (0, 0))
    file.seek(at)
    return file.read(size)


def all_names(model: "Model") -> bytes:
    unload("_calls.fetch")
    with LOCK:
        file, places, _ = reopen(model._origin)
        with file:
            return _section(file, places, TAG_NAMES)


def read_names(model: "Model", names: "Names") -> None:
    """The names come a line at a time, as a small heap has no room for their text as well."""
    unload("_calls.fetch")
    used = used_positions(model._table)
    file, places, _ = reopen(model._origin)
    with file:
        fills = json.loads(_section(file, places, TAG_FILLS) or "[null]")
        file.seek(places.get(TAG_USED, (0, 0))[0])
        for at in used:
            names.places[str(json.loads(file.readline()))] = at
    sound = isinstance(fills, list) and len(fills) in (1, names.width)
    if not (sound and all(each is None or type(each) in (int, float) for each in fills)):
        raise ValueError("the model's values for missing readings are damaged; train it again")
    names.fills = fills
