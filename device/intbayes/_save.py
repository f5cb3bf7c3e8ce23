# Saves a model so that a power cut leaves the old one or the new one.
#
# It writes a spare file, copies that over the model, and removes it. So one of the two is always
# whole. Renaming would not do: FAT first deletes the target, and if cut it can leave two names
# that share their clusters, so that the next save destroys both.
import os

from . import Model
from ._borrow import borrow

if False:
    from typing import Any, Iterator

SPARE = ".saving"


def save(model: "Any", path: "Any") -> None:
    path = str(path)
    if model._stale:
        borrow("_rebuild").rebuild(model)
    if survivor(path) != path:  # the last save was cut, and its spare is the only copy
        _copy(path + SPARE, path)
    file = open(path + SPARE, "wb")
    try:
        with file:
            digest = _write(file, model)
    except BaseException:
        os.remove(path + SPARE)
        raise
    _copy(path + SPARE, path)
    if model._origin and model._origin[0] == path:
        model._origin = path, digest
    os.remove(path + SPARE)


def survivor(path: str) -> str:
    """Return the spare's path if it is whole and the model's own file is not, or else `path`."""
    spare = path + SPARE
    return spare if _is_whole(spare) and not _is_whole(path) else path


def _is_whole(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            return bool(borrow("_file").verify(file))
    except (OSError, ValueError):
        return False


def _copy(source: str, target: str) -> None:
    with open(source, "rb") as reading, open(target, "wb") as writing:
        while chunk := reading.read(256):
            writing.write(chunk)


def _write(file: "Any", model: "Any") -> bytes:
    # A handler may learn while this writes, and the parts must still fit together.
    now: "Any" = Model()
    now._table, now._offsets, now._coarseness = model._table, model._offsets, model._coarseness
    now.labels = model.labels[:]
    for name in "kind", "threshold", "_features", "_width", "_window", "_projection":
        setattr(now, name, getattr(model, name))
    return borrow("_write").write(file, now, _extras(model, len(now.labels)))


def _extras(model: "Any", labels: int) -> "Iterator[tuple]":
    # A generator, so that this module is not in RAM together with those needed before it.
    yield from borrow("_section").extras(model, labels)
