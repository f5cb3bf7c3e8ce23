"""Gaussian naive Bayes: a mean and a variance for each class and feature."""

import numpy as np

from ..arrays import Floats
from ..dataset import Dataset
from ..fitting.fitter import Fitter
from ..fitting.gaussians import Gaussians
from ..fitting.moments import LabelMoments, floored, moments
from ..modelfile.board_code import Quantized
from ..quantizing.diagonal import quantize_diagonal
from .kind import Form, Kind, Shape


class NaiveBayes(Kind):
    name = "nb"
    takes_missing = True
    learns = True
    always_fits = True
    ridges = (0,)

    def shape(self, width: int, rows: int, rank: int = 0) -> Shape:
        return Shape(rows * width)

    def fit(self, fitter: Fitter, form: Form) -> Gaussians:
        return fit_naive_bayes(fitter.data, fitter.priors)

    def encode(self, model: Gaussians) -> Quantized:
        return quantize_diagonal(model)


KIND = NaiveBayes()


def fit_naive_bayes(data: Dataset, priors: Floats) -> Gaussians:
    raw = moments(data.X, data.class_rows())
    means, variances = floored(raw)
    owners = np.flatnonzero(priors)
    log_weights = np.log(priors[owners])
    kept = LabelMoments(raw.counts, raw.means, raw.variances, data.class_counts())
    return Gaussians(KIND.name, owners, log_weights, means[owners], variances[owners], moments=kept)
