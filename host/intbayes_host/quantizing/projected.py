"""A float model with a projection as lanes, a weight matrix and a table."""

import math
from array import array
from dataclasses import dataclass

import numpy as np

from intbayes.kernels.layout import (
    BIAS,
    FIRST_LANE,
    HIGHEST_POINT,
    LOWEST_POINT,
    MAX_WORD,
    OFFSET_SHIFT,
)

from ..arrays import Floats, Ints
from ..errors import InputError
from ..fitting.gaussians import Gaussians, Projection
from ..fitting.moments import exact
from ..modelfile import board_code
from ..modelfile.board_code import Builder, Quantized
from ..modelfile.projection_section import Output, ProjectionSection
from ..modelfile.table_section import LANE_BITS, Z_BITS, term_words

_LEAST_COUNTS = 2**Z_BITS  # to a deviation, as a term needs
_LOG_BITS = 14  # fraction bits of the logarithms from which constants are made
_ROUNDING = 0.9  # counts that the kernel loses on an average product
# How many deviations out a reading clamps. The first is a term's headroom, which is counted from
# its deviation rounded up to a power of two. The others trade range for resolution.
_REACHES = (2 * 2**board_code.HEADROOM, 128, 32)


@dataclass(frozen=True)
class _Inputs:
    """A lane for each feature."""

    points: Ints
    offsets: Ints

    def lanes(self, readings: Floats) -> Floats:
        return np.ldexp(readings, self.points) - np.ldexp(self.offsets, OFFSET_SHIFT) + BIAS

    def gains(self, matrix: Floats) -> Floats:
        """Return the most counts per unit of each output at which no sum can overflow."""
        total = np.abs(np.ldexp(matrix, -self.points)).sum(axis=1)
        return (1 - 2**-12) / np.where(total > 0, total, 2.0**-20)


def _inputs(
    means: Floats, variances: Floats, reach: int = _REACHES[0], with_offsets: bool = False
) -> _Inputs:
    """Return the finest lanes that clamp `reach` deviations from each of these Gaussians."""
    centre = (means.min(axis=0) + means.max(axis=0)) / 2 * with_offsets
    furthest = (np.abs(means - centre) + np.sqrt(variances) * reach).max(axis=0)
    furthest = np.maximum(furthest, np.abs(centre) * 2.0**-40)  # a float holds nothing finer
    points = np.floor(np.log2((BIAS - 2**OFFSET_SHIFT) / furthest)).astype(np.int64)
    points = points.clip(LOWEST_POINT, HIGHEST_POINT)
    return _Inputs(points, np.rint(np.ldexp(centre, points - OFFSET_SHIFT)).astype(np.int64))


def _best_inputs(shared: _Inputs, model: Gaussians, raw: Projection, index: int) -> _Inputs:
    """Return the cheapest lanes that resolve one matrix's outputs: shared, its own, or offset."""
    rows = _rows_of(raw, index)
    matrix = raw.matrices[index]
    options = [shared] + [
        _inputs(raw.means[rows], raw.variances[rows], reach, with_offsets)
        for with_offsets in (False, True)
        for reach in _REACHES
    ]
    ample = max(2 * _LEAST_COUNTS, 64 * matrix.shape[1])  # rounding grows with the sum's length
    for needed in (ample, _LEAST_COUNTS):
        for inputs in options:
            if (inputs.gains(matrix) * np.sqrt(model.variances[rows])).min() > needed:
                return inputs
    raise InputError(
        "The model depends on differences too small for a board's integers to show, as when one "
        "column nearly repeats others, or classes lie a million deviations apart. Leave such "
        "columns out, or regularise the estimator more."
    )


def _rows_of(raw: Projection, index: int) -> slice:
    return slice(None) if len(raw.matrices) == 1 else slice(index, index + 1)


def _add_lanes(builder: Builder, inputs: _Inputs) -> int:
    lanes = zip(inputs.points.tolist(), inputs.offsets.tolist(), strict=True)
    return [builder.add_lane(position, *lane) for position, lane in enumerate(lanes)][0]


def _output(weights: Ints, first_lane: int) -> tuple[Output, float]:
    """Return one output, and the count that it would show if its lanes were 0."""
    used = np.flatnonzero(weights)
    start, end = (int(used[0]), int(used[-1]) + 1) if len(used) else (0, 1)
    least = 3 * (end - start) - 2 * int(weights[weights < 0].sum())  # keeps the sum positive
    return Output(first_lane + start, least, weights[start:end]), least - _ROUNDING * len(used)


def _term(lane: int, mean: float, variance: float) -> "array[int]":
    top, multiplier = board_code.deviation(int(variance), 0)
    return term_words(lane, multiplier, top - Z_BITS, min(max(round(mean), 0), MAX_WORD))


def quantize_projected(model: Gaussians) -> Quantized:
    raw = model.projection
    assert raw
    count, dimensions, width = raw.matrices.shape
    builder = Builder(len(model.owners))
    mean, variance = raw.overall()
    shared = _inputs(np.vstack([raw.means, mean]), np.vstack([raw.variances, variance]))
    chosen = [_best_inputs(shared, model, raw, index) for index in range(count)]
    if raw.watched or any(inputs is shared for inputs in chosen):
        _add_lanes(builder, shared)
    if raw.watched:
        _watch(builder, shared, mean, variance)
    firsts = [FIRST_LANE if inputs is shared else _add_lanes(builder, inputs) for inputs in chosen]
    builder.require_room(count * dimensions)

    lane = FIRST_LANE + len(builder.lanes)
    projection = ProjectionSection(lane, [])
    for index, (inputs, first) in enumerate(zip(chosen, firsts, strict=True)):
        rows, matrix = range(len(model.owners))[_rows_of(raw, index)], raw.matrices[index]
        gains = inputs.gains(matrix)
        weights = np.rint(np.ldexp(matrix.T * gains, LANE_BITS - inputs.points[:, None])).T  # Q0.29
        # Each mean goes through the rounded weights, so their error does not grow with an offset.
        centres = inputs.lanes(raw.means[rows]) @ weights.T / BIAS
        centres += gains * (model.means[rows] - raw.means[rows] @ matrix.T)
        for dimension, gain in enumerate(gains):
            output, start = _output(weights[dimension].astype(np.int64), first)
            projection.outputs.append(output)
            for row, centre in zip(rows, centres[:, dimension] + start, strict=True):
                builder.rows[row] += _term(lane, centre, gain**2 * model.variances[row, dimension])
            lane += 1

    octaves = model.constants() / math.log(4)
    coarseness = board_code.coarseness_for(dimensions, math.ceil(np.ptp(octaves)))
    table = builder.table(width, model.owners.tolist(), coarseness, count * dimensions)
    board_code.set_constants(table, exact(octaves, _LOG_BITS), coarseness)
    offsets = builder.offsets if any(builder.offsets) else None
    return Quantized(table, offsets, coarseness, projection.to_words())


def _watch(builder: Builder, inputs: _Inputs, means: Floats, variances: Floats) -> None:
    """Let `classify` see each reading itself: a projection can hide a wild one."""
    spreads = np.maximum(np.ldexp(variances, 2 * inputs.points), _LEAST_COUNTS**2)
    for position, term in enumerate(zip(inputs.lanes(means), spreads, strict=True)):
        builder.watched += _term(FIRST_LANE + position, *term)
