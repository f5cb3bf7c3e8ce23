"""Gives an LDA model its learner, and the roomier projection that its file may hold."""

from array import array
from struct import unpack

from .._file import require
from .._parts import part, unload
from .._read import check_table
from ..kernels.layout import (
    HALF,
    LEARNED,
    MAX_COUNT,
    MAX_WORD,
    MEANS_HEADER,
    MEANS_HEADER_SIZE,
    RATIO_BITS,
    RETIRED,
    ROW_TERMS,
    TABLE_LANES_END,
    TABLE_ROWS,
    TABLE_SCORES_END,
    TABLE_WATCHED,
    TABLE_WIDTH,
    TAG_MEANS,
    TAG_ROOM,
    TERM_SIZE,
)
from ..kernels.rows import row_after
from .means import Means
from .origin import other_sections, reopen
from .used import used_positions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

    from .._model import Model
    from ..kernels.records import Words


def resume(model: "Model") -> object:
    unload("_calls.resume")
    if model.kind != "lda":
        raise ValueError("a model of kind '%s' cannot learn; train an 'nb' or 'lda'" % model.kind)
    # All at once, as a handler may get there first.
    earlier, origin, old, count = model._learner, model._origin, model._table, len(model.labels)
    if earlier:
        return earlier
    file, places, threshold = reopen(origin)
    with file:
        if TAG_MEANS not in places:
            raise ValueError(
                "this model cannot learn: its file does not say how many rows each class had; "
                "train it again"
            )
        at, size = places.pop(TAG_MEANS)
        rows = old[TABLE_SCORES_END] - old[TABLE_LANES_END]
        require(size == MEANS_HEADER_SIZE + 4 * rows)
        file.seek(at)
        flags, ratio = unpack(MEANS_HEADER, file.read(MEANS_HEADER_SIZE))
        counts = list(_words(file, rows))
        table, projection = old[: old[TABLE_WATCHED]], model._projection
        if TAG_ROOM in places:
            at, size = places.pop(TAG_ROOM)
            file.seek(at)
            length = _words(file, 1)[0]
            require(length < size // 4)
            table = _words(file, length)
            projection = _words(file, size // 4 - 1 - length)
            check_table(table, count)
            require(part("_calls.projection").fits(projection, table))
            require(used_positions(table) == used_positions(old) and not model._offsets)
        found = Means(model, counts, flags & LEARNED)
        found.others = other_sections(model, file, places)
    table[TABLE_WIDTH] = model._width
    require(max(counts) <= MAX_COUNT)
    _check_rows(table, rows)
    # A threshold that the program has set stays.
    limit = threshold * ratio >> RATIO_BITS if model.threshold == threshold else model.threshold
    origin = None if model._features else origin
    ours = found, origin, table, projection, limit
    # No branch from the test to the stores, so no handler can come between them.
    theirs = model._learner, model._origin, model._table, model._projection, model._threshold[0]
    fields = (theirs, ours)[not model._learner]
    model._learner, model._origin, model._table, model._projection, model._threshold[0] = fields  # type: ignore[assignment]
    old[TABLE_WIDTH] = RETIRED
    return model._learner


def _words(file: "BinaryIO", count: int) -> "Words":
    values = array("i", range(count))
    require(count and file.readinto(values) == 4 * count)  # type: ignore[attr-defined]
    require(min(values) >= 0 and max(values) <= MAX_WORD)
    return values


def _check_rows(table: "Words", rows: int) -> None:
    """Learning takes every row to be of one size, and divides by the multipliers."""
    first = table[TABLE_ROWS]
    size = row_after(table, first) - first
    require(len(table) == table[TABLE_WATCHED] == first + rows * size)
    for row in range(first, len(table), size):
        require(row_after(table, row) == row + size)
        require(min(table[at] for at in range(row + ROW_TERMS, row + size, TERM_SIZE)) >> HALF)
