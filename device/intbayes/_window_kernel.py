# Keeps the last window of samples in a ring, and computes its features. The host trains with this
# same code. docs/windows.md defines the features.
#
# One source for viper, bytecode and CPython. A stored sample is a lane (see _exact.py): counts
# plus 2**29, so it is within 0..2**30. No word that is read is negative, as x86-64 loads no sign.
from . import const
from ._viper import micropython, ptr8, ptr32

# The state's words. _window.py fills them in.
_AXES = const(0)
_LENGTH = const(1)  # of a window, in samples
_RING = const(2)  # state[ring:end] holds the samples, interleaved
_END = const(3)
_OLDEST = const(4)  # where the next sample goes
_DUE = const(5)  # samples still to come before the next window is complete
_SCALES = const(6)  # for each axis: its point as a left and a right shift, then its centre

_FIRST_LANE = const(6)
_BIAS = const(1 << 29)
_CLAMP = const(_BIAS - 1)


@micropython.viper
def push(stream, sample):  # type: ignore[no-untyped-def]
    """A stream's `push`. It is here because viper makes these calls in half the time."""
    expected, box, convert, store, state, work = stream._parts
    if sample.__class__ is expected:
        box[0] = sample
        convert()
    else:
        stream._switch(sample)
    if store(state, work):
        return stream._pushed()
    return None


@micropython.viper
def store(state: ptr32, work: ptr32) -> int:
    """Add the sample in a job's lanes. Return 1 if that ends a window, or if they are not there."""
    last = state[_AXES] + _FIRST_LANE
    if work[0]:
        return 1
    at = state[_OLDEST]
    lane = _FIRST_LANE
    while lane < last:
        state[at] = work[lane]
        at += 1
        lane += 1
    state[_OLDEST] = at if at < state[_END] else state[_RING]
    due = state[_DUE] - 1
    state[_DUE] = due
    return 0 if due else 1


@micropython.viper
def store_int16(state: ptr32, data: ptr8, high: int, byte: int, size: int) -> int:
    """Add samples from data[byte:size] until a window ends. Return where that leaves `byte`.

    `high` says which byte of each pair has the sign.
    """
    at = state[_OLDEST]
    due = state[_DUE]
    ring = state[_RING]
    while byte < size and due > 0:
        scale = _SCALES
        while scale < ring:
            value = data[byte + high] << 8 | data[byte + 1 - high]
            count = (65536 - value if value >> 15 else value) >> state[scale + 1]
            left = state[scale]
            count = _CLAMP if count > _CLAMP >> left else count << left
            state[at] = _BIAS - count if value >> 15 else count + _BIAS
            at += 1
            byte += 2
            scale += 3
        if at == state[_END]:
            at = ring
        due -= 1
    state[_OLDEST] = at
    state[_DUE] = due
    return byte


@micropython.viper
def log2(value: int) -> int:
    """Return log2 of 1..2**30 - 1 in Q5.10, at most 1.2 units low. _logs.log2 would allocate."""
    result = 14
    while value >> 15:
        value >>= 1
        result += 1
    while value >> 14 == 0:
        value <<= 1
        result -= 1
    for _ in range(10):  # `value` is Q1.14, so its square is below 2**30
        value = value * value >> 14
        result += result + (value >> 15)
        value >>= value >> 15
    return result


@micropython.viper
def describe(state: ptr32, value: int, features: ptr32):  # type: ignore[no-untyped-def]
    """Write the five features of the axis whose number is `value`.

    That name is then reused, because viper keeps only the first two locals in registers. One
    function makes all three passes, because a call costs as much as ten samples.
    """
    out = 5 * value
    centre = state[_SCALES + 3 * value + 2]
    axes = state[_AXES]
    length = state[_LENGTH]
    first = state[_RING] + value
    end = state[_END]
    # The later passes go round the ring, so they must forget the step from newest to oldest.
    at = state[_OLDEST] + value
    oldest = state[at]
    newest = state[(end + value if at == first else at) - axes]
    final = state[end + value - axes]

    low = high = final
    at = first
    while at < end:
        value = state[at]
        if value < low:
            low = value
        elif value > high:
            high = value
        at += axes
    # Drop bits only from a wide window, until `length` terms and `length` more stay below 2**30.
    room = 0x3FFFFFFF // length
    shift = 0
    while high - low >> shift >= room:
        shift += 1

    total = 0
    movement = (oldest - low >> shift) - (newest - low >> shift)
    if movement > 0:
        movement = 0 - movement
    previous = final - low >> shift
    at = first
    while at < end:
        value = state[at] - low >> shift
        total += value
        movement += value - previous if value > previous else previous - value
        previous = value
        at += axes
    mean = (total // length << shift) + low  # rounded down

    spread = 0
    crossings = (1 if oldest > mean else 0) ^ (1 if newest > mean else 0)
    crossings = 0 - crossings
    above = 1 if final > mean else 0
    at = first
    while at < end:
        value = state[at] - mean
        if value > 0:
            spread += value >> shift
            if above == 0:
                above = 1
                crossings += 1
        else:
            spread -= value >> shift
            if above:
                above = 0
                crossings += 1
        at += axes

    # One count is added to each average, so that a constant window has logarithms of 0.
    log_spread = int(log2(spread + length))
    deviation = log_spread - int(log2(length)) + (shift << 10)
    features[out] = mean - centre
    features[out + 1] = crossings
    features[out + 2] = deviation
    features[out + 3] = int(log2(high - low + 1)) - deviation
    features[out + 4] = int(log2(movement + length)) - log_spread
