# Reads a model file and refuses any that is not whole and consistent. The kernels check no
# bounds, so every index they will use is checked here. docs/format.md describes the file.
import json
from array import array
from hashlib import sha256
from struct import unpack

from . import Model, _module, const

if False:
    from typing import Any

MAGIC = b"IBAY"
VERSION = 1
HEADER = "<4sHBBI"  # magic, version, kind, coarseness, threshold
KINDS = ("nb", "mixture", "lda", "qda")
_HEADER_SIZE = const(12)
_DIGEST_SIZE = const(8)
_FIRST_LANE = const(6)


def require(condition: "Any", cause: str = "its parts do not fit together") -> None:
    if not condition:
        raise ValueError("cannot load the model: " + cause)


def load(path: "Any") -> Model:
    path = str(path)
    try:
        with open(path, "rb") as file:
            return read(file, path)
    except (OSError, ValueError):
        survivor = _module("_save", False).survivor(path)  # of a power cut during `save`
        if survivor == path:
            raise
    with open(survivor, "rb") as file:
        return read(file, path)


def loads(data: bytes) -> Model:
    from io import BytesIO

    data = data if isinstance(data, bytes) else bytes(memoryview(data))
    return read(BytesIO(data), data)


def verify(file: "Any") -> "tuple[int, bytes]":
    """Return where the file's sections end, and its digest, if it is whole."""
    end = file.seek(0, 2) - _DIGEST_SIZE
    file.seek(0)
    require(file.read(4) == MAGIC, "this is not an intbayes model file")
    file.seek(0)
    hashed = sha256()
    for start in range(0, end, 256):
        hashed.update(file.read(min(256, end - start)))
    digest = hashed.digest()[:_DIGEST_SIZE]
    require(end >= _HEADER_SIZE and file.read() == digest, "the file is damaged; copy it again")
    return end, digest


def sections(file: "Any") -> "tuple[tuple, dict, bytes]":
    """Verify the file. Return its header, each section's (offset, size) by tag, and its digest."""
    end, digest = verify(file)
    file.seek(0)
    header = unpack(HEADER, file.read(_HEADER_SIZE))
    require(header[1] <= VERSION, "its format is newer than this intbayes; upgrade the package")
    found = {}
    at = _HEADER_SIZE
    while at < end:
        file.seek(at)
        tag, size = unpack("<4sI", file.read(8))
        require(tag not in found)
        found[tag] = at + 8, size
        at += 8 + size
    require(at == end)
    return header, found, digest


def read(file: "Any", source: "Any") -> Model:
    header, found, digest = sections(file)

    def seek(tag: bytes) -> int:
        require(tag in found)
        file.seek(found[tag][0])
        return found[tag][1]

    def words(tag: bytes) -> array:
        size = seek(tag)
        values = array("i", range(size // 4))  # a range needs no second copy in RAM
        require(size and file.readinto(values) == size)
        require(min(values) >= 0 and max(values) <= 0x3FFFFFFF)
        return values

    model: "Any" = Model()
    model.predict = None  # the first attribute set is the quickest to look up
    require(header[1] and header[2] < len(KINDS) and header[3] < 8)
    model.kind, model._coarseness, model.threshold = KINDS[header[2]], header[3], header[4]
    model._features = file.read(seek(b"FEAT"))
    model._width = len(_list_of(model._features, str))
    model.labels = _list_of(file.read(seek(b"LABL")), (int, float, str, bool))
    model._table = table = words(b"TABL")
    _check_table(table, model._width, len(model.labels))
    require((b"PROJ" in found) == (header[2] > 1))
    if b"PROJ" in found:
        model._projection = words(b"PROJ")
        require(_module("_project").fits(model._projection, table))
    if b"OFFS" in found:
        model._offsets = _list_of(file.read(seek(b"OFFS")), int)
        require(len(model._offsets) == table[1] - _FIRST_LANE)
        table[0] = -1  # no input has this length, so the kernels hand every one to _exact.py
    if b"WNDW" in found:
        model._window = file.read(seek(b"WNDW"))  # _window.py checks it
    # Sections for other features stay where they are: the digest finds the same file again.
    model._origin = source, digest
    return model


def _list_of(text: bytes, types: "Any") -> list:
    try:
        items = json.loads(text)
    except (ValueError, RuntimeError):  # the second is for nesting too deep
        items = None
    require(isinstance(items, list) and items and all(isinstance(item, types) for item in items))
    return items


def _check_table(table: array, width: int, labels: int) -> None:
    require(len(table) > _FIRST_LANE and table[0] == width)
    first, end, scores, work_size, guess = table[1:_FIRST_LANE]
    require(_FIRST_LANE < first < end <= len(table) and first <= scores <= 2048)
    require(guess <= 1 << 29)
    for at in range(_FIRST_LANE, first):
        require(table[at] & 0xFFFF < width and 2 <= table[at] >> 16 <= 226)
    at = first
    rows = 0
    while at < len(table):  # the ranked rows, then at most one that is only watched
        require(at + 2 < len(table) and at <= end and table[at + 1] >> 16 < labels)
        terms = table[at + 1] & 0xFFFF
        next_row = at + 2 + 2 * terms
        require(0 < terms <= 2048 and next_row <= (end if at < end else len(table)))
        for term in range(at + 2, next_row, 2):
            if not _FIRST_LANE <= table[term] >> 5 & 2047 < scores:
                require(False)
        rows += at < end
        at = next_row
    require(work_size == scores + rows)
