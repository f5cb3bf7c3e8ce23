"""The kernels of recipe2.py and recipe2_bands.py over many frames at once, bit for bit."""

from functools import cache

import numpy as np

from intbayes.kernels.layout import FFT_ROOM, LOG_BITS, POWER_BITS, TURN_BITS

from ..arrays import Ints
from ..progress import progress
from .board_code import fft_area

_CELLS = 2**16  # samples in one batch of frames, which then stays in the processor's cache


def frame_rows(centred: Ints, ends: Ints, size: int, edges: tuple[int, ...]) -> Ints:
    """Return for each frame its level, each axis's statistics, and each axis's bands."""
    axes, bands = centred.shape[1], len(edges) - 1
    rows = np.empty((len(ends), 1 + axes * (2 + bands)), dtype=np.int32)
    many = max(_CELLS // (size * axes), 1)
    with progress("Frames", len(ends), "frame") as bar:
        for start in range(0, len(ends), many):
            out = rows[start : start + many]
            places = np.arange(-size, 0)[:, None] + ends[start : start + many]
            frames = centred[places].reshape(size, -1)  # a column for each axis of each frame
            means = frames.sum(axis=0, dtype=np.int32) // size
            frames -= means
            spreads = np.abs(frames).sum(axis=0, dtype=np.int32)
            deviations = (spreads // size).reshape(-1, axes)
            out[:, 0] = octaves(1 + deviations.sum(axis=1))
            out[:, 1 : 1 + 2 * axes : 2] = means.reshape(-1, axes)
            out[:, 2 : 1 + 2 * axes : 2] = octaves(1 + deviations)
            if bands:
                out[:, 1 + 2 * axes :] = _bands(frames, spreads, edges).T.reshape(len(out), -1)
            bar.update(len(out))
    return rows


def segment_means(rows: Ints, firsts: Ints, lengths: Ints, segments: int) -> Ints:
    """Return runs x (columns * segments). A row on the border of two segments is shared."""
    padded = np.vstack([rows, rows[:1]]).astype(np.int64)
    before = np.cumsum(padded, axis=0) - padded
    whole, part = np.divmod(lengths[:, None] * np.arange(segments + 1), segments)
    whole += firsts[:, None]
    sums = np.diff(segments * before[whole] + part[:, :, None] * padded[whole], axis=1)
    means = (sums // lengths[:, None, None]).transpose(0, 2, 1)
    return means.reshape(len(firsts), rows.shape[1] * segments)


def octaves(values: Ints) -> Ints:
    whole = _bit_lengths(values) - 1
    part = (values.astype(np.int64) << LOG_BITS >> whole) - 256
    return (whole << LOG_BITS) + part + (part * (256 - part) * 89 >> 16)


def _bit_lengths(values: Ints) -> Ints:
    return np.frexp(values.astype(float))[1]


@cache
def _tables(size: int) -> tuple[Ints, Ints]:
    """Return the board's cosines, as a column, and its bit-reversed order."""
    area = np.array(fft_area(size, [0]), dtype=np.int32)
    return area[size : 2 * size, None], area[2 * size : -1] // 2


def _bands(frames: Ints, spreads: Ints, edges: tuple[int, ...]) -> Ints:
    cosines, order = _tables(len(frames))
    shifts = _bit_lengths(spreads // (FFT_ROOM >> TURN_BITS))
    windowed = frames * ((1 << TURN_BITS) - cosines >> 1) >> shifts
    real: Ints = windowed[2 * order]
    imaginary: Ints = windowed[2 * order + 1]
    _transform(real, imaginary, cosines)
    real, imaginary = (part[edges[0] - 1 : edges[-1] - 1] for part in _untangled(real, imaginary))
    starts = np.array(edges[:-1]) - edges[0]
    drops = np.maximum(_bit_lengths(np.bitwise_or.reduceat(real | imaginary, starts)), POWER_BITS)
    drops -= POWER_BITS
    each = np.repeat(drops, np.diff(edges), axis=0)
    totals = 1 + np.add.reduceat((real >> each) ** 2 + (imaginary >> each) ** 2, starts)
    return np.maximum(octaves(totals) + (drops + shifts - TURN_BITS << LOG_BITS + 1), 0)


def _transform(real: Ints, imaginary: Ints, cosines: Ints) -> None:
    """A twiddle of 1 or -j is exact, so the board's shortcuts for them change nothing."""
    size, apart = len(cosines), 1
    while apart < len(real):
        turns = np.arange(apart) * (size // (2 * apart))
        cosine, sine = cosines[turns], cosines[turns + size // 4]
        a, b = (part.reshape(-1, 2, apart, part.shape[1]) for part in (real, imaginary))
        turned = (
            a[:, 1] * cosine - b[:, 1] * sine >> TURN_BITS,
            a[:, 1] * sine + b[:, 1] * cosine >> TURN_BITS,
        )
        for part, other in zip((a, b), turned, strict=True):
            np.subtract(part[:, 0], other, out=part[:, 1])
            part[:, 0] += other
        apart *= 2


def _untangled(real: Ints, imaginary: Ints) -> tuple[Ints, Ints]:
    """Return the sizes of both parts of each bin from 1 on."""
    quarter = len(real) // 2
    cosines = _tables(2 * len(real))[0]
    low, high = slice(1, quarter + 1), slice(None, quarter - 1, -1)
    cosine, sine = cosines[low], cosines[quarter + 1 : 2 * quarter + 1]
    a, b = imaginary[low] + imaginary[high] >> 1, real[high] - real[low] >> 1
    turned = a * cosine - b * sine >> TURN_BITS, a * sine + b * cosine >> TURN_BITS
    evens = real[low] + real[high] >> 1, imaginary[low] - imaginary[high] >> 1
    real, imaginary = (
        np.abs(np.vstack([(even + odd)[:-1], (even - odd)[::-1]]))
        for even, odd in zip(evens, turned, strict=True)
    )
    return real, imaginary
