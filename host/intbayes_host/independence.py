"""Finding the units that can be held out of training: whole files, stretches of a log, or rows.

A row that resembles its neighbours tests nothing once they have been trained on.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from .arrays import Floats, Ints
from .dataset import Dataset

# In any one feature: between neighbouring rows, and between the means of longer blocks.
_ROWS_ALIKE, _BLOCKS_ALIKE, _BLOCKS_APART = 0.5, 0.7, 0.55
_LOOKED_AT = 2**18  # cells, to tell whether rows are correlated
_LEAST_STRETCHES = 3  # of a class: one to hold out, and two to choose a model with
_LEAST_BLOCKS = 10  # of a class, to measure their correlation
_BLOCKS_PER_STRETCH = 4  # so that most of a stretch is far from its neighbours
_ROWS_TO_CLEAR_FILES = 100  # fewer cannot show that the files are alike


def grouped(data: Dataset, file_starts: list[int]) -> Dataset:
    """Return all the rows of `data`, in groups that a split must not part."""
    files = np.repeat(np.arange(len(file_starts)), np.diff([*file_starts, len(data.X)]))
    classes = [rows for rows in data.class_rows() if len(rows)]
    lone = [rows for rows in classes if files[rows[0]] == files[rows[-1]]]
    has_files, correlated = len(lone) < len(classes), _are_correlated(data.X, classes)
    if not has_files and not correlated:
        return data
    length = _stretch_length(data.X, lone) if correlated and lone else 1
    groups, unused = files, len(file_starts)
    for rows in lone:
        count = min(max(len(rows) // length, _LEAST_STRETCHES), len(rows))
        groups[rows] = unused + np.arange(len(rows)) * count // len(rows)
        unused += count
    names = ["whole files"] * has_files
    if lone:
        names.append("unbroken stretches" if correlated else "single rows")
    alike = not correlated and _files_are_alike(data.X, classes, files)
    return replace(data, groups=groups, units=" and ".join(names), independent_rows=alike)


def _middles(classes: list[Ints], width: int) -> list[Ints]:
    most = max(_LEAST_BLOCKS, _LOOKED_AT // (width * len(classes)))
    return [rows[max(0, len(rows) - most) // 2 :][:most] for rows in classes]


def _by_chance(width: int, count: int) -> float:
    """Return what the largest of `width` means, each of `count` unit noises, seldom passes."""
    return (math.sqrt(2 * math.log(width)) + 2.5) / math.sqrt(max(count, 1))


def _are_correlated(X: Floats, classes: list[Ints]) -> bool:
    """Look at blocks too, since noise can hide a slow drift from one row to the next."""
    series = [_scaled(X[rows]) for rows in _middles(classes, X.shape[1])]
    for length, blocks in _ever_longer(series, least=2):
        chance = _by_chance(X.shape[1], sum(map(len, blocks)) - len(blocks))
        limit = max(_ROWS_ALIKE, min(chance, 0.8)) if length == 1 else max(_BLOCKS_ALIKE, chance)
        if limit < 1 and _correlation(blocks) > limit:
            return True
    return False


def _stretch_length(X: Floats, classes: list[Ints]) -> int:
    """Find the blocks, past the most alike, of which one says little about the next."""
    step = 1 + sum(map(len, classes)) * X.shape[1] // (16 * _LOOKED_AT)
    series = [_scaled(X[rows[::step]]) for rows in classes]
    found = [(_correlation(blocks), n) for n, blocks in _ever_longer(series, _LEAST_BLOCKS)]
    peak = max(found, default=(0, 0))[1]
    lengths = [n for correlation, n in found if n >= peak and correlation < _BLOCKS_APART]
    # With none, it drifts for as long as it was recorded.
    return _BLOCKS_PER_STRETCH * step * lengths[0] if lengths else len(X)


def _ever_longer(series: list[Floats], least: int) -> Iterator[tuple[int, list[Floats]]]:
    """Yield the means of blocks of 1, 2, 4... rows, for the classes that have enough of them."""
    length = 1
    while series := [blocks for blocks in series if len(blocks) >= least]:
        yield length, series
        series = [(blocks[:-1:2] + blocks[1::2]) / 2 for blocks in series]
        length *= 2


def _files_are_alike(X: Floats, classes: list[Ints], files: Ints) -> bool:
    """Whether the files' means differ no more than those of rows drawn at random would."""
    between, total, freedom, count = np.zeros(X.shape[1]), np.full(X.shape[1], 1e-12), 0, 0
    for rows in classes:
        rows = rows[:: 1 + len(X) * X.shape[1] // (4 * _LOOKED_AT)]
        values = _scaled(X[rows])
        values -= values.mean(axis=0)
        _, starts, sizes = np.unique(files[rows], return_index=True, return_counts=True)
        between += (1 / sizes) @ np.add.reduceat(values, starts) ** 2
        total += np.einsum("ij,ij->j", values, values)
        freedom, count = freedom + len(sizes) - 1, count + len(rows)
    ratio = np.max(between / total) * count / max(freedom, 1)
    limit = (1 + _by_chance(X.shape[1], 2 * freedom)) ** 2
    return count >= _ROWS_TO_CLEAR_FILES and bool(ratio < limit)


def _scaled(rows: Floats) -> Floats:
    """Return deviations of about 1, without the spikes that would hide a drift. A gap is 0."""
    present = (~np.isnan(rows)).sum(axis=0)
    places = (np.array([[0.02], [0.5], [0.98]]) * np.maximum(present - 1, 0)).round().astype(int)
    low, middle, high = np.take_along_axis(np.sort(rows, axis=0), places, axis=0)
    return np.nan_to_num((rows.clip(low, high) - middle) / np.where(high > low, high - low, 1))


def _correlation(series: list[Floats]) -> float:
    """Return the strongest correlation between a feature's neighbouring values, within classes."""
    centred = [rows - rows.mean(axis=0) for rows in series]
    products = sum(np.einsum("ij,ij->j", rows[1:], rows[:-1]) for rows in centred)
    squares = sum(np.einsum("ij,ij->j", rows, rows) for rows in centred)
    return float(np.max(products / np.maximum(squares, 1e-12)))
