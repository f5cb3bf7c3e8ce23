"""What `save` needs of files that exist already. A model that has learned seldom needs any."""

from ..kernels.layout import OWN_THRESHOLD, TAG_MEANS, TAG_ROOM, TAG_STATISTICS
from .origin import reopen, whole_one

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import BinaryIO

    from .write import Section


def survivor(path: str) -> str:
    return whole_one(path)


def add_kept(
    sections: "list[Section]", origin: "tuple[str | bytes, bytes]", threshold: float
) -> "BinaryIO":
    """Add the sections that loading left in the model's file. Return that, for closing."""
    file, places, old = reopen(origin)
    try:
        for tag, _, _ in sections:  # a learner's are newer
            places.pop(tag, None)
            if tag == TAG_MEANS:  # and it has taken the room
                places.pop(TAG_ROOM, None)
        for (at, size), tag in sorted(zip(places.values(), places)):  # noqa: B905
            lost = OWN_THRESHOLD * (tag == TAG_STATISTICS and threshold != old)
            sections.append((tag, size, _chunks(file, at, size, lost)))
    except BaseException:
        file.close()
        raise
    return file


def _chunks(file: "BinaryIO", at: int, size: int, lost: int) -> "Iterator[bytes]":
    """Yield a section of the file, without the flags `lost` in its first byte."""
    file.seek(at)
    if size:
        yield bytes((file.read(1)[0] & ~lost,))
    for left in range(size - 1, 0, -128):
        yield file.read(min(left, 128))
