"""Writes the file that _file.py reads. The host saves with this same code."""

from hashlib import sha256
from struct import pack

from ..kernels.layout import (
    DIGEST_SIZE,
    FILE_HEADER,
    FORMAT_VERSION,
    KINDS,
    MAGIC,
    MAX_THRESHOLD,
    NAMES_VERSION,
    SECTION_HEADER,
    TAG_FEATURES,
    TAG_KIND,
    TAG_LABELS,
    TAG_OFFSETS,
    TAG_PROJECTION,
    TAG_RATE,
    TAG_TABLE,
    TAG_WINDOW,
)
from .text import as_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import TypeAlias

    from _typeshed import ReadableBuffer

    from .._model import Model

    Section: TypeAlias = tuple[bytes, int, Iterable[ReadableBuffer]]  # tag, size, chunks


def own_sections(model: "Model") -> "tuple[bytes, list[Section]]":
    """Return the file's header, and the sections that a model has in RAM."""
    # All at once, as a handler may learn meanwhile.
    table, offsets, coarseness = model._table, model._offsets, model._coarseness
    kind = KINDS.index(model.kind) if model.kind in KINDS else len(KINDS)
    threshold = int(max(model.threshold, 0)) if model.threshold < MAX_THRESHOLD else MAX_THRESHOLD
    texts = (
        (TAG_KIND, kind == len(KINDS) and model.kind.encode()),
        (TAG_LABELS, as_json(model.labels)),
        (TAG_FEATURES, model._features),
        (TAG_WINDOW, model._recipe),
        (TAG_RATE, model._rate),
        (TAG_OFFSETS, offsets and as_json(offsets)),
    )
    found: list[Section] = [(tag, len(text), (text,)) for tag, text in texts if text]
    rest = memoryview(table)[1:]  # type: ignore[arg-type]  # a model's words are arrays
    found.append((TAG_TABLE, 4 * len(table), (pack("<i", model._width), rest)))
    if model._projection:
        words = memoryview(model._projection)  # type: ignore[arg-type]
        found.append((TAG_PROJECTION, 4 * len(words), (words,)))
    version = FORMAT_VERSION if model._features else NAMES_VERSION
    return pack(FILE_HEADER, MAGIC, version, kind, coarseness, threshold), found


def write(put: "Callable[..., object]", header: bytes, sections: "Iterable[Section]") -> bytes:
    """Hand the file to `put` in pieces, and return its digest."""
    hashed = sha256(header)
    put(header)
    for tag, size, chunks in sections:
        for parts in (pack(SECTION_HEADER, tag, size),), chunks:
            for data in parts:
                hashed.update(data)
                put(data)
    digest = hashed.digest()[:DIGEST_SIZE]
    put(digest)
    return digest
