"""Finding the units that can be held out of training: whole files, stretches of a log, or rows.

A row that resembles its neighbours tests nothing once they have been trained on.
"""

import math
from dataclasses import replace

import numpy as np

from .arrays import Floats, Ints
from .dataset import Dataset

_CORRELATED = 0.4  # between neighbours, in any one feature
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
    alike = not correlated and len(data.rows) >= _ROWS_TO_CLEAR_FILES
    return replace(data, groups=groups, units=" and ".join(names), independent_rows=alike)


def _are_correlated(X: Floats, classes: list[Ints]) -> bool:
    most = max(_LEAST_BLOCKS, _LOOKED_AT // (X.shape[1] * len(classes)))
    starts = [max(0, len(rows) - most) // 2 for rows in classes]
    series = [X[rows[at : at + most]] for rows, at in zip(classes, starts, strict=True)]
    pairs = max(1, sum(map(len, series)) - len(series))
    by_chance = (math.sqrt(2 * math.log(X.shape[1])) + 2.5) / math.sqrt(pairs)
    return _correlation(list(map(_scaled, series))) > max(_CORRELATED, min(by_chance, 0.8))


def _stretch_length(X: Floats, classes: list[Ints]) -> int:
    """Average ever longer blocks of rows, until one block says little about the next."""
    length = 1 + sum(map(len, classes)) * X.shape[1] // (16 * _LOOKED_AT)
    series = [_scaled(X[rows[::length]]) for rows in classes]
    while series := [blocks for blocks in series if len(blocks) >= _LEAST_BLOCKS]:
        if _correlation(series) < _CORRELATED:
            return _BLOCKS_PER_STRETCH * length
        series = [(blocks[:-1:2] + blocks[1::2]) / 2 for blocks in series]
        length *= 2
    return len(X)  # it drifts for as long as it was recorded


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
