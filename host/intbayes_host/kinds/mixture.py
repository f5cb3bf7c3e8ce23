"""A mixture: several diagonal Gaussians to a class."""

import numpy as np

from ..fitting.fitter import Fitter
from ..fitting.gaussians import Gaussians
from ..modelfile.board_code import Quantized
from ..quantizing.diagonal import quantize_diagonal
from .kind import Form, Kind, Shape


class Mixture(Kind):
    name = "mixture"
    takes_missing = True
    parts = auto_parts = (2, 4, 8, 16)

    def shape(self, width: int, rows: int, rank: int = 0) -> Shape:
        return Shape(rows * width)

    def fit(self, fitter: Fitter, form: Form) -> Gaussians:
        split = fitter.split(form.parts, correlated=False)
        spreads = np.vstack([parts.spreads(1, 1) for parts in split.classes]) + form.ridge
        variances = fitter.standard.variances(spreads)
        return Gaussians(self.name, split.owners, split.log_weights, split.means, variances)

    def encode(self, model: Gaussians) -> Quantized:
        return quantize_diagonal(model)


KIND = Mixture()
