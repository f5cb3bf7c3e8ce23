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


def feed_bytes(push: "Function", sample: "ByteSample", block: "Bytes", span: "Words") -> object:
    """Push the samples of block[span[0] : span[1]], until one gives a label. Return that or None.

    `span[0]` is left past the last one. Only this call may touch the block.
    """
    at = span[0]
    end = span[1]
    label: object = None
    while at < end:
        view: Bytes = sample.view
        swap = sample.swap
        for byte in range(sample.size):
            view[byte ^ swap] = block[at]
            at += 1
        label = push(sample.readings)
        if label is not None:
            break
    span[0] = at
    return label


def feed_items(push: "Function", sample: "list[object]", block: "Items", span: "Words") -> object:
    """The same for a block of numbers."""
    at = span[0]
    end = span[1]
    label: object = None
    while at < end:
        for axis in range(len(sample)):
            sample[axis] = block[at]
            at += 1
        label = push(sample)
        if label is not None:
            break
    span[0] = at
    return label
