"""A frame's bands: the log of the power in parts of its spectrum, by an FFT in integers.

For frames of N samples, `area` holds N / 2 complex values, N cosines of a whole turn, the place of
each value in bit-reversed order, and the bands' edges. A frame is scaled once, so that the sum of
its magnitudes is under FFT_ROOM. That bounds every later value, and its product with a cosine is a
small int.
"""

from .layout import (
    AXIS_SIZE,
    AXIS_SPREAD,
    FFT_ROOM,
    FRAME_STATISTICS,
    FRAMES_AT,
    FRAMES_AXES,
    FRAMES_BANDS,
    FRAMES_NEWEST,
    FRAMES_PER_AXIS,
    FRAMES_SIZE,
    LOG_BITS,
    POWER_BITS,
    STATISTIC_MEAN,
    STATISTICS_SIZE,
    TURN_BITS,
)
from .octaves import octaves

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeAlias

    from .records import Words

    InArea: TypeAlias = int
    InSamples: TypeAlias = int

CALLED = ("spectrum",)
_ONE = 1 << TURN_BITS


def _load(
    area: "Words", size: int, samples: "Words", first: "InSamples", at: int, mean: int, shift: int
) -> None:
    """Lay a Hann window on the frame. Even samples become real parts, and odd ones imaginary."""
    cosine: InArea = size
    places: InArea = 2 * size
    mask = size - 1
    for place in range(places, places + (size >> 1)):
        out: InArea = area[place]
        area[out] = (samples[first + (at & mask)] - mean) * (_ONE - area[cosine] >> 1) >> shift
        odd = samples[first + (at + 1 & mask)] - mean
        area[out + 1] = odd * (_ONE - area[cosine + 1] >> 1) >> shift
        cosine += 2
        at += 2


def _first_stages(area: "Words", size: int) -> None:
    """Take the two stages whose twiddles are only 1 and -j."""
    at: InArea = 0
    end: InArea = size
    while at < end:
        for part in range(2):
            a = area[at + part]
            b = area[at + part + 2]
            c = area[at + part + 4]
            d = area[at + part + 6]
            area[at + part] = a + b + c + d
            area[at + part + 4] = a + b - c - d
            area[at + part + 2] = a - b
            area[at + part + 6] = c - d
        a = area[at + 2]
        b = area[at + 3]
        c = area[at + 6]
        d = area[at + 7]
        area[at + 2] = a + d
        area[at + 3] = b - c
        area[at + 6] = a - d
        area[at + 7] = b + c
        at += 8


def _later_stages(area: "Words", size: int) -> None:
    end: InArea = size
    apart = 8  # words between the two values of a butterfly
    turn = size >> 3  # cosines between twiddles
    while apart < size:
        cosine: InArea = size
        first: InArea = 0
        last: InArea = apart
        while first < last:
            real = area[cosine]
            imaginary = area[cosine + (size >> 2)]
            at = first
            while True:
                other = at + apart
                a = area[other]
                b = area[other + 1]
                turned = a * real - b * imaginary >> TURN_BITS
                b = a * imaginary + b * real >> TURN_BITS
                a = area[at]
                area[at] = a + turned
                area[other] = a - turned
                a = area[at + 1]
                area[at + 1] = a + b
                area[other + 1] = a - b
                at = other + apart
                if at >= end:
                    break
            cosine += turn
            first += 2
        apart += apart
        turn >>= 1


def _untangle(area: "Words", size: int) -> None:
    """Turn the FFT of the pairs into that of the samples, keeping only the parts' sizes."""
    low: InArea = 2
    high: InArea = size - 2
    cosine: InArea = size + 1
    while low <= high:
        real = area[low + 1] + area[high + 1] >> 1  # of the odd samples' spectrum
        imaginary = area[high] - area[low] >> 1
        sine = area[cosine + (size >> 2)]
        turned = real * area[cosine] - imaginary * sine >> TURN_BITS
        imaginary = real * sine + imaginary * area[cosine] >> TURN_BITS
        even = area[low] + area[high] >> 1
        area[low] = abs(even + turned)
        area[high] = abs(even - turned)
        even = area[low + 1] - area[high + 1] >> 1
        area[low + 1] = abs(even + imaginary)
        area[high + 1] = abs(even - imaginary)
        low += 2
        high -= 2
        cosine += 1


def _power(area: "Words", first: "InArea", end: "InArea") -> int:
    """Return log2 of the sum of squares. At most 1,022 of them are each below 2**20."""
    bits = 0
    at = first
    while at < end:
        bits |= area[at] | area[at + 1]
        at += 2
    shift = 0
    while bits >> shift >> POWER_BITS:
        shift += 1
    total = 1
    while first < end:
        real = area[first] >> shift
        imaginary = area[first + 1] >> shift
        total += real * real + imaginary * imaginary
        first += 2
    return octaves(total) + (shift << LOG_BITS + 1)


def spectrum(state: "Words", samples: "Words", frames: "Words", area: "Words") -> None:
    """Write the newest row's bands, in squared counts. A power below 1 counts as 1."""
    size = state[FRAMES_SIZE]
    statistics = state[FRAMES_NEWEST] + FRAME_STATISTICS
    out = statistics + STATISTICS_SIZE * state[FRAMES_AXES]
    edges = 2 * size + (size >> 1)
    for axis in range(state[FRAMES_AXES]):
        spread = state[FRAMES_PER_AXIS + AXIS_SIZE * axis + AXIS_SPREAD]
        shift = 0
        while spread >> shift >= FFT_ROOM >> TURN_BITS:
            shift += 1
        mean = frames[statistics + STATISTICS_SIZE * axis + STATISTIC_MEAN]
        _load(area, size, samples, axis * size, state[FRAMES_AT], mean, shift)
        _first_stages(area, size)
        _later_stages(area, size)
        _untangle(area, size)
        for edge in range(edges, edges + state[FRAMES_BANDS]):
            power = _power(area, 2 * area[edge], 2 * area[edge + 1])
            frames[out] = max(power + (shift - TURN_BITS << LOG_BITS + 1), 0)
            out += 1
