# Writes the file that _file.py reads. The host saves with this same code.
import json
import sys
from hashlib import sha256
from struct import pack

from . import _module

if False:
    from typing import Any


def as_json(value: "Any") -> bytes:
    # MicroPython keeps text as it is, and cannot read CPython's escapes for emoji and the like.
    options: "Any" = {} if sys.implementation.name == "micropython" else {"ensure_ascii": False}
    return json.dumps(value, separators=(",", ":"), **options).encode()


def _header(model: "Any") -> bytes:
    file = _module("_file", False)
    kind = file.KINDS.index(model.kind)
    return pack(file.HEADER, file.MAGIC, file.VERSION, kind, model._coarseness, model.threshold)


def write(file: "Any", model: "Any", extras: "Any" = ()) -> bytes:
    """Write a model's attributes, then `extras`: a (tag, size, chunks) for each other section.

    Return the file's digest.
    """
    hashed = sha256()

    def put(data: "Any") -> None:
        hashed.update(data)
        file.write(data)

    def section(tag: bytes, size: int, chunks: "Any") -> None:
        put(pack("<4sI", tag, size))
        for chunk in chunks:
            put(chunk)

    put(_header(model))
    for tag, text in (
        (b"LABL", as_json(model.labels)),
        (b"FEAT", model._features),
        (b"WNDW", model._window),
        (b"OFFS", model._offsets and as_json(model._offsets)),
    ):
        if text:
            section(tag, len(text), (text,))
    table = model._table  # in RAM its first word may say "hand every input to _exact.py"
    section(b"TABL", 4 * len(table), (pack("<i", model._width), memoryview(table)[1:]))
    if model._projection:
        section(b"PROJ", 4 * len(model._projection), (model._projection,))
    for extra in extras:
        section(*extra)
    digest = hashed.digest()[:8]
    file.write(digest)
    return digest
