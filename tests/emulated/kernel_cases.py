"""Calls of every kernel. To add some, write a function that yields them, and mark it `@family`."""

import math
import random
from array import array
from functools import cache

from ingredients import METHODS, bare_model, every_container, fixed_plan, in_30_bits, on_board
from outcomes import Direct, Planned, Spy

from intbayes._calls.blocks import ByteSample
from intbayes._calls.cells import blank
from intbayes._calls.plans import lanes_table
from intbayes._calls.steps import offset_steps
from intbayes._calls.stream import Window, state_header
from intbayes.kernels import layout
from intbayes.kernels.layout import BIAS, FIRST_LANE, POINT_BIAS
from samples import EXTREME_FLOATS, EXTREME_INTS, random_model, table
from tools.emulation.plans import method_plan

FAMILIES = {}
_POINTS = range(layout.LOWEST_POINT, layout.HIGHEST_POINT + 1)


def family(function):
    FAMILIES[function.__name__] = function
    return function


@cache
def cases(name):
    """Return each case of a family, with its outcome in Python."""
    return [(case, case.in_python()) for case in FAMILIES[name](random.Random(0))]


def _with_gaps(rng, row, share):
    return [rng.choice([None, math.nan]) if rng.random() < share else in_30_bits(x) for x in row]


@family
def every_kind_and_method(rng):
    for name in "iris", "breast_cancer", "digits":
        X, y = table(name)
        for kind in layout.KINDS[: 3 if name == "digits" else None]:
            model = on_board(X[:300], [f"class {each}" for each in y[:300]], kind)
            for method in METHODS:
                plan, near = method_plan(model, method), rng.choice(X)
                yield Planned(plan, array("f", rng.choice(X)))
                yield Planned(plan, array("f", near * rng.choice([1.3, 3, 1000])))
                yield Planned(plan, rng.choice(every_container(near, [round(x) for x in near])))


@family
def missing_readings(rng):
    for name, kind in ("iris", "nb"), ("wine", "mixture"), ("digits", "nb"):
        X, y = table(name)
        model = on_board(X[:300], y[:300], kind)
        for method in METHODS:
            plan = method_plan(model, method, gaps=True)
            for share in 0, 0.2, 0.7, 1:
                x = _with_gaps(rng, rng.choice(X), share)
                floats = array("f", [math.nan if value is None else value for value in x])
                yield Planned(plan, rng.choice([x, tuple(x), floats]))


@family
def wide_scales_and_extreme_readings(rng):
    for seed, (features, classes) in enumerate([(1, 2), (1, 300), (7, 3), (20, 12), (200, 2)]):
        fitted, rows = random_model(seed, features, classes)
        model = fitted.on_board
        if model._offsets:  # larger ones are left to bytecode
            model._offsets = [max(min(each, 2**28 - 1), 1 - 2**28) for each in model._offsets]
        floats = [rng.choice([value, rng.choice(EXTREME_FLOATS)]) for value in rows[0]]
        extremes = every_container(floats, rng.choices(EXTREME_INTS, k=features))
        for x in [array("f", row) for row in rows[:3]] + rng.sample(extremes, 6):
            yield Planned(method_plan(model, rng.choice(METHODS)), x)
        for method in "scores", "distance":
            yield Planned(method_plan(model, method, True), _with_gaps(rng, rows[1], 0.3))


@family
def every_binary_point(rng):
    """Readings beside powers of two, in a lane for each point that a file may have."""
    lanes, rows = [(point, 0) for point in _POINTS], [(0, [(0, 31, 0, 0)])]
    plan = method_plan(bare_model(1, lanes, rows), "predict")
    ints = [3, 127, -128, 255, 32767, 65535, -32767, 2**28 + 1, -(2**28) - 1, -(2**29) + 1]
    floats = [-1.0, 1 - 2**-24, -(2 - 2**-23), 3.4028234e38, -math.pi, 1e-38, 1e-20, -7e19]
    floats = EXTREME_FLOATS + floats + [2.0**-127, -(2.0**98), 2.0**29]
    for value, whole in zip(floats, EXTREME_INTS + ints, strict=True):
        for x in every_container([value], [whole])[:9]:
            yield Planned(plan, x)


@family
def offsets(rng):
    """The same, with each lane's offset near its reading, or none, or far from it."""
    lanes, rows = [(point, 0) for point in _POINTS[::2]], [(0, [(0, 31, 0, 0)])]
    for value in 0, 100, -30000, 10**9 + 7, -(2**30), 2**31 - 1, -1e-9, 3e30, math.inf:
        whole = round(value) if abs(value) < 2**31 else 1
        near = [min(max(value * 2.0 ** (point - 26), -(2**27)), 2**27) for point, _ in lanes]
        shifts = [int(x) + rng.choice([0, 0, 1, -1, 8, -9, -int(x), 2**27 - 1]) for x in near]
        plan = method_plan(bare_model(1, lanes, rows, offsets=shifts), "predict", gaps=True)
        for x in every_container([value], [whole])[:10] + [[None]]:
            yield Planned(plan, x)


@family
def random_tables(rng):
    """Tables that the loader accepts, though no training would give them."""

    def term(lanes):
        mean = BIAS + rng.randint(-BIAS, BIAS - 1 >> rng.randrange(2)) // 2 ** rng.randrange(24)
        return rng.randrange(lanes), rng.randrange(32), rng.randrange(2**13, 2**14), mean

    for _ in range(60):
        width = rng.randint(1, 5)
        lanes = [(rng.randint(-3, 30), rng.randrange(width)) for _ in range(rng.randint(1, 6))]
        rows = [
            (rng.getrandbits(rng.choice([1, 22, 30])), [term(len(lanes)) for _ in range(count)])
            for count in rng.choices(range(1, 6), k=rng.randint(1, 8))
        ]
        guess, coarseness = rng.randint(0, 1 << rng.choice([20, 29])), rng.choice([0, 0, 1, 2, 7])
        model = bare_model(width, lanes, rows, guess, coarseness=coarseness)
        ints = [rng.choice([-1, 1]) * rng.getrandbits(rng.randint(1, 31)) for _ in range(width)]
        for x in rng.sample(every_container([x / 64 for x in ints], ints), 2):
            yield Planned(method_plan(model, rng.choice(METHODS)), x)
        if coarseness <= 2:  # or else `leave_out` stays bytecode
            yield Planned(method_plan(model, "scores", True), _with_gaps(rng, ints, 0.4))
    far = (0, 0, 0x3FFF, BIAS - 65000)  # its square is nearly 2**32, and must not wrap round
    model = bare_model(1, [(0, 0)], [(0, [(0, 0, 0x2000, BIAS - 9)]), (1 << 20, [far])])
    yield Planned(method_plan(model, "predict"), [0])


@family
def thresholds(rng):
    model = bare_model(1, [(10, 0)], [(0, [(0, 0, 0x2000, BIAS)])])
    for model.threshold in 0, 999, 1000, 999.5, 2**32, math.inf:
        for x in 2, 2**18:
            yield Planned(method_plan(model, "classify")._replace(threshold=[model.threshold]), [x])


@family
def learning(rng):
    edges = [-(2**27) - 1, -(2**27), 2**27 - 1, 2**27, None]
    for width in (1, 1, 2, 9, 40) * 8:
        cells, usual = blank(width), rng.random() < 0.6
        first = cells[layout.TABLE_ROWS]
        cells[FIRST_LANE:first] = lanes_table([POINT_BIAS] * width)[FIRST_LANE:]
        cells[layout.CELLS_LIMIT] = 100
        for at in range(first, len(cells), layout.CELL_SIZE):
            pieces = [rng.choice([0, 2**28 - 1, rng.getrandbits(28)]) for _ in range(5)]
            count = rng.choice([1, 99] if usual else [0, 1, 99, 100])
            cells[at : at + layout.CELL_SIZE] = array("i", [count, *pieces])
        choices = edges[1:3] + [None] if usual else edges
        x = [rng.choice([rng.choice(choices), rng.getrandbits(27)]) for _ in range(width)]
        shifts = offset_steps(rng.choice([None, None, [1] + [0] * (width - 1)]))
        yield Planned(fixed_plan(cells, *shifts, ("learn", "add_row", None, True)), x)


def _counts(rng, count):
    spread = 1 << rng.choice([0, 4, 16, 29])
    choices = [1 - spread, spread - 1] if rng.random() < 0.3 else range(1 - spread, spread)
    return rng.choices(choices, k=count)


@family
def windows(rng):
    for version, names in enumerate(layout.RECIPES, 1):
        for length in (4, 5, 33, 200, 16, 64) * 6 + (layout.MAX_LENGTH,):
            axes = rng.randint(1, 3)
            scales = [(0, rng.randint(1 - BIAS, BIAS - 1)) for _ in range(axes)]
            ring = [BIAS + count for count in _counts(rng, axes * length)]
            state = array("i", state_header(length, 3, scales) + ring)
            state[layout.STATE_OLDEST] += axes * rng.choice([0, 1, length - 2, length - 1])
            state[layout.STATE_DUE] = 1 if length > 100 else rng.choice([1, 1, 1, 2, length])
            features = array("i", [0] * len(names) * axes)
            window, name = Window(state, features, Spy(["wave"], features)), f"recipe{version}"
            plan = fixed_plan(lanes_table([POINT_BIAS] * axes), (name, name, window, True))
            yield Planned(plan, [None] * axes if length == 33 else _counts(rng, axes))


@family
def blocks(rng):
    for samples in 0, 1, 7:
        for answers in [None], [None, None, "wave"], [0]:
            push = Spy(answers)
            for size, swap in (6, 0), (6, 1), (1, 0), (12, 3):
                view, block = bytearray(size), bytearray(rng.randbytes(size * samples))
                span = array("i", [size * (samples // 3), len(block)])
                yield Direct("feed_bytes", (push, ByteSample(view, view, size, swap), block, span))
            items = rng.choices([1, -5, 2.5, None, 2**40], k=3 * samples)
            for block in items, tuple(items):
                span = array("i", [3 * (samples // 3), len(block)])
                yield Direct("feed_items", (push, [0] * 3, block, span))
