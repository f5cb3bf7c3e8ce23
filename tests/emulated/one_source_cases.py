"""Calls of the viper functions that also run as plain Python: (module, function, arguments)."""

import random
from array import array
from functools import cache

import intbayes_host
from intbayes import _cells
from intbayes._quantize import BIAS, FIRST_LANE
from intbayes._window import FEATURES, state_header
from samples import table


def _lanes(rng, count):
    spread = 1 << rng.choice([0, 4, 16, 29])
    choices = [1 - spread, spread - 1] if rng.random() < 0.3 else range(1 - spread, spread)
    return [BIAS + rng.choice(choices) for _ in range(count)]


def _projections(rng):
    for name, kind in ("iris", "lda"), ("wine", "qda"), ("breast_cancer", "qda"), ("digits", "lda"):
        model = intbayes_host.fit(*table(name), kind).on_board
        first, size = model._table[1], model._table[3]
        for _ in range(8):
            work = [0] * FIRST_LANE + _lanes(rng, first - FIRST_LANE) + [0] * (size - first)
            yield "_project_kernel", "run", (model._projection, array("i", work))


def _windows(rng):
    for length in 4, 5, 33, 200, 4, 16, 64, 1024:
        axes = rng.randint(1, 3)
        scales = [(rng.randint(-20, 32), rng.randint(1 - BIAS, BIAS - 1)) for _ in range(axes)]
        state = array("i", state_header(length, scales) + _lanes(rng, axes * length))
        state[4] += axes * rng.choice([0, 1, length - 1])  # the oldest sample
        state[5] = rng.choice([1, 2, length])  # the samples still due
        for level in 0, -1:
            work = array("i", [level] + [0] * (FIRST_LANE - 1) + _lanes(rng, axes))
            yield "_window_kernel", "store", (state, work)
        data = bytearray(rng.choices([0, 1, 0x7F, 0x80, 0xFF, 0x5A], k=2 * axes * 7))
        yield "_window_kernel", "store_int16", (state, data, rng.randrange(2), 0, len(data))
        features = array("i", [0] * FEATURES * axes)
        yield "_window_kernel", "describe", (state, rng.randrange(axes), features)
    for value in 1, 2, 3, 2**14, 2**15 - 1, 123456789, 2**30 - 1:
        yield "_window_kernel", "log2", (value,)


def _learning(rng):
    for width in 1, 2, 9, 9, 40, 40:
        cells = _cells.blank(width)
        for at in range(cells[2], len(cells), 6):
            pieces = [rng.choice([0, 2**28 - 1, rng.getrandbits(28)]) for _ in range(5)]
            cells[at : at + 6] = array("i", [rng.choice([0, 1, 99, 99, 100])] + pieces)
        edges = [0, 1, *(BIAS + step for step in (-(2**27) - 1, -(2**27), 2**27 - 1, 2**27))]
        lanes = [rng.choice([*edges, *[BIAS + rng.getrandbits(27)] * 4]) for _ in range(width)]
        yield "_learn_kernel", "add", (cells, array("i", [0] * FIRST_LANE + lanes), 100)


@cache
def calls():
    rng = random.Random(0)
    return [*_projections(rng), *_windows(rng), *_learning(rng)]
