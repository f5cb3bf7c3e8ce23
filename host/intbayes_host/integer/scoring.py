"""The board's kernel over many rows at once: a twin of `intbayes._kernel`, bit for bit."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from intbayes._answers import CERTAIN, HALVINGS, MARGIN
from intbayes._logs import row_starts
from intbayes._missing import table_without
from intbayes._quantize import BIAS, FIRST_LANE, OFFSET_SHIFT

from ..arrays import Floats, Ints, chunks
from ..errors import InputError
from .terms import Terms

_BOUND = (1 << 30) - 1


def as_on_board(X: Floats) -> Floats:
    """Return what a board would be given: whole numbers as ints, the others as float32."""
    with np.errstate(over="ignore"):
        return np.where(X == np.rint(X), X, X.astype(np.float32))


@dataclass(frozen=True)
class _Batch:
    """Samples that lack the same readings."""

    places: Ints  # in the result
    work: Ints  # samples x lanes
    rows: list[Terms]
    watched: Terms | None
    missing: int


def probabilities(model: Any, X: Floats, rows: Ints) -> Ints:
    result = np.empty((len(rows), len(model.labels)), dtype=np.int64)
    for batch in _batches(model, X, rows):
        scores, levels = _rank(batch.work, batch.rows, MARGIN)
        shift = 2 * (levels[:, None] + model._coarseness)
        behind = scores - scores.min(axis=1, keepdims=True)
        close = behind <= MARGIN - 1 >> shift
        steps = (behind * close << shift >> 10) * 23637 + (1 << 17) >> 18
        weights = np.array(HALVINGS, dtype=np.int64)[steps & 127] * close >> (steps >> 7)
        labels = np.array([row.label for row in batch.rows])
        shares = np.zeros((len(scores), len(model.labels)), dtype=np.int64)
        np.maximum.at(shares.T, labels, weights.T)
        shares = (shares << 15) // shares.sum(axis=1, keepdims=True)
        shares[np.arange(len(shares)), labels[scores.argmin(axis=1)]] += CERTAIN - shares.sum(
            axis=1
        )
        result[batch.places] = shares
    return result


def verdicts(model: Any, X: Floats, rows: Ints) -> tuple[Ints, Floats]:
    """Return the label's index and the distance for each of those rows of X.

    `model` is a board's model. The distance is NaN where all of a row's readings are missing.
    """
    labels, distances = np.empty(len(rows), dtype=np.intp), np.full(len(rows), np.nan)
    for batch in _batches(model, X, rows):
        winners, total = _winners(batch.work, batch.rows, model._coarseness)
        labels[batch.places] = np.array([row.label for row in batch.rows])[winners]
        if batch.watched:
            total += _winners(batch.work, [batch.watched], model._coarseness)[1]
        if batch.missing < model._width:  # floats hold these sums exactly, far past any threshold
            total = total // 1024 + (batch.missing << 10)
            distances[batch.places] = total * 125 // (model._width << 7)
    return labels, distances


def _winners(work: Ints, rows: list[Terms], coarseness: int) -> tuple[Ints, Floats]:
    """Return each sample's winning row, and its sum of z squared in Q.20."""
    scores, levels = _rank(work, rows, 0)
    winners = scores.argmin(axis=1)
    squares = scores.min(axis=1) - (np.array([row.constant for row in rows])[winners] >> 2 * levels)
    return winners, np.ldexp(squares.astype(float), 2 * (levels + coarseness))


def _batches(model: Any, X: Floats, rows: Ints) -> Iterator[_Batch]:
    """Yield the complete samples, then the others by which readings they lack."""
    width = model._table[4]
    gaps: dict[bytes, list[int]] = {}
    layout = _layout(model._table)
    for places in chunks(np.arange(len(rows)), width):
        block = X[rows[places]]
        missing = np.isnan(block)
        whole = ~missing.any(axis=1)
        for place, pattern in zip(places[~whole], missing[~whole], strict=True):
            gaps.setdefault(pattern.tobytes(), []).append(place)
        yield _Batch(places[whole], _lanes(model, block[whole]), *layout, 0)
    positions = np.array(model._table[FIRST_LANE : model._table[1]]) & 0xFFFF
    for key, members in gaps.items():
        pattern = np.frombuffer(key, dtype=bool)
        lanes = tuple((np.flatnonzero(pattern[positions]) + FIRST_LANE).tolist())
        try:
            layout = _layout(table_without(model, lanes))
        except ValueError as error:
            raise InputError(f"Data row {rows[members[0]] + 1}: {error}.") from error
        for places in chunks(np.array(members), width):
            block = np.where(pattern, 0, X[rows[places]])
            yield _Batch(places, _lanes(model, block), *layout, int(pattern.sum()))


def _layout(table: Any) -> tuple[list[Terms], Terms | None]:
    words = np.frombuffer(table, dtype=np.int32)
    watched = Terms(words, table[2]) if table[2] < len(table) else None
    return [Terms(words, start) for start in row_starts(table)], watched


def _lanes(model: Any, X: Floats) -> Ints:
    table = model._table
    words = np.array(table[FIRST_LANE : table[1]])
    with np.errstate(over="ignore"):
        counts = np.trunc(as_on_board(X)[:, words & 0xFFFF] * np.ldexp(1.0, 128 - (words >> 16)))
    if model._offsets:
        counts -= np.ldexp(np.array(model._offsets, dtype=float), OFFSET_SHIFT)
    work = np.zeros((len(X), table[3]), dtype=np.int32)
    work[:, FIRST_LANE : table[1]] = counts.clip(1 - BIAS, BIAS - 1) + BIAS
    if model._projection:
        _project(np.frombuffer(model._projection, dtype=np.int32), work)
    return work


def _project(projection: Ints, work: Ints) -> None:
    at = 2
    for out in range(projection[0], work.shape[1]):
        source, count = divmod(int(projection[at]), 1 << 16)
        weights = projection[at + 2 : at + 2 + count] - BIAS
        high, low = np.divmod(work[:, source : source + count], 1 << 15)
        products = (weights >> 14) * high + ((weights >> 14) * low >> 15)
        products += (weights & 0x3FFF) * high >> 14
        work[:, out] = projection[at + 1] + products.sum(axis=1)
        at += 2 + count


def _rank(work: Ints, rows: list[Terms], margin: int) -> tuple[Ints, Ints]:
    """Return each sample's scores, at most _BOUND, and the level of the pass that gave them."""
    scores = np.empty((len(work), len(rows)), dtype=np.int64)
    levels = np.empty(len(work), dtype=np.int64)
    pending = np.arange(len(work))
    level = 0
    while len(pending):
        for index, row in enumerate(rows):
            u = work[:, row.lanes] - row.means >> row.shifts >> level
            z = u.clip(-65536, 65536) * row.multipliers >> 14
            total = np.einsum("ij,ij->i", z, z, dtype=np.int64) + (row.constant >> 2 * level)
            scores[pending, index] = np.where(
                np.abs(u).max(axis=1) >> 16, _BOUND, total.clip(max=_BOUND)
            )
        levels[pending] = level
        unsettled = scores[pending].min(axis=1) >= _BOUND - margin
        pending, work = pending[unsettled], work[unsettled]
        level += 2
    return scores, levels
