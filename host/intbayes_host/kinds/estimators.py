"""Reads the float model out of a fitted scikit-learn estimator."""

from dataclasses import replace

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.exceptions import NotFittedError
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.utils.validation import check_is_fitted

from ..arrays import Floats
from ..errors import InputError
from ..fitting.gaussians import Gaussians, Moments
from ..fitting.moments import floored
from . import lda, nb, qda

_NO_WEIGHT = 1e-30  # a column with less would need readings beyond a board's floats to matter


def gaussians_of(estimator: object) -> Gaussians:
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


def _steps(estimator: object) -> list[BaseEstimator]:
    if isinstance(estimator, Pipeline):
        return [inner for _, step in estimator.steps for inner in _steps(step)]
    return [] if estimator is None or isinstance(estimator, str) else [estimator]


def _affine(scaler: object) -> tuple[Floats, Floats]:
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
    return Gaussians(nb.KIND.name, owners, np.log(priors), means, variances, moments=moments)


def _linear(estimator: LinearDiscriminantAnalysis) -> Gaussians:
    """Work from the coefficients, which are all that the solvers have in common."""
    slopes, intercepts = estimator.coef_.astype(float), estimator.intercept_.astype(float)
    if len(estimator.classes_) == 2:  # it keeps only the second class's lead over the first
        slopes, intercepts = np.vstack([0 * slopes, slopes]), np.append(0, intercepts)
    owners = np.flatnonzero(estimator.priors_)
    means, slopes = estimator.means_[owners].astype(float), slopes[owners] - slopes[owners[0]]
    at_midpoints = intercepts[owners] + np.einsum("rf,rf->r", slopes, (means + means[0]) / 2)
    if not np.isfinite(slopes).all():
        raise InputError("The estimator's coefficients are not finite; fit it with shrinkage.")
    log_weights = at_midpoints if len(owners) > 1 else np.zeros(1)
    model = lda.linear(owners, log_weights, slopes, means, np.zeros_like(means))
    assert model.projection
    if known := hasattr(estimator, "covariance_"):
        variances = np.diag(estimator.covariance_).astype(float)
    else:  # guess each column's spread from how far it must move to matter
        weights = np.linalg.norm(model.projection.matrices[0], axis=0)
        variances = np.divide(1, weights**2, out=0 * weights, where=weights > _NO_WEIGHT)
        variances += means.var(axis=0)
    variances = floored(Moments(np.full(means.shape, 2), means, variances + 0 * means))[1]
    return replace(model, projection=replace(model.projection, variances=variances, watched=known))


def _quadratic(estimator: QuadraticDiscriminantAnalysis) -> Gaussians:
    owners = np.flatnonzero(estimator.priors_)
    means = estimator.means_[owners].astype(float)
    scalings = [estimator.scalings_[owner].astype(float) for owner in owners]
    if any(len(values) < means.shape[1] or not values.min() > 0 for values in scalings):
        raise InputError(
            "A class's covariance is singular. Fit the estimator with reg_param above 0, "
            "and with more rows than features in each class."
        )
    rotations = np.array([estimator.rotations_[owner] for owner in owners], dtype=float)
    axes = np.array(scalings)[:, None]
    whiteners = np.linalg.qr((rotations / np.sqrt(axes)).transpose(0, 2, 1))[1]
    log_weights = np.log(estimator.priors_[owners]) - np.log(scalings).sum(axis=1) / 2
    return qda.quadratic(owners, log_weights, whiteners, means, (rotations**2 * axes).sum(axis=2))


_READERS = {
    GaussianNB: _naive_bayes,
    LinearDiscriminantAnalysis: _linear,
    QuadraticDiscriminantAnalysis: _quadratic,
}
