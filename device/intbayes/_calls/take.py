"""The features of a take, whatever the model makes of it."""

from ..kernels.layout import (
    ABOVE_QUIET,
    AFTER_PAUSE,
    BELOW_PEAK,
    FRAME_LEVEL,
    FRAMES_NEWEST,
    FRAMES_SIZE,
    FRAMES_WAIT,
    FRAMES_WIDTH,
    MAX_SPAN,
    RUN_SEEN,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..kernels.records import Words
    from .frames import Signal


def active_part(levels: "Words", wait: int) -> "tuple[int, int, int]":
    """Return the first and the number of the frames that `after_pause` would keep, and its gate.

    A take has a quiet level only if it stays near its lowest for a whole pause.
    """
    gate, lowest = max(levels) - BELOW_PEAK, min(levels)
    run = total = 0
    for level in levels:
        run, total = (run + 1, total + level) if level <= lowest + ABOVE_QUIET else (0, 0)
        if run == wait:
            gate = max(gate, total // run + ABOVE_QUIET)
            break
    active = [at for at, level in enumerate(levels) if level > gate] or [0, len(levels) - 1]
    return active[0], active[-1] + 1 - active[0], gate


def take(signal: "Signal", trigger: int) -> None:
    """Describe the frames since the last reset, as training describes a take."""
    state = signal.state
    seen, width = min(state[RUN_SEEN], MAX_SPAN), state[FRAMES_WIDTH]
    if not seen:
        raise ValueError("a take needs at least %d samples" % state[FRAMES_SIZE])
    first, count = 0, seen
    if trigger == AFTER_PAUSE:
        rows = range(state[FRAMES_NEWEST] - (seen - 1) * width, state[FRAMES_NEWEST] + 1, width)
        levels = [signal.frames[row + FRAME_LEVEL] for row in rows]
        first, count, _ = active_part(levels, state[FRAMES_WAIT])
    signal.describe(state, signal.frames, signal.features, seen - 1 - first, count)
