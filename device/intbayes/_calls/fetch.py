"""Reads the names that loading left in a model's file, and then leaves RAM."""

import gc
import json
from array import array

from .._parts import LOCK, unload
from ..kernels.layout import NAME_STRIDE, TAG_FILLS, TAG_NAMES, TAG_USED
from .origin import reopen
from .used import used_positions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import BinaryIO

    from .._file import Places
    from .._model import Model
    from ..kernels.records import Function
    from .names import Names

_FEW = 32  # names, for which any heap has room in a dict
_AMPLE = 50_000  # free bytes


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


def read_names(model: "Model", names: "Names", packed: "Function") -> None:
    unload("_calls.fetch")
    names.width, names.fills, names.small = model._width, [None], None
    if model._features:
        names.used = array("H", range(model._width))
        _index(names, model.features, packed)
        return
    names.used = used_positions(model._table)
    file, places, _ = reopen(model._origin)
    with file:
        names.fills = fills = json.loads(_section(file, places, TAG_FILLS) or "[null]")
        file.seek(places.get(TAG_USED, (0, 0))[0])
        # A line at a time, as a small heap has no room for all of them as objects.
        _index(names, (str(json.loads(file.readline())) for _ in names.used), packed)
    sound = isinstance(fills, list) and len(fills) in (1, names.width)
    if not (sound and all(each is None or type(each) in (int, float) for each in fills)):
        raise ValueError("the model's values for missing readings are damaged; train it again")
    if len(fills) == 1 and type(fills[0]) is int and -128 <= fills[0] < 128:
        names.small = array("b", bytes((fills[0] & 255,)) * names.width)


def _index(names: "Names", texts: "Iterable[str]", packed: "Function") -> None:
    count = len(names.used)
    if count <= _FEW or not hasattr(gc, "mem_free") or _free() > _AMPLE:
        names.place = dict(zip(texts, names.used)).get  # noqa: B905
        return
    text, ends, slots = b"", array("H", (0,)), array("H", bytes(6 * count))
    for name in texts:
        text += name.encode()
        slot = hash(name) * NAME_STRIDE % len(slots)
        while slots[slot]:
            slot = (slot + 1) % len(slots)
        slots[slot] = len(ends)
        ends.append(len(text))  # below _AMPLE, or the heap would be full
    names.place = packed(text, ends, slots, names.used)  # type: ignore[assignment]


def _free() -> int:
    gc.collect()
    return gc.mem_free()  # type: ignore[attr-defined]
