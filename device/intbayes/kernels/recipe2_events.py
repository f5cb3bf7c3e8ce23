"""The two ways to find events among frames, and the step that says how well one matches."""

from .layout import (
    ABOVE_QUIET,
    BELOW_PEAK,
    FAR_BITS,
    FARTHEST,
    FRAME_LEVEL,
    FRAMES_BACKGROUND,
    FRAMES_CYCLE,
    FRAMES_END,
    FRAMES_LONGEST,
    FRAMES_NEWEST,
    FRAMES_RING,
    FRAMES_SHORTEST,
    FRAMES_WAIT,
    FRAMES_WIDTH,
    LABEL_BITS,
    RANK_CONSTANT,
    RUN_AGE,
    RUN_BEST,
    RUN_COUNT,
    RUN_QUIET,
    RUN_REST,
    RUN_SEEN,
    RUN_TURN,
    WATCH_RANK,
    WORK_LABEL,
    WORK_LEVEL,
    WORK_SQUARES,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._calls.frames import Signal
    from .records import Plan, Step, Words

CALLED = "after_pause", "best_match"


def weigh(plan: "Plan", work: "Words", watch: "Step | None", x: object) -> object:
    """Return `distance << LABEL_BITS | label`. Unlike `judge` it saturates, so never allocates."""
    label = work[WORK_LABEL]
    total = 0  # Q.10
    rest = 0  # the ten bits below
    while True:
        squares = work[WORK_SQUARES]
        high = squares >> 10
        for _ in range(2 * (work[WORK_LEVEL] + plan.coarseness)):
            squares = (squares & 1023) << 1
            high = min(2 * high + (squares >> 10), 1 << FAR_BITS)
        total += high
        rest += squares & 1023
        if watch is None:
            break
        work[WATCH_RANK + RANK_CONSTANT] = 0
        watch.kernel(plan, work, watch.data, x)
        watch = None
    distance = min(total + (rest >> 10), 1 << FAR_BITS) * 125 // (plan.width << 7)
    return min(distance, FARTHEST) << LABEL_BITS | label


def _distance(signal: "Signal", back: int, count: int) -> int:
    """Return how far those frames are from the nearest class, or FARTHEST if they are no event."""
    signal.describe(signal.state, signal.frames, signal.trial, back, count)
    signal.answer[0] = signal.weigh()  # type: ignore[call-overload]
    answer = signal.answer[0]
    distance = answer >> LABEL_BITS
    if answer - (distance << LABEL_BITS) == signal.state[FRAMES_BACKGROUND]:
        return FARTHEST
    return FARTHEST if distance >= signal.far or distance > signal.threshold[0] else distance


def _event(signal: "Signal", back: int, count: int) -> object:
    signal.describe(signal.state, signal.frames, signal.features, back, count)
    return signal.predict()


def _level(state: "Words", frames: "Words", back: int) -> int:
    at = state[FRAMES_NEWEST] - back * state[FRAMES_WIDTH]
    return frames[(at + state[FRAMES_END] if at < 0 else at) + FRAME_LEVEL]


def after_pause(signal: "Signal") -> object:
    """An event is what lies between two pauses. Its ends are its first and last active frames."""
    state = signal.state
    level = _level(state, signal.frames, 0)
    quiet = state[RUN_QUIET]
    if not state[RUN_AGE]:
        if level <= quiet + ABOVE_QUIET:
            # Slowly, so that neither a gentle start nor a dropout moves it, but after a din fast.
            change = level - quiet
            state[RUN_QUIET] += change >> (2 if change < -BELOW_PEAK else 4 if change > 0 else 6)
            return None
        state[RUN_BEST] = level
    state[RUN_BEST] = max(state[RUN_BEST], level)
    gate = max(quiet + ABOVE_QUIET, state[RUN_BEST] - BELOW_PEAK)
    rest = 0 if level > gate else state[RUN_REST] + 1
    state[RUN_REST] = rest
    back = state[RUN_AGE]  # to its first frame
    last = state[FRAMES_RING] - 1
    if rest < state[FRAMES_WAIT] and (back < last or _level(state, signal.frames, back) <= gate):
        state[RUN_AGE] = min(back + 1, last)
        return None
    state[RUN_AGE] = 0
    state[RUN_QUIET] = max(quiet, level)  # the noise may have grown meanwhile
    while back > rest and _level(state, signal.frames, back) <= gate:
        back -= 1
    count = back + 1 - rest
    if rest < state[FRAMES_WAIT] or not state[FRAMES_SHORTEST] <= count <= state[FRAMES_LONGEST]:
        return None
    return _event(signal, back, count) if _distance(signal, back, count) < FARTHEST else None


def best_match(signal: "Signal") -> object:
    """An event is the span that is nearer to a class than any that ends soon after it.

    Each hop tries one of three lengths.
    """
    state = signal.state
    cycle = state[FRAMES_CYCLE]
    turn = state[RUN_TURN]
    state[RUN_TURN] = turn + 1 if turn < 2 else 0
    count = state[FRAMES_SHORTEST] + (turn * (state[FRAMES_LONGEST] - state[FRAMES_SHORTEST]) >> 1)
    state[RUN_REST] = min(state[RUN_REST] + cycle, state[FRAMES_RING])
    if state[RUN_AGE]:
        state[RUN_AGE] += cycle
    # A span may share only its first third with the last event.
    if count <= state[RUN_SEEN] and 2 * count <= 3 * state[RUN_REST]:
        distance = _distance(signal, count - 1, count)
        if distance < (state[RUN_BEST] if state[RUN_AGE] else FARTHEST):
            state[RUN_AGE] = 1
            state[RUN_BEST] = distance
            state[RUN_COUNT] = count
    since = state[RUN_AGE] - 1
    if since < state[FRAMES_WAIT]:
        return None
    state[RUN_AGE] = 0
    state[RUN_REST] = since
    return _event(signal, since + state[RUN_COUNT] - 1, state[RUN_COUNT])
