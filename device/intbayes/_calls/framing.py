"""Reads version 2 of the window section, and lays out the arrays that its kernels work in."""

from array import array
from struct import unpack_from

from ..kernels.layout import (
    AXIS_CENTRE,
    AXIS_POINT,
    AXIS_SIZE,
    BEST_MATCH,
    BIAS,
    EACH_WINDOW,
    FAR_BITS,
    FARTHEST,
    FRAME_STATISTICS,
    FRAMED_HEADER,
    FRAMED_HEADER_SIZE,
    FRAMES_AXES,
    FRAMES_BACKGROUND,
    FRAMES_BANDS,
    FRAMES_BITS,
    FRAMES_CYCLE,
    FRAMES_END,
    FRAMES_FIRST_COLUMN,
    FRAMES_LONGEST,
    FRAMES_PER_AXIS,
    FRAMES_RING,
    FRAMES_SEGMENTS,
    FRAMES_SHORT_STEP,
    FRAMES_SHORTEST,
    FRAMES_SIZE,
    FRAMES_STEP,
    FRAMES_WAIT,
    FRAMES_WIDTH,
    HIGHEST_POINT,
    LOWEST_POINT,
    MAX_AXES,
    MAX_FRAME,
    MAX_FRAMED_LENGTH,
    MAX_RING,
    MAX_SPAN,
    MIN_BANDS_FRAME,
    MIN_FRAME,
    RECIPE_AXIS,
    RECIPE_AXIS_SIZE,
    RUN_DUE,
    RUN_PHASE,
    RUN_QUIET,
    RUN_REST,
    RUN_SIZE,
    STATISTICS_SIZE,
    TURN_BITS,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


def zeros(count: int) -> "array[int]":
    words = array("i", range(count))  # which needs no second copy
    for at in range(count):
        words[at] = 0
    return words


def cycle_of(hop: int, step: int) -> int:
    """Return the frames in a hop. The first comes early if `step` does not divide it."""
    return -(-hop // step)


def ends_before(back: int, hop: int, step: int) -> int:
    """Return how many samples before the end of a hop the frame `back` before its last ends."""
    hops, steps = divmod(back, cycle_of(hop, step))
    return hops * hop + steps * step


def far(width: int) -> int:
    """Return the distance at which `weigh` saturates."""
    return min((125 << FAR_BITS) // (width << 7), FARTHEST)


class Framing:
    """Raises ValueError unless the kernels can follow the section safely."""

    def __init__(self, data: bytes, width: int) -> None:
        if len(data) < FRAMED_HEADER_SIZE or not self._read(data, width):
            raise ValueError("this model's window recipe does not fit it; train it again")

    def _read(self, data: bytes, width: int) -> bool:
        fields = unpack_from(FRAMED_HEADER, data)
        _, axes, length, hop, size, step, segments, statistics, bands, trigger = fields[:10]
        shortest, longest, wait, ring, quiet, background = fields[10:]
        first = FRAMED_HEADER_SIZE + 2 * (bands + 1)
        if not (0 < axes <= MAX_AXES and len(data) == first + axes * RECIPE_AXIS_SIZE):
            return False
        self.length, self.hop, self.trigger = length, hop, trigger
        self.edges = edges = unpack_from("<%dH" % (bands + 1), data, FRAMED_HEADER_SIZE)
        places = range(first, len(data), RECIPE_AXIS_SIZE)
        self.scales = [unpack_from(RECIPE_AXIS, data, at) for at in places]
        if not (
            MIN_FRAME <= size <= MAX_FRAME
            and not size & size - 1
            and 0 < step <= size <= length <= MAX_FRAMED_LENGTH
            and 0 < hop <= MAX_FRAMED_LENGTH
            and 0 < shortest <= longest <= MAX_SPAN
            and statistics <= 1
            and trigger <= BEST_MATCH
            and axes * segments * (STATISTICS_SIZE * statistics + bands) == width
            and (not bands or size >= MIN_BANDS_FRAME and edges[0] and edges[-1] <= size // 2)
            and all(edges[at] < edges[at + 1] for at in range(bands))
            and all(LOWEST_POINT <= p <= HIGHEST_POINT and abs(c) < BIAS for p, c in self.scales)
        ):
            return False
        cycle, row = cycle_of(hop, step), FRAME_STATISTICS + axes * (STATISTICS_SIZE + bands)
        self.state = state = zeros(FRAMES_PER_AXIS + AXIS_SIZE * axes)
        state[RUN_DUE], state[RUN_QUIET] = size, quiet
        if trigger == EACH_WINDOW:
            state[RUN_DUE] = length - ends_before(longest - 1, hop, step)
            state[RUN_PHASE] = (longest - 1) % cycle
        elif trigger == BEST_MATCH:
            state[RUN_REST] = ring
        state[RUN_SIZE : 2 * RUN_SIZE] = state[:RUN_SIZE]
        state[FRAMES_AXES], state[FRAMES_SEGMENTS], state[FRAMES_BANDS] = axes, segments, bands
        state[FRAMES_SIZE], state[FRAMES_BITS] = size, len(bin(size)) - 3
        state[FRAMES_WIDTH], state[FRAMES_RING], state[FRAMES_END] = row, ring, row * ring
        state[FRAMES_FIRST_COLUMN] = row - width // segments
        state[FRAMES_STEP], state[FRAMES_CYCLE] = step, cycle
        state[FRAMES_SHORT_STEP] = hop - (cycle - 1) * step
        state[FRAMES_SHORTEST], state[FRAMES_LONGEST] = shortest, longest
        state[FRAMES_WAIT], state[FRAMES_BACKGROUND] = wait, background
        for axis, (point, centre) in enumerate(self.scales):
            at = FRAMES_PER_AXIS + AXIS_SIZE * axis
            state[at + AXIS_POINT], state[at + AXIS_CENTRE] = point, centre
        needed = longest if trigger == EACH_WINDOW else longest + wait + cycle
        return needed <= ring <= MAX_RING and state[RUN_DUE] >= size


def fft_area(size: int, edges: "Sequence[int]") -> "array[int]":
    """Return the area that recipe2_bands.py describes."""
    area = zeros(2 * size + size // 2 + len(edges))
    cosine, sine = 1073721611, 6588356  # of a 1,024th of a turn, in Q.30
    for _ in range(len(bin(MAX_FRAME // size)) - 3):
        cosine, sine = cosine * cosine - sine * sine >> 30, cosine * sine >> 29
    x, y = 1 << 30, 0
    for at in range(size // 4 + 1):
        value = (x >> 29 - TURN_BITS) + 1 >> 1
        area[size + at] = area[size + -at % size] = value
        area[size + size // 2 - at] = area[size + size // 2 + at] = -value
        x, y = x * cosine - y * sine >> 30, x * sine + y * cosine >> 30
    for at in range(1, size // 2):
        area[2 * size + at] = area[2 * size + at // 2] // 4 * 2 + at % 2 * size // 2
    area[len(area) - len(edges) :] = array("i", edges)
    return area
