"""Reads a model's sections, unless they do not fit together.

The kernels check no bounds, so every index that they will use is checked here.
"""

import json
from array import array

from ._file import require, sections
from ._parts import part
from .kernels.layout import (
    FIRST_LANE,
    HALF,
    HIGHEST_POINT,
    KINDS,
    LANE_MASK,
    LANE_SHIFT,
    LANES_LIMIT,
    LOW_HALF,
    LOWEST_POINT,
    MAX_COARSENESS,
    MAX_FEATURES,
    MAX_WORD,
    POINT_BIAS,
    ROW_SHAPE,
    ROW_TERMS,
    TABLE_GUESS,
    TABLE_LANES_END,
    TABLE_ROWS,
    TABLE_SCORES_END,
    TABLE_WATCHED,
    TABLE_WIDTH,
    TAG_FEATURES,
    TAG_FILLS,
    TAG_KIND,
    TAG_LABELS,
    TAG_NAMES,
    TAG_OFFSETS,
    TAG_PROJECTION,
    TAG_RATE,
    TAG_TABLE,
    TAG_WINDOW,
    TERM_SIZE,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

    from ._model import Model
    from .kernels.records import Words


def read_into(model: "Model", file: "BinaryIO", source: "str | bytes") -> None:
    (kind, coarseness, threshold), found, digest = sections(file)

    def text(tag: bytes) -> bytes:
        if tag not in found:
            return b""
        at, size = found.pop(tag)
        file.seek(at)
        return file.read(size)

    def words(tag: bytes) -> "Words":
        at, size = found.pop(tag, (0, 0))
        file.seek(at)
        values = array("i", range(size // 4))  # a range needs no second copy in RAM
        require(size and file.readinto(values) == size)  # type: ignore[attr-defined]
        require(min(values) >= 0 and max(values) <= MAX_WORD)
        return values

    model._features = text(TAG_FEATURES)
    model.kind = KINDS[kind] if kind < len(KINDS) else text(TAG_KIND).decode()
    model.threshold, model._coarseness = threshold, coarseness
    model.labels = _list_of(text(TAG_LABELS), (int, float, str, bool))
    model._table = table = words(TAG_TABLE)
    model._width = table[TABLE_WIDTH]
    if not model._features:  # the names stay in the file
        require(TAG_NAMES in found)
        model._fills = TAG_FILLS in found
    elif model._features.count(b'","') + 1 != model._width:  # parsing the names takes long
        require(len(_list_of(model._features, str)) == model._width)
    require(model.kind and coarseness <= MAX_COARSENESS)
    check_table(table, len(model.labels))
    if table[TABLE_LANES_END] > table[TABLE_ROWS]:
        model._projection = words(TAG_PROJECTION)
        try:
            require(part("_calls.projection").fits(model._projection, table))
        except ImportError:
            require(False, "the package lacks its code; install it with `intbayes deploy`")
    if TAG_OFFSETS in found:
        model._offsets = _list_of(text(TAG_OFFSETS), int)
        require(len(model._offsets) == table[TABLE_ROWS] - FIRST_LANE)
    model._recipe, model._rate = text(TAG_WINDOW), text(TAG_RATE)  # a stream checks them
    require(TAG_PROJECTION not in found)
    if found:  # the other sections stay where they are: the digest finds the same file again
        model._origin = source, digest


def _list_of(text: bytes, types: "type | tuple[type, ...]") -> list:
    try:
        items = json.loads(text)
    except (ValueError, RuntimeError):  # the second is for nesting too deep
        items = None
    require(isinstance(items, list) and items)
    for item in items:
        if not isinstance(item, types):
            require(False)
    return items


def check_table(table: "Words", labels: int) -> None:
    size, width = len(table), table[TABLE_WIDTH]
    require(size > FIRST_LANE and width <= MAX_FEATURES and table[TABLE_GUESS] <= 1 << 29)
    at, end, lanes = table[TABLE_ROWS], table[TABLE_WATCHED], table[TABLE_LANES_END]
    require(FIRST_LANE < at < end <= size and at <= lanes <= LANES_LIMIT)
    # These loops have no branch, which is slow: `signs` turns negative if any test fails.
    signs = 0
    for word in table[FIRST_LANE:at]:
        point = POINT_BIAS - (word >> HALF)
        signs |= width - 1 - (word & LOW_HALF) | point - LOWEST_POINT | HIGHEST_POINT - point
    rows = 0
    while at < size:  # the ranked rows, then at most one that is only watched
        require(at + ROW_TERMS < size and at <= end and table[at + ROW_SHAPE] >> HALF < labels)
        terms = table[at + ROW_SHAPE] & LOW_HALF
        after = at + ROW_TERMS + TERM_SIZE * terms
        require(0 < terms <= LANES_LIMIT and after <= (end if at < end else size))
        # Projected lanes may be left without a value, so the watched row must do without them.
        last = (lanes if at < end else table[TABLE_ROWS]) - 1
        for term in range(at + ROW_TERMS, after, TERM_SIZE):
            lane = table[term] >> LANE_SHIFT & LANE_MASK
            signs |= lane - FIRST_LANE | last - lane
        rows += at < end
        at = after
    require(table[TABLE_SCORES_END] == lanes + rows and signs >= 0)
