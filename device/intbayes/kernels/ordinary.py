"""Makes the table of a model whose columns are all ordinary, without long ints.

It gives the bits that _calls/quantize.py would, or else gives up: on a column that needs a floor,
an offset or a second lane, or that tells no labels apart. It only ships as machine code.
"""

from .layout import (
    BIAS,
    CELL_BIAS,
    CELL_COUNT,
    CELL_SIZE,
    CELL_SQUARES,
    CELL_SUM,
    FIRST_LANE,
    HALF,
    HEADROOM,
    HIGHEST_POINT,
    LANE_SHIFT,
    LOWEST_POINT,
    PIECE_BITS,
    POINT_BIAS,
    ROW_CONSTANT,
    ROW_SHAPE,
    ROW_TERMS,
    TABLE_GUESS,
    TABLE_LANES_END,
    TABLE_ROWS,
    TABLE_SCORES_END,
    TABLE_WATCHED,
    TABLE_WIDTH,
    TERM_MEAN,
    TERM_RULE,
    TERM_SIZE,
)
from .roots import multiplier_of
from .rows import constant_of, log2_fraction, log2_spread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .records import Bytes, Unsigned, Words

_DIGIT = 14  # bits; a piece of a sum has two digits
_DIGIT_MASK = (1 << _DIGIT) - 1
_DIGITS = 8  # of count * squares - sum * sum
_FAILED = 1 << 30  # in place of a number


def _digit(cells: "Words", first: int, at: int) -> int:
    """Return a digit of the sum whose pieces begin at `first`. The top one may have 16 bits."""
    piece = cells[first + (at >> 1)]
    return piece >> _DIGIT if at & 1 else piece & _DIGIT_MASK


def _spread(cells: "Words", cell: int, digits: "Words", finest: int) -> int:
    """Return top << HALF | w, for a deviation of 2**(top + 14) / w counts and top >= finest."""
    count = cells[cell + CELL_COUNT]
    carry = 0
    for at in range(_DIGITS):  # each total is within +-1.1 * 2**30
        if at < 6:
            carry += _digit(cells, cell + CELL_SQUARES, at) * (count & _DIGIT_MASK)
        if 0 < at < 7:
            carry += _digit(cells, cell + CELL_SQUARES, at - 1) * (count >> _DIGIT)
        for left in range(max(at - 3, 0), min(at, 3) + 1):
            right = _digit(cells, cell + CELL_SUM, at - left)
            carry -= _digit(cells, cell + CELL_SUM, left) * right
        digits[at] = carry & _DIGIT_MASK
        carry >>= _DIGIT
    if carry or count < 2:
        return _FAILED
    # Divide by the count twice over, a bit at a time, until the variance has 29 or 30 bits.
    at = _DIGITS
    while at and not digits[at - 1]:
        at -= 1
    place = _DIGIT * at
    first = 0
    second = 0
    square = 0
    while place >= 2 * finest - 28:
        at -= 1
        bits = digits[at] if at >= 0 else 0
        for _ in range(_DIGIT):
            bits += bits
            first += first + (bits >> _DIGIT & 1)
            fits = count - 1 - first >> 31  # -1 or 0
            first -= count & fits
            second += second - fits
            fits = count - 1 - second >> 31
            second -= count & fits
            square += square - fits
            place -= 1
            if square >> 28 and not place & 1:
                top = (place >> 1) + 14
                return top << HALF | multiplier_of(square) if top >= finest else _FAILED
    return _FAILED


def _mean(cells: "Words", cell: int, shift: int) -> int:
    """Return a cell's mean in counts times 2**shift, rounded down, if that is within +-2**30."""
    count = cells[cell + CELL_COUNT]
    rest = cells[cell + CELL_SUM + 1]  # below the count, as the mean of u is below 2**28
    bits = cells[cell + CELL_SUM]
    mean = -(CELL_BIAS >> PIECE_BITS - 1)  # in units of 2**27, to which the first bit adds
    for at in range(PIECE_BITS + max(shift, 0)):
        if abs(mean) >= BIAS:
            return _FAILED
        rest += rest + (bits >> PIECE_BITS - 1)
        bits = bits + bits & (1 << PIECE_BITS) - 1
        fits = count - 1 - rest >> 31
        rest -= count & fits
        mean += (mean if at else 0) - fits
    return mean >> min(max(-shift, 0), 31)


def _fit_column(
    table: "Words", tallies: "list[Words]", digits: "Words", feature: int, precision: int
) -> int:
    """Fill in a feature's lane and terms. Return the octaves that its deviations span, or 0."""
    lane = FIRST_LANE + feature
    cell = table[TABLE_ROWS] + CELL_SIZE * feature
    first = table[TABLE_ROWS] + ROW_TERMS + TERM_SIZE * feature
    stride = ROW_TERMS + TERM_SIZE * table[TABLE_WIDTH]
    least = _FAILED
    most = -_FAILED
    for row in range(len(tallies)):
        cells = tallies[row]
        # A mean is below 2**28 counts, so a deviation this large is not its rounding.
        spread = _spread(cells, cell, digits, max(28 - precision, -8))
        if spread == _FAILED:
            return 0
        spread += (cells[lane] >> HALF) - POINT_BIAS << HALF  # from counts to the reading's unit
        table[first + stride * row] = spread
        least = min(least, spread)
        most = max(most, spread)
    point = 11 - (least >> HALF)
    octaves = (most >> HALF) - (least >> HALF) + 1
    if most <= least + 1 or octaves > 9 or not LOWEST_POINT < point <= HIGHEST_POINT:
        return 0
    table[lane] = POINT_BIAS - point << HALF | feature
    narrow = 0  # rows whose variance is under 1024 times the least
    for row in range(len(tallies)):
        cells = tallies[row]
        term = first + stride * row
        shift = (table[term] >> HALF) + point - 10
        w = table[term] & _DIGIT_MASK
        mean = _mean(cells, cell, point + (cells[lane] >> HALF) - POINT_BIAS + 1) + 1 >> 1
        if abs(mean) + (1 << shift + 11 + HEADROOM) >= BIAS - (1 << 21):
            return 0
        table[term + TERM_RULE] = w << HALF | lane << LANE_SHIFT | shift
        table[term + TERM_MEAN] = mean + BIAS - ((1 << shift + 14) // w + (1 << shift) >> 1)
        narrow += shift <= 5
    return octaves if 2 * narrow >= len(tallies) else 0  # then the median sets no floor


def _log2(weight: "Unsigned") -> int:
    """Return log2 of a positive number in Q.14."""
    whole = 14
    while weight >> 15:
        weight >>= 1
        whole += 1
    while not weight >> 14:
        weight <<= 1
        whole -= 1
    return (whole << 14) + log2_fraction(weight)


def fit_table(
    table: "Words",
    tallies: "list[Words]",
    labels: "list[int]",
    weights: "Words",
    precisions: "Bytes",
    digits: "Words",
) -> int:
    """Fill a table that has its width and size, and return 1, or else 0.

    Each row has its cells, label and unsigned weight. `digits` is room for 8 words.
    """
    width = table[TABLE_WIDTH]
    first = FIRST_LANE + width
    stride = ROW_TERMS + TERM_SIZE * width
    end = first + stride * len(labels)
    table[TABLE_ROWS] = first
    table[TABLE_WATCHED] = end
    table[TABLE_LANES_END] = first
    table[TABLE_SCORES_END] = first + len(labels)
    octaves = 32  # for the weights
    for feature in range(width):
        span = _fit_column(table, tallies, digits, feature, precisions[feature])
        octaves += span
        if not span or octaves > 730 or width > 512:  # so that the coarseness is 0
            return 0
    smallest = 0x7FFFFFFF
    for at in range(len(labels)):
        row = first + stride * at
        table[row + ROW_SHAPE] = labels[at] << HALF | width
        log = log2_spread(table, row, None) - _log2(weights[at] & 0xFFFFFFFF)  # below 2**31
        table[row + ROW_CONSTANT] = log
        smallest = min(smallest, log)
    largest = 0
    for row in range(first, end, stride):
        table[row + ROW_CONSTANT] = constant_of(table[row + ROW_CONSTANT] - smallest, 0)
        largest = max(largest, table[row + ROW_CONSTANT])
    table[TABLE_GUESS] = min(largest + (3 * width + 8 << 19), 1 << 29)
    return 1
