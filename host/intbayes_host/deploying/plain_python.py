"""The same model as plain MicroPython, at each step of the algebra, to time the kernel against.

Every form runs in one loop over tuples, which is the quickest loop measured on any port.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..modelfile import Model
from ..modelfile.coefficients import RealRow, real_outputs, real_rows

_CLASSIFIER = """
from math import exp, log
def classify(x, rows=rows, inputs=inputs, exp=exp, log=log):
    {prepare}
    best = None
    for label, total, terms in rows:
        for {fields} in terms:
            d = x[i] - mean
            {step}
        if best is None or total < best:
            best = total
            winner = label
    return winner
"""
_SCALE = "x = [int((x[i] - centre) * gain) for i, centre, gain in inputs]"
_PROJECT = """readings = x
    x = []
    for _, total, terms in inputs:
        for i, weight in terms:
            total += weight * readings[i]
        x.append(total)"""
_SCORE_BITS, _PRECISION_BITS = 8, 22  # fraction bits of the fixed-point scores, and of `a`
_COUNTS_PER_DEVIATION = 64  # in the fixed-point forms


@dataclass(frozen=True)
class Form:
    name: str
    fields: str  # of a term, after its position and mean: sd, a = 1 / (2 sd²), b = ln sd
    step: str
    fixed: bool = False


FLOAT = Form("float, constants folded", "a", "total += a * d * d")
OTHERS = {
    "direct": Form(
        "float, direct",
        "sd",
        "z = d / sd; total -= log(exp(-0.5 * z * z) / (2.5066283 * sd) + 1e-37)",
    ),
    "quadratic": Form("float, quadratic", "sd, b", "total -= -d * d / (2 * sd * sd) - b - 0.9189"),
    "multiplied": Form("float, multiplied", "a, b", "total -= -a * d * d - b - 0.9189"),
    "minimised": Form("float, minimised", "a, b", "total += a * d * d + b"),
    "quadratic_fixed": Form(
        "fixed, quadratic", "sd, b", "total -= -(d * d << 7) // (sd * sd) - b - 235", True
    ),
    "multiplied_fixed": Form(
        "fixed, multiplied", "a, b", "total -= (-a * d * d >> 14) - b - 235", True
    ),
    "minimised_fixed": Form("fixed, minimised", "a, b", "total += (a * d * d >> 14) + b", True),
    "folded_fixed": Form("fixed, constants folded", "a", "total += a * d * d >> 14", True),
}


Sum = tuple[int, float, Sequence[tuple[float, ...]]]  # a label, a constant, and terms to add
Gain = tuple[int, float, float]  # a reading's position, centre and gain


@dataclass(frozen=True)
class Program:
    """`code` defines `classify`, given the globals `rows` and `inputs`."""

    code: str
    rows: list[Sum]
    inputs: Sequence[Sum | Gain]


def program(form: Form, model: Model) -> Program:
    rows = real_rows(model.sections)
    prepare = ""
    inputs: Sequence[Sum | Gain] = []
    if outputs := real_outputs(model.sections):
        prepare = _PROJECT
        inputs = [
            (0, 0.0, list(zip(each.positions.tolist(), each.weights.tolist(), strict=True)))
            for each in outputs
        ]
    elif form.fixed:
        centres, gains = np.zeros((2, len(model.features)))
        used = rows[0].values
        centres[used] = np.median([row.means for row in rows], axis=0)
        gains[used] = _COUNTS_PER_DEVIATION / np.median([row.deviations for row in rows], axis=0)
        prepare = _SCALE
        inputs = list(zip(range(len(gains)), centres.tolist(), gains.tolist(), strict=True))
        rows = [_scaled(row, centres[used], gains[used]) for row in rows]
    code = _CLASSIFIER.format(prepare=prepare, fields=f"i, mean, {form.fields}", step=form.step)
    return Program(code, [_row(form, row) for row in rows], inputs)


def _scaled(row: RealRow, centres: Floats, gains: Floats) -> RealRow:
    means, deviations = (row.means - centres) * gains, row.deviations * gains
    return RealRow(row.label, row.constant, row.values, means, deviations)


def _row(form: Form, row: RealRow) -> Sum:
    def stored(values: Floats, fraction_bits: int) -> Floats | Ints:
        return np.rint(np.ldexp(values, fraction_bits)).astype(int) if form.fixed else values

    sd, logs = row.deviations, np.log(row.deviations)
    known = {
        "sd": stored(np.maximum(sd, form.fixed), 0),
        "a": stored(0.5 / sd**2, _PRECISION_BITS),
        "b": stored(logs, _SCORE_BITS),
    }
    # The table's constant has the logs folded in, and the other forms add them as they go.
    constant = row.constant / 2 - (0 if form.fields == "a" else logs.sum())
    fields = [row.values, stored(row.means, 0), *(known[name] for name in form.fields.split(", "))]
    terms = list(zip(*(field.tolist() for field in fields), strict=True))
    return row.label, stored(np.array(constant), _SCORE_BITS).item(), terms
