"""Check samples, which come from the model itself, and a way to time calls on them."""

from array import array
from struct import pack, unpack

from . import const
from ._logs import bit_length, row_starts

if False:
    from typing import Any, Callable, Iterator

_MOST_ROWS = const(8)
_BIAS = const(1 << 29)
_FIRST_LANE = const(6)
_BITS = const(20)  # of a sample's mantissa: few enough for every board's floats


def samples(model: "Any", steps: tuple = (0, 1, -2)) -> "Iterator[list]":
    """Yield readings at and around the classes' means. `steps` are in deviations."""
    table = model._table
    watched = [table[2]] if table[2] < len(table) else []
    rows = row_starts(table)[:_MOST_ROWS]
    for number, row in enumerate(rows):
        for step in steps:
            x = [0] * model._width
            # With a projection only the watched row is in the readings' own units.
            for start in watched + ([] if model._projection else [row]):
                for at in range(start + 2, start + 2 + 2 * (table[start + 1] & 0xFFFF), 2):
                    word = table[at]
                    if word >> 16:
                        position = table[word >> 5 & 2047] & 0xFFFF
                        away = step if (position * (number + 1) + number) % 3 else -step
                        x[position] = _reading(model, word, table[at + 1], away)
            yield x


def _reading(model: "Any", word: int, mean: int, deviations: int) -> "Any":
    lane = word >> 5 & 2047
    count = mean - _BIAS + (deviations << 24 + (word & 31) - model._coarseness) // (word >> 16)
    if model._offsets:
        count += model._offsets[lane - _FIRST_LANE] << 26
    point = 128 - (model._table[lane] >> 16)
    length = bit_length(abs(count))
    exponent = length - point + 126
    if not count or exponent < 1:
        return 0
    if length - point > _BITS:
        return count << 98 >> 98 + point
    mantissa = abs(count) << _BITS >> length << 24 - _BITS
    return unpack("<f", pack("<I", (count < 0) << 31 | exponent << 23 | mantissa & 0x7FFFFF))[0]


def fingerprint(model: "Any") -> "tuple[list, str]":
    """Return the samples' label indices, and a hash of every lane and score on the way there."""
    from binascii import hexlify
    from hashlib import sha256

    from ._job import reader
    from ._method import finished

    run, job = reader(model, range(len(model.labels)), 1 << 28)
    hashed = sha256()
    winners = []
    for x in samples(model, (0, 1, -2, 90)):  # the last needs a coarse pass
        for readings in x, array("f", [value if abs(value) < 1 << _BITS else 0 for value in x]):
            winners.append(run(readings))
            hashed.update(finished(job).work)
    return winners[::2], hexlify(hashed.digest()[:8]).decode()


def nanoseconds(call: "Callable", x: "Any" = None) -> int:
    """Return how long `call(x)`, or `call()`, takes by the board's clock."""
    repeats = 1
    while (elapsed := _microseconds(call, x, repeats)) < 500:
        repeats *= 4
    if elapsed < 20000:  # the best of three leaves out interrupts
        elapsed = min(elapsed, _microseconds(call, x, repeats), _microseconds(call, x, repeats))
    return max(1, 1000 * elapsed // repeats)


def _microseconds(call: "Callable", x: "Any", repeats: int) -> int:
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
