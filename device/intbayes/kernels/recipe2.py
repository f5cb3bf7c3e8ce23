"""Version 2 of the window features: samples become frames, and frames become segments.

`samples` has a ring of one frame for each axis, within +-SAMPLE_LIMIT. `frames` is a ring of rows,
whose words are within +-2**19 too. docs/windows.md defines the features.
"""

from .layout import (
    AXIS_CENTRE,
    AXIS_MEAN,
    AXIS_POINT,
    AXIS_SIZE,
    AXIS_SPREAD,
    BIAS,
    FIRST_LANE,
    FRAME_LEVEL,
    FRAME_STATISTICS,
    FRAMES_AT,
    FRAMES_AXES,
    FRAMES_BITS,
    FRAMES_CYCLE,
    FRAMES_END,
    FRAMES_FIRST_COLUMN,
    FRAMES_LONGEST,
    FRAMES_NEWEST,
    FRAMES_PER_AXIS,
    FRAMES_RING,
    FRAMES_SEGMENTS,
    FRAMES_SHORT_STEP,
    FRAMES_SIZE,
    FRAMES_STEP,
    FRAMES_WIDTH,
    RUN_DUE,
    RUN_PHASE,
    RUN_SEEN,
    RUN_SIZE,
    SAMPLE_LIMIT,
    STATISTIC_DEVIATION,
    STATISTIC_MEAN,
    STATISTICS_SIZE,
    WORK_GAPS,
)
from .octaves import octaves

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeAlias

    from .._calls.frames import Signal
    from .records import Bytes, Function, InFeatures, InState, Plan, Words

    InSamples: TypeAlias = int
    InFrames: TypeAlias = int

# Kernels that are called as functions, so that each may be machine code or bytecode by itself.
CALLED = "measure", "summarize", "describe", "each_window"


def measure(state: "Words", samples: "Words") -> None:
    """Find each axis's mean and spread. This is apart so that an ESP8266 has room for it."""
    first: InSamples = 0
    axis: InState = FRAMES_PER_AXIS
    for _ in range(state[FRAMES_AXES]):
        end = first + state[FRAMES_SIZE]
        total = 0  # either sum is within 2**29 + 2**10
        for at in range(first, end):
            total += samples[at]
        mean = total >> state[FRAMES_BITS]
        total = 0
        while first < end:
            total += abs(samples[first] - mean)
            first += 1
        state[axis + AXIS_MEAN] = mean
        state[axis + AXIS_SPREAD] = total
        axis += AXIS_SIZE


def summarize(state: "Words", frames: "Words") -> None:
    """Write the newest row's statistics and level."""
    out: InFrames = state[FRAMES_NEWEST] + FRAME_STATISTICS
    axis: InState = FRAMES_PER_AXIS
    level = 1
    for _ in range(state[FRAMES_AXES]):
        deviation = state[axis + AXIS_SPREAD] >> state[FRAMES_BITS]
        level += deviation
        frames[out + STATISTIC_MEAN] = state[axis + AXIS_MEAN]
        frames[out + STATISTIC_DEVIATION] = octaves(deviation + 1)
        out += STATISTICS_SIZE
        axis += AXIS_SIZE
    frames[state[FRAMES_NEWEST] + FRAME_LEVEL] = octaves(level)


def describe(state: "Words", frames: "Words", features: "Words", back: int, count: int) -> None:
    """Average each column over equal segments of `count` rows, the first `back` before the newest.

    A row weighs `segments` and a segment `count`, so that a row on a border is shared. A sum is
    within 2**19 * MAX_SPAN.
    """
    width = state[FRAMES_WIDTH]
    out: InFeatures = 0
    for column in range(state[FRAMES_FIRST_COLUMN], width):
        at = state[FRAMES_NEWEST] - (back + 1) * width + column
        have = 0
        for _ in range(state[FRAMES_SEGMENTS]):
            total = 0
            need = count
            while need:
                if not have:
                    have = state[FRAMES_SEGMENTS]
                    at += width
                weight = min(need, have)
                total += weight * frames[at + state[FRAMES_END] if at < 0 else at]
                need -= weight
                have -= weight
            features[out] = total // count
            out += 1


def each_window(signal: "Signal") -> object:
    state = signal.state
    count = state[FRAMES_LONGEST]
    if state[RUN_SEEN] < count:
        return None
    signal.describe(signal.state, signal.frames, signal.features, count - 1, count)
    return signal.predict()


def advance(state: "Words") -> bool:
    """Make room for a row, and say whether it ends a hop."""
    newest = state[FRAMES_NEWEST] + state[FRAMES_WIDTH]
    state[FRAMES_NEWEST] = newest if newest < state[FRAMES_END] else 0
    state[RUN_SEEN] = min(state[RUN_SEEN] + 1, state[FRAMES_RING])
    phase = state[RUN_PHASE]
    state[RUN_PHASE] = (phase if phase else state[FRAMES_CYCLE]) - 1
    state[RUN_DUE] = state[FRAMES_STEP] if phase else state[FRAMES_SHORT_STEP]
    return not phase


def _finish_frame(signal: "Signal") -> object:
    ends_hop = advance(signal.state)
    signal.measure(signal.state, signal.samples)
    signal.summarize(signal.state, signal.frames)
    if signal.spectrum is not None:
        signal.spectrum(signal.state, signal.samples, signal.frames, signal.area)
    return signal.trigger(signal) if ends_hop else None


def recipe2(plan: "Plan", work: "Words", signal: "Signal", x: object) -> object:
    """Take a sample. Return the label of the window or event that it completes, if any."""
    state = signal.state
    if work[WORK_GAPS]:  # as in training, nothing spans a missing reading
        for word in range(RUN_SIZE):
            state[word] = state[RUN_SIZE + word]
        return None
    samples = signal.samples
    at = state[FRAMES_AT]
    size = state[FRAMES_SIZE]
    state[FRAMES_AT] = at + 1 & size - 1
    axis: InState = FRAMES_PER_AXIS
    for lane in range(FIRST_LANE, FIRST_LANE + state[FRAMES_AXES]):
        samples[at] = _limited(work[lane] - BIAS - state[axis + AXIS_CENTRE])
        axis += AXIS_SIZE
        at += size
    state[RUN_DUE] -= 1
    return None if state[RUN_DUE] else _finish_frame(signal)


def relay(plan: "Plan", work: "Words", signal: "Signal", x: object) -> object:
    """Hand the lanes to `recipe2` as bytecode, so that machine code can still fill them."""
    return signal.store(plan, plan.work, signal, x)


def _limited(value: int) -> int:
    if value > SAMPLE_LIMIT:
        return SAMPLE_LIMIT
    return -SAMPLE_LIMIT if value < -SAMPLE_LIMIT else value


def _take_axis(
    samples: "Words",
    first: "InSamples",
    end: "InSamples",
    block: "Bytes",
    byte: int,
    stride: int,
    onward: int,
    wide: int,
    point: int,
    centre: int,
) -> None:
    """Convert readings whose highest bytes are `stride` apart, as `from_int` would.

    A reading is within +-2**15, with a byte of fraction if it is `wide`. The point is -22 to 13.
    """
    up = max(point - 8 * wide, 0)
    down = max(8 * wide - point, 0)
    toward_zero = (1 << down) - 1 if down < 24 else (1 << 24) - 1
    down = min(down, 24)
    for at in range(first, end):
        value = (block[byte] ^ 128) - 128 << 8 | block[byte + onward]
        if wide:
            value = value << 8 | block[byte + 2 * onward]
        samples[at] = _limited((value + (value >> 24 & toward_zero) >> down << up) - centre)
        byte += stride


def feed_words(
    signal: "Signal", each: "Function | None", block: "Bytes", count: int, width: int, big: int
) -> object:
    """Take `count` samples of signed readings of `width` bytes, 2 or 4. Return the last label."""
    state = signal.state
    size = state[FRAMES_SIZE]
    stride = width * state[FRAMES_AXES]
    byte = 0 if big else width - 1
    last: object = None
    while count:
        at = state[FRAMES_AT]
        run = min(min(count, state[RUN_DUE]), size - at)
        state[FRAMES_AT] = at + run & size - 1
        for axis in range(state[FRAMES_AXES]):
            point = state[FRAMES_PER_AXIS + AXIS_SIZE * axis + AXIS_POINT]
            centre = state[FRAMES_PER_AXIS + AXIS_SIZE * axis + AXIS_CENTRE]
            samples = signal.samples
            high = byte + width * axis
            onward = 1 if big else -1
            if width == 4:  # each gets machine code of its own
                _take_axis(samples, at, at + run, block, high, stride, onward, 1, point, centre)
            else:
                _take_axis(samples, at, at + run, block, high, stride, onward, 0, point, centre)
            at += size
        byte += run * stride
        count -= run
        state[RUN_DUE] -= run
        if not state[RUN_DUE]:
            label = _finish_frame(signal)
            if label is not None:
                last = label
                if each is not None:
                    each(label)
    return last
