"""What every recipe shares: a ring of the latest samples, and feeding it from blocks."""

from .layout import (
    FIRST_LANE,
    STATE_AXES,
    STATE_DUE,
    STATE_END,
    STATE_HOP,
    STATE_LENGTH,
    STATE_OLDEST,
    STATE_RING,
    WORK_GAPS,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._calls.blocks import ByteSample
    from .records import Bytes, Function, Items, Words


def store(state: "Words", work: "Words") -> bool:
    """Add the sample in the lanes, and say whether that completes a window."""
    if work[WORK_GAPS]:  # as in training, no window spans a missing reading
        state[STATE_DUE] = state[STATE_LENGTH]
        return False
    at = state[STATE_OLDEST]
    axes = state[STATE_AXES]
    for axis in range(axes):
        state[at + axis] = work[FIRST_LANE + axis]
    at += axes
    state[STATE_OLDEST] = at if at < state[STATE_END] else state[STATE_RING]
    due = state[STATE_DUE] - 1
    state[STATE_DUE] = due if due else state[STATE_HOP]
    return not due


def _pushed(push: "Function", sample: object, each: "Function | None", last: object) -> object:
    label = push(sample)
    if label is None:
        return last
    if each is not None:
        each(label)
    return label


def feed_bytes(
    push: "Function", each: "Function | None", sample: "ByteSample", block: "Bytes", size: int
) -> object:
    """Push each sample of block[:size], which only this call may touch. Return the last label."""
    last: object = None
    at = 0
    while at < size:
        for byte in range(sample.size):
            sample.view[byte ^ sample.swap] = block[at]
            at += 1
        last = _pushed(push, sample.readings, each, last)
    return last


def feed_items(
    push: "Function", each: "Function | None", sample: "list[object]", block: "Items", size: int
) -> object:
    """Push each sample of block[:size]. Return the last label."""
    last: object = None
    at = 0
    while at < size:
        for axis in range(len(sample)):
            sample[axis] = block[at]
            at += 1
        last = _pushed(push, sample, each, last)
    return last
