"""A float model as the kernel's table. The board's own `_quantize` does the arithmetic."""

from array import array
from dataclasses import dataclass

import numpy as np

from intbayes import _quantize
from intbayes._logs import row_starts

from ..errors import InputError
from ..fitting.gaussians import Gaussians
from ..fitting.naive_bayes import SCALE, exact
from ..limits import MAX_READING
from .projection import quantize_projected
from .terms import Terms

_ENOUGH_TO_DROP = 50  # in z squared: one term that large ends a row, and larger is no quicker
_RIVALS = 64  # the likeliest rows, whose readings stand in for all


@dataclass(frozen=True)
class Quantized:
    table: array
    offsets: list[int] | None
    coarseness: int
    projection: array | None = None


def quantize(model: Gaussians) -> Quantized:
    raw = model.projection or model
    if not (np.abs(raw.means) <= MAX_READING).all() or not (raw.variances <= MAX_READING**2).all():
        raise InputError(f"The model has a mean or a deviation beyond {MAX_READING:g}.")
    try:
        return Quantized(*quantize_projected(model)) if model.projection else _diagonal(model)
    except _quantize.TooManyLanes as error:
        raise InputError(f"The model is too large: {error}. Use fewer features.") from error


def _diagonal(model: Gaussians) -> Quantized:
    # The likeliest rows go first, as a good score early lets the kernel drop the others sooner.
    order = np.argsort(-model.log_weights, kind="stable")
    columns = (
        (exact(means, SCALE), exact(variances, 2 * SCALE), SCALE)
        for means, variances in zip(model.means[order].T, model.variances[order].T, strict=True)
    )
    weights = [max(1, weight) for weight in exact(np.exp(model.log_weights[order]), SCALE)]
    table, offsets, coarseness = _quantize.quantize(columns, model.owners[order].tolist(), weights)
    _order_terms(table, model, order)
    return Quantized(table, offsets, coarseness)


def _order_terms(table: array, model: Gaussians, order: np.ndarray) -> None:
    """Put first in each row the terms that most quickly rule it out for other rows' readings."""
    words = np.frombuffer(table, dtype=np.int32)
    rivals = order[:_RIVALS]
    for row, start in zip(order, row_starts(table), strict=True):
        terms = Terms(words, start)
        squares = (model.means[rivals] - model.means[row]) ** 2 + model.variances[rivals]
        expected = np.minimum(squares / model.variances[row], _ENOUGH_TO_DROP)
        power = np.exp(model.log_weights[rivals]) @ expected
        positions = words[terms.lanes] & 0xFFFF
        terms.pairs[:] = terms.pairs[np.argsort(-power[positions], kind="stable")]
