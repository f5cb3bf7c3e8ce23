"""A model's integers read back as real numbers."""

from dataclasses import dataclass

import numpy as np

from intbayes._logs import row_starts
from intbayes._quantize import BIAS, FIRST_LANE, OFFSET_SHIFT

from ..arrays import Floats, Ints
from ..integer.terms import Terms
from ..model import Model


@dataclass(frozen=True)
class Lanes:
    """Each lane holds (reading - centre) * 2**point."""

    positions: Ints
    points: Ints
    centres: Floats

    def limits(self, position: int) -> tuple[float, float]:
        """Return the readings beyond which every lane of a feature clamps."""
        mine = self.positions == position
        reach = np.ldexp(float(BIAS), -self.points[mine])
        return float((self.centres[mine] - reach).min()), float((self.centres[mine] + reach).max())


@dataclass(frozen=True)
class Row:
    """score = constant + the sum of ((value - mean) / deviation) ** 2"""

    label: int
    constant: float
    values: Ints  # for each term: a feature's position, or with a projection one of its outputs
    means: Floats
    deviations: Floats


def lanes_of(model: Model) -> Lanes:
    table = model.on_board._table
    words = np.array(table[FIRST_LANE : table[1]])
    points = 128 - (words >> 16)
    offsets = np.array(model.on_board._offsets or 0, dtype=float)
    return Lanes(words & 0xFFFF, points, np.ldexp(offsets, OFFSET_SHIFT - points))


def outputs_of(model: Model) -> list[tuple[int, Floats, float]]:
    """Return each projected output as (first feature, weights from there on, its count at 0)."""
    words, lanes = np.array(model.on_board._projection or [0, 0]), lanes_of(model)
    outputs, at = [], 2
    for _ in range(words[1]):
        source, count = divmod(int(words[at]), 1 << 16)
        mine = slice(source - FIRST_LANE, source - FIRST_LANE + count)
        weights = (words[at + 2 : at + 2 + count] - BIAS) / BIAS
        scaled = np.ldexp(weights, lanes.points[mine])
        at_zero = words[at + 1] + BIAS * weights.sum() - scaled @ lanes.centres[mine]
        outputs.append((int(lanes.positions[mine][0]), scaled, float(at_zero)))
        at += 2 + count
    return outputs


def rows_of(model: Model) -> list[Row]:
    """Return the ranked rows, each with its terms in the order of the features or outputs."""
    table, coarseness = model.on_board._table, model.on_board._coarseness
    lanes, at_zero = lanes_of(model), np.array([output[2] for output in outputs_of(model)])
    rows = []
    for start in row_starts(table):
        terms = Terms(np.frombuffer(table, dtype=np.int32), start)
        real = terms.multipliers > 0
        lane, counts = terms.lanes[real] - FIRST_LANE, terms.means[real].astype(float)
        deviations = np.ldexp(1 / terms.multipliers[real], terms.shifts[real] + 24 - coarseness)
        if len(at_zero):
            values = lane - len(lanes.points)
            means = counts - at_zero[values]
        else:
            values, unit = lanes.positions[lane], np.ldexp(1.0, -lanes.points[lane])
            means, deviations = lanes.centres[lane] + (counts - BIAS) * unit, deviations * unit
        order = np.argsort(values)
        constant = terms.constant * 4.0 ** (coarseness - 10)
        rows.append(Row(terms.label, constant, values[order], means[order], deviations[order]))
    return rows
