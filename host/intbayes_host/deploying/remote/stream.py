# mypy: disable-error-code="attr-defined"
# Pushes a cycle of float32 samples through a model's stream. streams.py is the other end.
import gc
import struct
import time

import intbayes

if False:
    from typing import Callable


def stream_samples(data: bytes, axes: int) -> list:
    return [
        list(struct.unpack_from("<%df" % axes, data, at)) for at in range(0, len(data), 4 * axes)
    ]


def stream_windows(path: str, data: bytes, count: int) -> list:
    model = intbayes.load(path)
    stream = model.stream()
    samples = stream_samples(data, stream.axes)
    windows = []
    for at in range(count):
        label = stream.push(samples[at % len(samples)])
        if label is not None:
            windows.append((list(stream.features), model.labels.index(label)))
    return windows


# Microseconds for `count` calls, with the loop around them.
def time_pushes(push: "Callable[[list], object]", samples: list, count: int) -> int:
    cycle = len(samples)
    start = time.ticks_us()
    for at in range(count):
        push(samples[at % cycle])
    return time.ticks_diff(time.ticks_us(), start)


# For each round: the microseconds to fill a window but for one sample, those of the loop alone,
# and those of the last push. Then the heap that the stream keeps, and a whole window's garbage.
def time_stream(path: str, data: bytes, rounds: int) -> tuple:
    model = intbayes.load(path)
    gc.collect()
    kept = gc.mem_alloc()
    stream = model.stream()
    gc.collect()
    kept = gc.mem_alloc() - kept
    samples = stream_samples(data, stream.axes)
    push, count = stream.push, stream.length - 1
    times = []
    for _ in range(rounds):
        stream.reset()
        gc.collect()
        filling, loop = time_pushes(push, samples, count), time_pushes(id, samples, count)
        times.append((filling, loop, time_pushes(push, samples, 1)))
    gc.collect()
    garbage = gc.mem_alloc()
    time_pushes(push, samples, stream.hop)
    garbage = gc.mem_alloc() - garbage
    return times, kept, garbage
