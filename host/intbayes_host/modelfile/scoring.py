"""The board's kernel over many rows at once, bit for bit. docs/arithmetic.md derives each step."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from intbayes.kernels.layout import (
    BIAS,
    CERTAIN,
    CLAMP,
    FIRST_LANE,
    MARGIN,
    MAX_WORD,
    MULTIPLIER_BITS,
    TAG_NAMES,
)

from ..arrays import Floats, Ints, as_on_board, chunks
from ..errors import InputError
from .board_code import HALVINGS
from .missing import constants_without
from .projection_section import ProjectionSection
from .sections import Sections
from .table_section import LANE_BITS, Z_BITS, Row

_U_LIMIT = 2**16  # a term's shifted difference that reaches this puts its row out of the pass
_LEVEL_STEP = 2  # bits of z that each further pass gives up
# A score in Q.10 times this is in steps of HALVINGS: 64 / ln(2) / 2**10, in Q.18.
_STEPS_PER_SCORE, _STEP_BITS = 23637, 18
# A projection multiplies in halves, so that each product is a small int.
_LOW_LANE_BITS = 15
_LOW_WEIGHT_BITS = LANE_BITS - _LOW_LANE_BITS
_TO_DISTANCE = Fraction(1000, 2**Z_BITS)  # from a mean z squared in Q.10


@dataclass(frozen=True)
class _Batch:
    """Samples that are all complete, or that all lack some reading."""

    places: Ints  # in the result
    work: Ints  # samples x lanes
    constants: Ints  # samples x ranked rows
    present: Ints | None = None  # samples x lanes: 0 where the reading is missing
    missing: Ints | int = 0  # how many readings each lacks


def probabilities(model: Sections, X: Floats, rows: Ints) -> Ints:
    result = np.empty((len(rows), model.label_count), dtype=np.int64)
    owners = np.array([row.label for row in model.table.rows])
    for batch in _batches(model, X, rows):
        scores, levels = _rank(batch, model.table.rows, MARGIN)
        weights = _weights(scores, 2 * (levels[:, None] + model.coarseness))
        shares = np.zeros((len(scores), model.label_count), dtype=np.int64)
        np.maximum.at(shares.T, owners, weights.T)
        shares = shares * CERTAIN // shares.sum(axis=1, keepdims=True)
        winners = owners[scores.argmin(axis=1)]
        shares[np.arange(len(shares)), winners] += CERTAIN - shares.sum(axis=1)
        result[batch.places] = shares
    return result


def _weights(scores: Ints, shift: Ints) -> Ints:
    """Return each row's likelihood beside the best, from scores that lack `shift` fraction bits."""
    behind = scores - scores.min(axis=1, keepdims=True)
    close = behind <= MARGIN - 1 >> shift
    half = 2**_STEP_BITS // 2
    steps = (behind * close << shift >> Z_BITS) * _STEPS_PER_SCORE + half >> _STEP_BITS
    octaves, rest = np.divmod(steps, len(HALVINGS))
    return np.array(HALVINGS, dtype=np.int64)[rest] * close >> octaves


def verdicts(model: Sections, X: Floats, rows: Ints) -> tuple[Ints, Floats]:
    """Return the label's index and the distance for each of those rows of X.

    The distance is NaN where all of a row's readings are missing.
    """
    labels, distances = np.empty(len(rows), dtype=np.intp), np.empty(len(rows))
    owners = np.array([row.label for row in model.table.rows])
    scale, unit = _TO_DISTANCE.as_integer_ratio()
    used = len(model.inputs.used)
    for batch in _batches(model, X, rows):
        winners, total = _winners(batch, model.table.rows, model.coarseness)
        labels[batch.places] = owners[winners]
        if watched := model.table.watched:
            alone = replace(batch, constants=_constants([watched], len(total)))
            total += _winners(alone, [watched], model.coarseness)[1]
        # Floats hold these sums exactly, far past any threshold.
        total = (total // 2**Z_BITS + (batch.missing << Z_BITS)) * scale // (used * unit)
        distances[batch.places] = np.where(batch.missing < used, total, np.nan)
    return labels, distances


def _winners(batch: _Batch, rows: list[Row], coarseness: int) -> tuple[Ints, Floats]:
    """Return each sample's winning row, and its sum of z squared in Q.20."""
    scores, levels = _rank(batch, rows, 0)
    winners = scores.argmin(axis=1)
    squares = scores.min(axis=1) - (batch.constants[np.arange(len(scores)), winners] >> 2 * levels)
    return winners, np.ldexp(squares.astype(float), 2 * (levels + coarseness))


def _constants(rows: list[Row], samples: int) -> Ints:
    return np.broadcast_to(np.array([row.constant for row in rows]), (samples, len(rows)))


def _batches(model: Sections, X: Floats, rows: Ints) -> Iterator[_Batch]:
    table, inputs = model.table, model.inputs
    plain = not model.size(TAG_NAMES)
    for places in chunks(np.arange(len(rows)), max(table.scores_end, model.width)):
        block = X[rows[places]] if plain else inputs.read(X[rows[places]])
        missing = np.isnan(block)
        whole = ~missing.any(axis=1)
        if whole.any():
            constants = _constants(table.rows, int(whole.sum()))
            yield _Batch(places[whole], _lanes(model, block[whole]), constants)
        if whole.all():
            continue
        if model.projection:
            raise InputError(
                f"Data row {rows[places[whole.argmin()]] + 1}: a model of kind {model.kind!r} "
                "cannot skip a missing reading."
            )
        block[missing] = 0
        work, missing = _lanes(model, block[~whole]), missing[~whole]
        absent = np.zeros_like(work)
        absent[:, FIRST_LANE : table.rows_start] = missing[:, _columns(model)]
        constants = constants_without(table, absent, model.coarseness)
        yield _Batch(places[~whole], work, constants, 1 - absent, missing.sum(axis=1))


def _columns(model: Sections) -> Ints:
    """Return each lane's reading, counting only those that the model uses."""
    return np.searchsorted(model.inputs.used, model.table.lanes.positions)


def _lanes(model: Sections, X: Floats) -> Ints:
    table, lanes = model.table, model.table.lanes
    with np.errstate(over="ignore"):
        counts = np.trunc(as_on_board(X)[:, _columns(model)] * np.ldexp(1.0, lanes.points))
    if table.offsets:
        counts -= lanes.offsets
    work = np.zeros((len(X), table.lanes_end), dtype=np.int32)
    work[:, FIRST_LANE : table.rows_start] = counts.clip(-CLAMP, CLAMP) + BIAS
    if model.projection:
        _project(model.projection, work)
    return work


def _project(projection: ProjectionSection, work: Ints) -> None:
    for lane, output in enumerate(projection.outputs, projection.first_lane):
        high, low = np.divmod(work[:, output.sources], 2**_LOW_LANE_BITS)
        coarse, fine = np.divmod(output.weights, 2**_LOW_WEIGHT_BITS)
        products = coarse * high + (coarse * low >> _LOW_LANE_BITS)
        products += fine * high >> _LOW_WEIGHT_BITS
        work[:, lane] = output.start + products.sum(axis=1)


def _rank(batch: _Batch, rows: list[Row], margin: int) -> tuple[Ints, Ints]:
    """Return each sample's scores, at most MAX_WORD, and the level of the pass that gave them."""
    work, present = batch.work, batch.present
    scores = np.empty((len(work), len(rows)), dtype=np.int64)
    levels = np.empty(len(work), dtype=np.int64)
    pending = np.arange(len(work))
    level = 0
    while len(pending):
        for index, row in enumerate(rows):
            u = work[:, row.lanes] - row.means >> row.shifts >> level
            if present is not None:
                u *= present[:, row.lanes]
            z = u.clip(-_U_LIMIT, _U_LIMIT) * row.multipliers >> MULTIPLIER_BITS
            total = np.einsum("ij,ij->i", z, z, dtype=np.int64)
            total += batch.constants[pending, index] >> 2 * level
            scores[pending, index] = np.where(
                np.abs(u).max(axis=1) >= _U_LIMIT, MAX_WORD, total.clip(max=MAX_WORD)
            )
        levels[pending] = level
        unsettled = scores[pending].min(axis=1) >= MAX_WORD - margin
        pending, work = pending[unsettled], work[unsettled]
        present = None if present is None else present[unsettled]
        level += _LEVEL_STEP
    return scores, levels
