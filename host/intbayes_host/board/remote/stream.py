# mypy: disable-error-code="attr-defined"
# Pushes a cycle of float32 samples through a model's stream. windows/on_board.py is the other end.
import gc
import struct
import time

import intbayes


def stream_samples(data: bytes, axes: int) -> list:
    return [list(struct.unpack_from("<%df" % axes, data, at)) for at in range(0, len(data), 4 * axes)]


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


def time_stream(path: str, data: bytes) -> tuple:
    model = intbayes.load(path)
    gc.collect()
    kept = gc.mem_alloc()
    stream = model.stream()
    gc.collect()
    kept = gc.mem_alloc() - kept
    sample = [0] * stream.axes
    samples = stream_samples(data, stream.axes)

    def elapsed(push, first: int, count: int) -> int:  # type: ignore[no-untyped-def]
        start = time.ticks_us()
        for at in range(first, first + count):
            sample[:] = samples[at % len(samples)]
            push(sample)
        return time.ticks_diff(time.ticks_us(), start)

    return ()
