"""A model's integers read back as real numbers."""

from dataclasses import dataclass

import numpy as np

from intbayes.kernels.layout import BIAS, FIRST_LANE, MULTIPLIER_BITS

from ..arrays import Floats, Ints
from .sections import Sections
from .table_section import Z_BITS


@dataclass(frozen=True)
class RealOutput:
    """One output of the projection, in counts: at_zero + the sum of weight * reading."""

    positions: Ints  # of its readings
    weights: Floats
    at_zero: float


@dataclass(frozen=True)
class RealRow:
    """score = constant + the sum of ((value - mean) / deviation) ** 2"""

    label: int
    constant: float
    values: Ints  # for each term: a feature's position, or with a projection one of its outputs
    means: Floats
    deviations: Floats


def real_outputs(model: Sections) -> list[RealOutput]:
    lanes, outputs = model.table.lanes, []
    for output in model.projection.outputs if model.projection else []:
        mine = np.arange(len(output.weights)) + output.source - FIRST_LANE
        weights = output.weights / BIAS
        scaled = np.ldexp(weights, lanes.points[mine])
        at_zero = output.start + BIAS * weights.sum() - scaled @ lanes.centres[mine]
        outputs.append(RealOutput(lanes.positions[mine], scaled, float(at_zero)))
    return outputs


def real_rows(model: Sections) -> list[RealRow]:
    """Return the ranked rows, each with its terms in the order of the features or outputs."""
    lanes, z_bits = model.table.lanes, Z_BITS - model.coarseness
    at_zero = np.array([output.at_zero for output in real_outputs(model)])
    rows = []
    for row in model.table.rows:
        real = row.multipliers > 0
        lane, counts = row.lanes[real] - FIRST_LANE, row.means[real].astype(float)
        exponents = row.shifts[real] + MULTIPLIER_BITS + z_bits
        deviations = np.ldexp(1 / row.multipliers[real], exponents)
        if model.projection:
            values = lane - len(lanes)
            means = counts - at_zero[values]
        else:
            values, unit = lanes.positions[lane], np.ldexp(1.0, -lanes.points[lane])
            means, deviations = lanes.centres[lane] + (counts - BIAS) * unit, deviations * unit
        order = np.argsort(values)
        constant = row.constant * 4.0**-z_bits
        rows.append(RealRow(row.label, constant, values[order], means[order], deviations[order]))
    return rows
