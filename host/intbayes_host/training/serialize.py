"""A float model as a model file."""

import numpy as np

from intbayes.kernels.layout import TAG_STATISTICS

from ..arrays import Label
from ..errors import InputError
from ..fitting.gaussians import Gaussians
from ..kinds import kind_named
from ..limits import MAX_READING
from ..modelfile import Model, board_code
from ..quantizing.statistics import statistics_of


def serialize(
    gaussians: Gaussians,
    labels: list[Label],
    features: list[str],
    threshold: int,
    window: bytes | None = None,
    priors_given: bool = False,
    others: dict[bytes, bytes] | None = None,
) -> Model:
    """Quantize a float model and write it as a file, with any `others` sections.

    Learning keeps the priors if they were given, or differ from the labels' shares of the rows.
    """
    kind, raw = kind_named(gaussians.kind), gaussians.projection or gaussians
    if not (np.abs(raw.means) <= MAX_READING).all() or not (raw.variances <= MAX_READING**2).all():
        raise InputError(f"The model has a mean or a deviation beyond {MAX_READING:g}.")
    try:
        quantized = kind.encode(gaussians)
    except board_code.TooManyLanes as error:
        raise InputError(f"The model is too large: {error}. Use fewer features.") from error
    sections = dict(others or {})
    if inputs := gaussians.inputs:
        if (np.abs(inputs.fills) > MAX_READING).any():
            raise InputError(f"A missing reading cannot count as more than {MAX_READING:g}.")
        board_code.spread_out(quantized.table, inputs.width, inputs.used)
        sections |= inputs.to_sections(features)
    if kind.learns and gaussians.moments:
        statistics = statistics_of(gaussians, gaussians.moments, priors_given)
        sections[TAG_STATISTICS] = statistics.to_bytes()
    return Model(
        board_code.write(kind.name, labels, features, threshold, quantized, window, sections)
    )
