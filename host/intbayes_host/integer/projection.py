"""A float model with a projection as lanes, a weight matrix and a table."""

import math
from array import array
from dataclasses import dataclass

import numpy as np

from intbayes import _quantize
from intbayes._logs import row_starts, set_constants
from intbayes._quantize import BIAS, FIRST_LANE, OFFSET_SHIFT, Builder

from ..arrays import Floats, Ints
from ..errors import InputError
from ..fitting.gaussians import Gaussians, Projection
from ..fitting.naive_bayes import SCALE, exact

_LEAST_COUNTS = 2**10  # to a deviation, as a term needs
_ROUNDING = 0.9  # counts that the kernel loses on an average product


@dataclass(frozen=True)
class _Inputs:
    """A lane for each feature."""

    points: Ints
    offsets: Ints

    def gains(self, matrix: Floats) -> Floats:
        """Return the most counts per unit of each output at which no sum can overflow."""
        total = np.abs(np.ldexp(matrix, -self.points)).sum(axis=1)
        return (1 - 2**-12) / np.where(total > 0, total, 2.0**-20)


def _inputs(means: Floats, variances: Floats, with_offsets: bool = False) -> _Inputs:
    """Return the finest lanes that leave each of these Gaussians its headroom."""
    centre = (means.min(axis=0) + means.max(axis=0)) / 2 * with_offsets
    # A term's headroom is counted from its deviation rounded up to a power of two.
    reach = np.abs(means - centre) + np.sqrt(variances) * 2 ** (_quantize.HEADROOM + 1)
    points = np.floor(np.log2((BIAS - 2**OFFSET_SHIFT) / reach.max(axis=0))).astype(np.int64)
    points = points.clip(_quantize.LOWEST_POINT, _quantize.HIGHEST_POINT)
    return _Inputs(points, np.rint(np.ldexp(centre, points - OFFSET_SHIFT)).astype(np.int64))


def _best_inputs(shared: _Inputs, model: Gaussians, raw: Projection, index: int) -> _Inputs:
    """Return the cheapest lanes that resolve one matrix's outputs: shared, its own, or offset."""
    rows = _rows_of(raw, index)
    matrix = raw.matrices[index]
    own = _inputs(raw.means[rows], raw.variances[rows])
    ample = max(2 * _LEAST_COUNTS, 64 * matrix.shape[1])  # rounding grows with the sum's length
    for inputs, needed in (
        (shared, ample),
        (own, _LEAST_COUNTS),
        (_inputs(raw.means[rows], raw.variances[rows], with_offsets=True), _LEAST_COUNTS),
    ):
        if (inputs.gains(matrix) * np.sqrt(model.variances[rows])).min() > needed:
            return inputs
    raise InputError(
        "The model depends on differences too small for a board's readings to show, as when one "
        "column nearly repeats others. Regularise it more, or leave such columns out."
    )


def _rows_of(raw: Projection, index: int) -> slice:
    return slice(None) if len(raw.matrices) == 1 else slice(index, index + 1)


def _add_lanes(builder: Builder, inputs: _Inputs) -> int:
    lanes = zip(inputs.points.tolist(), inputs.offsets.tolist(), strict=True)
    return [builder.add_lane(position, *lane) for position, lane in enumerate(lanes)][0]


def _output(row: Floats, gain: float, inputs: _Inputs, first_lane: int) -> tuple[list[int], float]:
    """Return one output's words, and the count that it shows for a projected value of 0."""
    weights = np.rint(np.ldexp(row * gain, 29 - inputs.points)).astype(np.int64)  # Q0.29
    used = np.flatnonzero(weights)
    start, end = (int(used[0]), int(used[-1]) + 1) if len(used) else (0, 1)
    least = 3 * (end - start) - 2 * int(weights[weights < 0].sum())  # keeps the sum positive
    at_zero = least + weights @ (1 - np.ldexp(inputs.offsets, OFFSET_SHIFT - 29))
    header = [first_lane + start << 16 | end - start, least]
    return header + (weights[start:end] + BIAS).tolist(), at_zero - _ROUNDING * len(used)


def _term(lane: int, mean: float, variance: float) -> array:
    top, w = _quantize.deviation(int(variance), 0)
    return array("i", (w << 16 | lane << 5 | top - 10, min(max(round(mean), 0), 2 * BIAS - 1)))


def quantize_projected(model: Gaussians) -> tuple[array, list[int] | None, int, array]:
    """Return the table, the lanes' offsets if any has one, the coarseness and the projection."""
    raw = model.projection
    assert raw
    count, dimensions, width = raw.matrices.shape
    builder = Builder(len(model.owners))
    mean, variance = raw.overall()
    shared = _inputs(np.vstack([raw.means, mean]), np.vstack([raw.variances, variance]))
    _add_lanes(builder, shared)
    _watch(builder, shared, mean, variance)
    chosen = [_best_inputs(shared, model, raw, index) for index in range(count)]
    firsts = [FIRST_LANE if inputs is shared else _add_lanes(builder, inputs) for inputs in chosen]
    builder.require_room(count * dimensions)

    lane = FIRST_LANE + len(builder.lanes)
    projection = array("i", (lane, count * dimensions))
    for index, (inputs, first) in enumerate(zip(chosen, firsts, strict=True)):
        for dimension, gain in enumerate(inputs.gains(raw.matrices[index])):
            words, at_zero = _output(raw.matrices[index, dimension], gain, inputs, first)
            projection.extend(words)
            for row in range(len(model.owners))[_rows_of(raw, index)]:
                centre = at_zero + gain * model.means[row, dimension]
                builder.rows[row] += _term(lane, centre, gain**2 * model.variances[row, dimension])
            lane += 1

    octaves = model.constants() / math.log(4)
    coarseness = _quantize.coarseness_for(dimensions, math.ceil(np.ptp(octaves)))
    table = builder.table(width, model.owners.tolist(), coarseness, count * dimensions)
    set_constants(table, row_starts(table), exact(octaves, 14), coarseness)
    return table, builder.offsets if any(builder.offsets) else None, coarseness, projection


def _watch(builder: Builder, inputs: _Inputs, means: Floats, variances: Floats) -> None:
    """Let `classify` see each reading itself: a projection can hide a wild one."""
    variances = np.maximum(variances, np.ldexp(float(_LEAST_COUNTS), -inputs.points) ** 2)
    columns = zip(exact(means, SCALE), exact(variances, 2 * SCALE), strict=True)
    for position, (mean, variance) in enumerate(columns):
        point = int(inputs.points[position])
        centre = _quantize.shifted(mean, point - SCALE) + BIAS
        spread = _quantize.shifted(variance, 2 * (point - SCALE))
        builder.watched += _term(FIRST_LANE + position, centre, spread)
