"""Version 1 of the window features. docs/windows.md defines them, and the host trains with this.

A stored sample is a lane's value, so it is within 0..2**30.
"""

from .layout import (
    MAX_WORD,
    STATE_AXES,
    STATE_CENTRES,
    STATE_END,
    STATE_LENGTH,
    STATE_OLDEST,
    STATE_RING,
)
from .window import store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._calls.stream import Window
    from .records import InFeatures, InState, Plan, Words


def _log2(value: int) -> int:
    """Return log2 of 1..2**30 - 1 in Q5.10, at most 1.2 units low."""
    result = 14
    while value >> 15:
        value >>= 1
        result += 1
    while not value >> 14:
        value <<= 1
        result -= 1
    for _ in range(10):  # `value` is Q1.14, so its square is below 2**30
        value = value * value >> 14
        result += result + (value >> 15)
        value >>= value >> 15
    return result


def describe(state: "Words", axis: int, features: "Words") -> None:
    """Write one axis's features, in the order of their names in layout.py."""
    axes = state[STATE_AXES]
    length = state[STATE_LENGTH]
    first: InState = state[STATE_RING] + axis
    end: InState = state[STATE_END]
    oldest: InState = state[STATE_OLDEST] + axis

    low = state[oldest]
    high = low
    at = first
    while at < end:  # a `range` with this step would allocate
        value = state[at]
        if value < low:
            low = value
        if value > high:
            high = value
        at += axes
    # Drop bits only from a wide window, until `length` terms and `length` more stay below 2**30.
    room = MAX_WORD // length
    shift = 0
    while high - low >> shift >= room:
        shift += 1

    total = 0
    while at > first:
        at -= axes
        total += state[at] - low >> shift
    mean = (total // length << shift) + low  # rounded down

    spread = length  # one count is added to each average, so that a constant has logarithms of 0
    movement = length
    crossings = 0
    at = oldest
    previous = state[at]
    while True:
        value = state[at]
        spread += abs(value - mean >> shift)
        movement += abs((value - low >> shift) - (previous - low >> shift))
        crossings -= ((mean - value) ^ (mean - previous)) >> 30  # -1 if their signs differ
        previous = value
        at += axes
        if at >= end:
            at = first
        if at == oldest:
            break

    log_spread = _log2(spread)
    deviation = log_spread - _log2(length) + (shift << 10)
    out: InFeatures = 5 * axis
    features[out] = mean - state[STATE_CENTRES + axis]
    features[out + 1] = crossings
    features[out + 2] = deviation
    features[out + 3] = _log2(high - low + 1) - deviation
    features[out + 4] = _log2(movement) - log_spread


def recipe1(plan: "Plan", work: "Words", window: "Window", x: object) -> object:
    """Take a sample. If it completes a window, describe that and return its label."""
    state = window.state
    if not store(state, work):
        return None
    for axis in range(state[STATE_AXES]):
        describe(state, axis, window.features)
    return window.predict()
