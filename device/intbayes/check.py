"""Check samples, which come from the model itself, and a way to time calls on them."""

from array import array
from binascii import hexlify
from hashlib import sha256
from struct import pack, unpack

from ._calls.logs import bit_length
from ._parts import part
from .kernels.layout import (
    BIAS,
    FIRST_LANE,
    HALF,
    LANE_MASK,
    LANE_SHIFT,
    LOW_HALF,
    LOWEST_POINT,
    OFFSET_SHIFT,
    POINT_BIAS,
    RANK_SIZE,
    ROW_TERMS,
    SHIFT_MASK,
    TABLE_LANES_END,
    TABLE_WATCHED,
    TERM_MEAN,
    TERM_RULE,
    TERM_SIZE,
    WORK_GAPS,
)
from .kernels.rows import row_after, row_starts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ._calls.plans import Route
    from ._model import Model
    from .kernels.records import Function

_MOST_ROWS = 8
_BITS = 20  # of a sample's mantissa: few enough for every board's floats


def samples(model: "Model", steps: "tuple[int, ...]" = (0, 1, -2)) -> "Iterator[list[float]]":
    """Yield readings at and around the classes' means. `steps` are in deviations."""
    table = model._table
    watched = [table[TABLE_WATCHED]] if table[TABLE_WATCHED] < len(table) else []
    for number, row in enumerate(row_starts(table)[:_MOST_ROWS]):
        for step in steps:
            x: list[float] = [0] * model._width
            # With a projection only the watched row is in the readings' own units.
            for start in watched + ([] if model._projection else [row]):
                for at in range(start + ROW_TERMS, row_after(table, start), TERM_SIZE):
                    rule = table[at + TERM_RULE]
                    if rule >> HALF:
                        position = table[rule >> LANE_SHIFT & LANE_MASK] & LOW_HALF
                        away = step if (position * (number + 1) + number) % 3 else -step
                        x[position] = _reading(model, rule, table[at + TERM_MEAN], away)
            yield x


def _reading(model: "Model", rule: int, mean: int, deviations: int) -> float:
    lane = rule >> LANE_SHIFT & LANE_MASK
    away = (deviations << 24 + (rule & SHIFT_MASK) - model._coarseness) // (rule >> HALF)
    count = mean - BIAS + away
    if model._offsets:
        count += model._offsets[lane - FIRST_LANE] << OFFSET_SHIFT
    point = POINT_BIAS - (model._table[lane] >> HALF)
    length = bit_length(abs(count))
    exponent = length - point + 126
    if not count or exponent < 1:
        return 0
    if length - point > _BITS:
        return count << -LOWEST_POINT >> point - LOWEST_POINT
    mantissa = abs(count) << _BITS >> length << 24 - _BITS
    return unpack("<f", pack("<I", (count < 0) << 31 | exponent << 23 | mantissa & 0x7FFFFF))[0]


def fingerprint(model: "Model") -> "tuple[list[object], str]":
    """Return the samples' label indices, and a hash of every lane and score on the way there."""
    plans = part("_calls.plans")
    try:
        return _fingerprint(model, plans.Route(model, "check", True))
    finally:
        plans.leave()


def _fingerprint(model: "Model", route: "Route") -> "tuple[list[object], str]":
    hashed = sha256()
    winners = []
    for x in samples(model, (0, 1, -2, 90)):  # the last needs a coarse pass
        for readings in x, array("f", [value if abs(value) < 1 << _BITS else 0 for value in x]):
            winner, work = route.once(readings)
            winners.append(winner)
            lanes = model._table[TABLE_LANES_END]
            hashed.update(array("i", work[WORK_GAPS:lanes]))
            hashed.update(array("i", [work[at] for at in range(lanes, len(work), RANK_SIZE)]))
    return winners[::2], hexlify(hashed.digest()[:8]).decode()


def nanoseconds(call: "Function", x: object = None) -> int:
    """Return how long `call(x)`, or `call()`, takes by the board's clock."""
    repeats = 1
    while (elapsed := _microseconds(call, x, repeats)) < 500:
        repeats *= 4
    if elapsed < 20000:  # the best of three leaves out interrupts
        elapsed = min(elapsed, _microseconds(call, x, repeats), _microseconds(call, x, repeats))
    return max(1, 1000 * elapsed // repeats)


def _microseconds(call: "Function", x: object, repeats: int) -> int:
    from time import ticks_diff, ticks_us  # type: ignore[attr-defined]

    start = ticks_us()
    if x is None:
        for _ in range(repeats):
            call()
    else:
        for _ in range(repeats):
            call(x)
    middle = ticks_us()
    for _ in range(repeats):
        pass
    return ticks_diff(middle, start) - ticks_diff(ticks_us(), middle)
