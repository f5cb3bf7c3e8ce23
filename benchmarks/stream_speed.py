# mypy: disable-error-code="attr-defined"
# Times a model's stream against the same features in float MicroPython. It runs on the board:
#
#     intbayes deploy model.ib && mpremote run benchmarks/stream_speed.py
#
# Figures are per sample, averaged over whole hops, in ticks_cpu() units (nanoseconds on unix).
import gc
import sys
import time
from array import array
from math import log

import intbayes

if False:
    from typing import Any

UNIX = sys.platform in ("linux", "darwin")
REPEATS = 300 if UNIX else 2


def cost(function: "Any", *args: "Any") -> float:
    """Return the least cost of a call, over five tries."""
    clock = time.ticks_us if UNIX else time.ticks_cpu
    best = 1 << 30
    for _ in range(5):
        gc.collect()
        start = clock()
        for _ in range(REPEATS):
            function(*args)
        best = min(best, time.ticks_diff(clock(), start))
    return best * (1000 if UNIX else 1) / REPEATS


def float_features(values: list) -> tuple:
    """One axis, with builtins wherever they beat a loop."""
    length = len(values)
    mean = sum(values) / length
    previous = values[0]
    above = previous > mean
    spread = movement = 0.0
    crossings = 0
    for value in values:
        movement += value - previous if value > previous else previous - value
        previous = value
        if value > mean:
            spread += value - mean
            if not above:
                above = True
                crossings += 1
        else:
            spread += mean - value
            if above:
                above = False
                crossings += 1
    deviation = log(spread / length + 1e-6)
    span = log(max(values) - min(values) + 1e-6)
    return mean, crossings, deviation, span - deviation, log(movement / length + 1e-6) - deviation


def float_stream(axes: int, length: int, hop: int) -> "Any":
    """Return a `push` that gives features. Unlike the real one, it checks and predicts nothing."""
    columns: list = [[] for _ in range(axes)]
    due = length

    def push(sample: list) -> "Any":
        nonlocal due
        axis = 0
        for column in columns:
            column.append(sample[axis])
            axis += 1
        due -= 1
        if not due:
            due = hop
            for column in columns:
                del column[:-length]
            return [float_features(column) for column in columns]

    return push


def push_all(push: "Any", samples: list) -> None:
    for sample in samples:
        push(sample)


def describe_all(stream: "Any") -> None:
    for axis in range(stream.axes):
        stream._kernel["describe"](stream._state, axis, stream.features)


def heap() -> int:
    gc.collect()
    return gc.mem_alloc()


def main(path: str) -> None:
    model = intbayes.load(path)
    before = heap()
    stream = model.stream()
    print(sys.platform, model.kernel, "| bytes kept by a stream:", heap() - before)
    axes, length, hop = stream.axes, stream.length, stream.hop
    noise = [at * at * 7919 % 2001 - 1000 for at in range(hop * axes)]
    block = bytes(array("h", noise))
    ints = [noise[at : at + axes] for at in range(0, len(noise), axes)]
    floats = [[value / 1000 for value in sample] for sample in ints]
    plain = float_stream(axes, length, hop)
    for _ in range(length // hop + 1):
        push_all(plain, floats)
        push_all(stream.push, floats)
    loop = cost(push_all, id, floats)
    column = [floats[at % hop][0] for at in range(length)]
    for name, per_hop in (
        ("features alone, float", cost(float_features, column) * axes),
        ("features alone", cost(describe_all, stream)),
        ("push, float", cost(push_all, plain, floats) - loop),
        ("push, floats in a list", cost(push_all, stream.push, floats) - loop),
        ("push, ints in a list", cost(push_all, stream.push, ints) - loop),
        ("push_block, 16-bit bytes", cost(stream.push_block, block, "little")),
    ):
        print("%-26s %8.0f a sample %10.0f a hop" % (name, per_hop / hop, per_hop))


main(sys.argv[1] if len(sys.argv) > 1 else "model.ib")
