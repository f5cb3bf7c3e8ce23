"""Finds the sections of a model file, which docs/format.md describes, if it is whole."""

from hashlib import sha256
from struct import unpack

from .kernels.layout import (
    DIGEST_SIZE,
    FILE_HEADER,
    FILE_HEADER_SIZE,
    MAGIC,
    NEWEST_VERSION,
    SECTION_HEADER,
    SECTION_HEADER_SIZE,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO, TypeAlias

    Places: TypeAlias = dict[bytes, tuple[int, int]]  # each section's offset and size, by tag


def require(condition: object, cause: str = "its parts do not fit together") -> None:
    if not condition:
        raise ValueError("cannot load the model: " + cause)


def verify(file: "BinaryIO") -> "tuple[int, bytes]":
    """Return where the file's sections end, and its digest, if it is whole."""
    end = file.seek(0, 2) - DIGEST_SIZE
    file.seek(0)
    require(file.read(4) == MAGIC, "this is not an intbayes model file")
    hashed = sha256(MAGIC)
    for start in range(4, end, 256):
        hashed.update(file.read(min(256, end - start)))
    digest = hashed.digest()[:DIGEST_SIZE]
    require(end >= FILE_HEADER_SIZE and file.read() == digest, "the file is damaged; copy it again")
    return end, digest


def sections(file: "BinaryIO") -> "tuple[tuple[int, ...], Places, bytes]":
    """Verify the file. Return its kind, coarseness and threshold, its sections, and its digest."""
    end, digest = verify(file)
    file.seek(0)
    header = unpack(FILE_HEADER, file.read(FILE_HEADER_SIZE))
    require(
        header[1] <= NEWEST_VERSION, "its format is newer than this intbayes; upgrade the package"
    )
    found: Places = {}
    at = FILE_HEADER_SIZE
    while at < end:
        file.seek(at)
        tag, size = unpack(SECTION_HEADER, file.read(SECTION_HEADER_SIZE))
        require(tag not in found)
        found[tag] = at + SECTION_HEADER_SIZE, size
        at += SECTION_HEADER_SIZE + size
    require(at == end and header[1])
    return header[2:], found, digest
