"""The constants that a board scores with when readings are missing, for many samples at once."""

from functools import cache

import numpy as np

from intbayes.kernels.layout import HALF, MAX_WORD

from ..arrays import Ints
from .board_code import log2
from .table_section import Table

_LOG_BITS = 14
_OCTAVE = 1453635  # 128 * ln(2) in Q.14, which takes a log in Q.14 to a score in Q.20
_log2 = cache(log2)  # of a product, which has only 2**13 values


def constants_without(table: Table, absent: Ints, coarseness: int) -> Ints:
    """Return samples x ranked rows, given samples x lanes that is 1 where a reading is missing."""
    rows = table.rows
    lanes, multipliers, powers = np.zeros((3, max(len(r.lanes) for r in rows), len(rows)), np.int32)
    for at, row in enumerate(rows):
        real = row.multipliers > 0
        used = slice(real.sum())  # the rest read lane 0, which is never absent
        lanes[used, at], multipliers[used, at] = row.lanes[real], row.multipliers[real]
        powers[used, at] = row.shifts[real] + (table.words[row.lanes[real]] >> HALF)
    exponent = np.zeros((len(rows), len(absent)), np.int32)
    product = exponent + 2 ** (_LOG_BITS - 1)
    by_lane = np.ascontiguousarray(absent.T)
    # Term by term, because the board rounds after each.
    for lane, multiplier, power in zip(lanes, multipliers, powers, strict=True):
        lacks = by_lane[lane]
        grown = product * multiplier[:, None]
        excess = grown >> 2 * _LOG_BITS - 1
        product += lacks * (((grown >> _LOG_BITS - 2 + excess) + 1 >> 1) - product)
        exponent += lacks * (power[:, None] - excess)
    products = np.flatnonzero(np.bincount(product.ravel()))
    logs_of = np.zeros(products[-1] + 1, np.int64)
    logs_of[products] = list(map(_log2, products.tolist()))
    shift = _LOG_BITS + 2 * coarseness
    whole = np.array([(row.constant << shift) // _OCTAVE for row in rows])
    logs = whole - (exponent.T.astype(np.int64) << _LOG_BITS) + logs_of[product.T]
    return np.minimum((logs - logs.min(axis=1, keepdims=True)) * _OCTAVE >> shift, MAX_WORD)
