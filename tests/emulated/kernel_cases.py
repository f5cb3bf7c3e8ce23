"""Models and readings for the kernels, with the portable kernel's answers."""

import math
import random
import struct
from array import array
from functools import cache
from types import SimpleNamespace

import intbayes_host
from benchmarks.emulation import ARCHITECTURES, releases_for
from intbayes import _exact, _file
from intbayes._answers import MARGIN
from intbayes._job import kernel_job
from intbayes._quantize import BIAS, FIRST_LANE
from samples import EXTREME_FLOATS, EXTREME_INTS, TABLES, model_of, random_model, table

TARGETS = [(name, release) for name in ARCHITECTURES for release in releases_for(name)]
INT_RANGES = {
    "b": (-(2**7), 2**7 - 1),
    "B": (0, 2**8 - 1),
    "h": (-(2**15), 2**15 - 1),
    "H": (0, 2**16 - 1),
    "i": (-(2**31), 2**31 - 1),
    "list": (-(2**30), 2**30 - 1),
}


def bare_model(width, lanes, rows, guess=1 << 24):
    """Return a model of (point, position) lanes and (constant, [(lane, shift, w, mean)]) rows."""
    words = [128 - point << 16 | position for point, position in lanes]
    for label, (constant, terms) in enumerate(rows):
        words += constant, label << 16 | len(terms)
        for lane, shift, w, mean in terms:
            words += w << 16 | FIRST_LANE + lane << 5 | shift, mean
    first = FIRST_LANE + len(lanes)
    header = [width, first, FIRST_LANE + len(words), first, first + len(rows), guess]
    words = array("i", header + words)
    _file._check_table(words, width, len(rows))
    return _portable(words, width)


def _portable(words, width):
    blank = model_of("iris").on_board._blank_job
    shared = dict(kernel="bytecode", _blank_job=blank, _offsets=None, _projection=None)
    return SimpleNamespace(_table=words, _width=width, **shared)


def portable_answer(model, readings, margin):
    spare = _exact.new_spare(kernel_job(model, margin=margin))
    _exact.convert(spare, readings, getattr(readings, "typecode", "") == "f")
    return spare.run(), spare.work


def _in_30_bits(value):
    """Return the float that an ESP8266 would hold."""
    [bits] = struct.unpack("<I", array("f", [value]))
    return struct.unpack("<f", struct.pack("<I", bits & ~3))[0]


def every_kind(floats, ints):
    """Yield the readings as each kind of buffer that the kernels read, clipped to its range."""
    clipped = {
        code: [min(max(x, low), high) for x in ints] for code, (low, high) in INT_RANGES.items()
    }
    short = [_in_30_bits(value) for value in floats]
    yield array("f", floats)
    yield short
    yield [pair[at % 2] for at, pair in enumerate(zip(short, clipped["list"], strict=True))]
    yield bytearray(clipped["B"])
    for code, values in clipped.items():
        yield values if code == "list" else array(code, values)


def _real_rows():
    for name in TABLES:
        X, y = table(name)
        for model in model_of(name), intbayes_host.fit(X[:150], y[:150], "mixture"):
            for row in X[-6:]:
                yield model.on_board, array("f", row)
            for readings in every_kind(X[0], [round(value) for value in X[0]]):
                yield model.on_board, readings


def _fitted_extremes(rng):
    for seed, (features, classes) in enumerate([(1, 2), (1, 300), (7, 3), (20, 12), (130, 2)]):
        fitted, rows = random_model(seed, features, classes)
        words = fitted.on_board._table[:]
        words[0] = features  # as if no lane had an offset, which would leave it all to `rescue`
        model = _portable(words, features)
        for row in rows[:3]:
            yield model, array("f", row)
        floats = [rng.choice([value, rng.choice(EXTREME_FLOATS)]) for value in rows[0]]
        for readings in every_kind(floats, rng.choices(EXTREME_INTS, k=features)):
            yield model, readings


def _every_point():
    """Each reading beside a power of two, in a lane for each binary point that a file may have."""
    lanes = [(point, 0) for point in range(-98, 127)]
    model = bare_model(1, lanes, [(0, [(0, 31, 0, 0)])])
    ints = [3, 127, -128, 255, 32767, 65535, -32767, 2**28 + 1, -(2**28) - 1, -(2**29) + 1]
    floats = [-1.0, 1 - 2**-24, -(2 - 2**-23), 3.4028234e38, -math.pi, 1e-38, 1e-20, -7e19]
    floats = EXTREME_FLOATS + floats + [2.0**-127, -(2.0**98), 2.0**29]
    for value, whole in zip(floats, EXTREME_INTS + ints, strict=True):
        for readings in every_kind([value], [whole]):
            yield model, readings


def _random_tables(rng):
    """Tables that the loader accepts, though no training would give them."""
    for _ in range(40):
        width = rng.randint(1, 5)
        lanes = [(rng.randint(-3, 30), rng.randrange(width)) for _ in range(rng.randint(1, 6))]

        def term(lanes=lanes):
            mean = BIAS + rng.randint(-BIAS, BIAS - 1 >> rng.randrange(2)) // 2 ** rng.randrange(24)
            return rng.randrange(len(lanes)), rng.randrange(32), rng.randrange(2**13, 2**14), mean

        rows = [
            (rng.getrandbits(rng.choice([1, 22, 30])), [term() for _ in range(rng.randint(1, 5))])
            for _ in range(rng.randint(1, 8))
        ]
        model = bare_model(width, lanes, rows, rng.randint(0, 1 << rng.choice([20, 29])))
        ints = [rng.choice([-1, 1]) * rng.getrandbits(rng.randint(1, 31)) for _ in range(width)]
        for readings in rng.sample(list(every_kind([x / 64 for x in ints], ints)), 3):
            yield model, readings


@cache
def cases():
    """Return (model, readings, margin, winner, work area) for all of the above."""
    rng = random.Random(0)
    found = []
    for model, x in (*_real_rows(), *_fitted_extremes(rng), *_every_point(), *_random_tables(rng)):
        margin = rng.choice([0, 0, MARGIN])
        found.append((model, x, margin, *portable_answer(model, x, margin)))
    return found
