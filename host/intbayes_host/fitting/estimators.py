"""Reads the float model out of a fitted scikit-learn estimator."""

from typing import Any

import numpy as np
from sklearn.exceptions import NotFittedError
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.utils.validation import check_is_fitted

from ..arrays import Floats
from ..errors import InputError
from .gaussians import Gaussians, Moments


def gaussians_of(estimator: Any) -> Gaussians:
    """Return the estimator's model for raw readings, with any scalers before it folded in."""
    *scalers, final = _steps(estimator) or [None]
    if type(final) not in _READERS:
        names = ", ".join(kind.__name__ for kind in _READERS)
        raise InputError(f"Cannot convert a {type(final).__name__}; these work: {names}.")
    try:
        check_is_fitted(final)
    except NotFittedError as error:
        raise InputError("The estimator is not fitted; call its fit method first.") from error
    model = _READERS[type(final)](final)
    for scaler in reversed(scalers):
        model = model.unscaled(*_affine(scaler))
    return model


def _steps(estimator: Any) -> list[Any]:
    if isinstance(estimator, Pipeline):
        return [inner for _, step in estimator.steps for inner in _steps(step)]
    return [] if estimator is None or isinstance(estimator, str) else [estimator]


def _affine(scaler: Any) -> tuple[Floats, Floats]:
    """Return (scale, shift) such that the scaler gives `raw * scale + shift`."""
    if isinstance(scaler, StandardScaler):
        scale = 1 / scaler.scale_ if scaler.with_std else np.ones(scaler.n_features_in_)
        return scale, -scaler.mean_ * scale if scaler.with_mean else 0 * scale
    if isinstance(scaler, MinMaxScaler) and not scaler.clip:
        return scaler.scale_, scaler.min_
    raise InputError(
        f"Cannot fold {scaler!r} into the model. A pipeline may have StandardScaler, "
        "and MinMaxScaler without clip."
    )


def _naive_bayes(estimator: GaussianNB) -> Gaussians:
    owners = np.flatnonzero(estimator.class_prior_)
    priors, means, variances = (
        np.asarray(values, dtype=np.float64)[owners]
        for values in (estimator.class_prior_, estimator.theta_, estimator.var_)
    )
    if not (variances > 0).all():
        raise InputError("The estimator has a variance of 0; fit it with var_smoothing above 0.")
    counts = np.outer(np.ceil(estimator.class_count_).astype(int), np.ones(means.shape[1], int))
    moments = Moments(counts, estimator.theta_.astype(float), estimator.var_.astype(float))
    return Gaussians("nb", owners, np.log(priors), means, variances, moments=moments)


_READERS = {GaussianNB: _naive_bayes}
