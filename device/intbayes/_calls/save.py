"""Saves a model so that a power cut leaves the old one or the new one.

It writes a spare file, copies that over the model, and removes it. So one of the two is always
whole. Renaming would not do: FAT first deletes the target, and if cut it can leave two names
that share their clusters, so that the next save destroys both.
"""

import os

from .._parts import LOCK
from ..kernels.layout import OWN_THRESHOLD, SPARE_SUFFIX, TAG_STATISTICS
from .origin import reopen, statistics_head, statistics_size, survivor
from .write import own_sections, write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import BinaryIO

    from .._model import Model


def save(model: "Model", path: str) -> None:
    with LOCK:
        _save(model, path)


def _save(model: "Model", path: str) -> None:
    spare, learner, origin = path + SPARE_SUFFIX, model._learner, model._origin
    if learner and model._stale:
        learner.rebuild()
    if survivor(path) != path:  # the last save was cut, and its spare is the only copy
        _copy(spare, path)
    while True:  # until no handler has added a label meanwhile
        labels = len(model.labels)
        header, sections = own_sections(model)
        if len(model.labels) == labels:
            break
    old, places, threshold = reopen(origin)
    with old:
        if learner:
            size = statistics_size(model._width, labels)
            sections.append((TAG_STATISTICS, size, learner.chunks(labels)))
            sections += [(tag, len(data), (data,)) for tag, data in learner.others]
        for tag in sorted(places, key=lambda tag: places[tag]):
            first = b""
            if tag == TAG_STATISTICS:
                flags = statistics_head(old, places[tag], model)[0]
                first = bytes((flags if threshold == model.threshold else flags & ~OWN_THRESHOLD,))
            sections.append((tag, places[tag][1], _chunks(old, places[tag], first)))
        file = open(spare, "wb")
        try:
            with file:
                digest = write(file, header, sections)
        except BaseException:
            os.remove(spare)
            raise
    _copy(spare, path)
    if model._origin and model._origin[0] == path:
        model._origin = path, digest
    os.remove(spare)


def _chunks(file: "BinaryIO", place: "tuple[int, int]", first: bytes) -> "Iterator[bytes]":
    """Yield a section of the file, with `first` in place of its start."""
    yield first
    file.seek(place[0] + len(first))
    for left in range(place[1] - len(first), 0, -256):
        yield file.read(min(left, 256))


def _copy(source: str, target: str) -> None:
    with open(source, "rb") as reading, open(target, "wb") as writing:
        while chunk := reading.read(256):
            writing.write(chunk)
