"""A float model without a projection as a table. The board's own code does the arithmetic."""

import numpy as np

from intbayes.kernels.layout import FIRST_LANE

from ..arrays import Ints
from ..fitting.gaussians import Gaussians
from ..fitting.moments import SCALE, exact
from ..modelfile import board_code
from ..modelfile.board_code import Quantized
from ..modelfile.table_section import Table

_ENOUGH_TO_DROP = 50  # in z squared: one term that large ends a row, and larger is no quicker
_RIVALS = 64  # the likeliest rows, whose readings stand in for all


def quantize_diagonal(model: Gaussians) -> Quantized:
    # The likeliest rows go first, as a good score early lets the kernel drop the others sooner.
    order = np.argsort(-model.log_weights, kind="stable")
    columns = (
        (exact(means, SCALE), exact(variances, 2 * SCALE), SCALE)
        for means, variances in zip(model.means[order].T, model.variances[order].T, strict=True)
    )
    weights = [max(1, weight) for weight in exact(np.exp(model.log_weights[order]), SCALE)]
    quantized = board_code.quantize(columns, model.owners[order].tolist(), weights)
    _order_terms(Table(quantized.table), model, order)
    return quantized


def _order_terms(table: Table, model: Gaussians, order: Ints) -> None:
    """Put first in each row the terms that most quickly rule it out for other rows' readings."""
    rivals = order[:_RIVALS]
    for row, laid in zip(order, table.rows, strict=True):
        squares = (model.means[rivals] - model.means[row]) ** 2 + model.variances[rivals]
        expected = np.minimum(squares / model.variances[row], _ENOUGH_TO_DROP)
        power = np.exp(model.log_weights[rivals]) @ expected
        positions = table.lanes.positions[laid.lanes - FIRST_LANE]
        laid.terms[:] = laid.terms[np.argsort(-power[positions], kind="stable")]
