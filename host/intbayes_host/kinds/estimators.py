"""Reads the float model out of a fitted scikit-learn estimator."""

from dataclasses import astuple, replace

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.naive_bayes import GaussianNB

from ..arrays import Floats, Ints
from ..dataset import check_size
from ..errors import InputError
from ..fitting.gaussians import Gaussians, Moments, Projection
from ..fitting.moments import floored, moments
from . import lda, nb, qda
from .pipelines import Chain, require_fitted, steps_of, through

_NO_WEIGHT = 1e-30  # a column with less would need readings beyond a board's floats to matter


def gaussians_of(estimator: object) -> tuple[Gaussians, BaseEstimator]:
    """Return the model for raw readings, with the earlier steps folded in, and the last step."""
    *steps, final = steps_of(estimator) or [None]
    if type(final) not in _READERS:
        names = ", ".join(kind.__name__ for kind in _READERS)
        raise InputError(f"Cannot convert a {type(final).__name__}; these work: {names}.")
    require_fitted(final)
    model = _READERS[type(final)](final)
    if not steps:
        return model, final
    sized = (step for step in (*steps, final) if hasattr(step, "n_features_in_"))
    width = next(sized).n_features_in_
    check_size(width, 1)
    chain = through(Chain.of(width), steps)
    used = np.flatnonzero(chain.matrix.any(axis=0))
    matrix, fills = chain.matrix[:, used], chain.fills[used]
    if len(matrix) == len(used) == np.count_nonzero(matrix) and matrix.any(axis=1).all():
        order = np.abs(matrix).argmax(axis=0)  # each output is one reading, scaled
        model = _reordered(model, order).unscaled(matrix.sum(axis=0), chain.shift[order])
    else:
        model = _unprojected(model, matrix, chain.shift, chain.centre[used])
    return model.within(width, used, fills), final


def with_ranges_of(model: Gaussians, X: Floats) -> Gaussians:
    """Return the model with its guesses of how far readings range replaced by those of X."""
    raw = model.projection
    if not raw or raw.watched:
        return model
    seen = moments(X[:, model.used], [np.arange(len(X))])
    known = seen.variances > 0
    means = np.where(known, seen.means, raw.means)
    variances = np.where(known, seen.variances, raw.variances)
    return replace(model, projection=replace(raw, means=means, variances=variances))


def _reordered(model: Gaussians, order: Ints) -> Gaussians:
    if raw := model.projection:
        matrices, means, variances = (
            each[..., order] for each in (raw.matrices, raw.means, raw.variances)
        )
        return replace(model, projection=Projection(matrices, means, variances, raw.watched))
    assert model.moments
    kept = Moments(*(each[:, order] for each in astuple(model.moments)))
    means, variances = model.means[:, order], model.variances[:, order]
    return replace(model, means=means, variances=variances, moments=kept)


def _unprojected(model: Gaussians, matrix: Floats, shift: Floats, centre: Floats) -> Gaussians:
    """Return the model for readings, given this one for `matrix @ readings + shift`."""
    inner = model.projection or Projection(np.eye(len(matrix))[None], model.means, model.variances)
    # A projection forgets how far each reading ranges. So share the outputs' spread equally among
    # the readings: one that has little weight gets a wide range, which costs no resolution.
    centre = np.nan_to_num(centre)
    spread = np.square(inner.means - shift - matrix @ centre).mean(axis=0)
    spread += inner.variances.mean(axis=0)
    units = np.linalg.norm(matrix, axis=0)
    variances = np.square(np.linalg.pinv(matrix / units) / units[:, None]) @ spread
    rows = np.ones((len(model.owners), 1))
    outer = Projection(inner.matrices @ matrix, rows * centre, rows * variances, watched=False)
    # Naive Bayes on projected readings gives each class a covariance of its own.
    kind = model.kind if model.projection else qda.KIND.name
    means = model.means - inner.matrices @ shift
    return replace(model, kind=kind, means=means, projection=outer, moments=None)


def _naive_bayes(estimator: GaussianNB) -> Gaussians:
    owners = np.flatnonzero(estimator.class_prior_)
    priors, means, variances = (
        np.asarray(values, dtype=np.float64)[owners]
        for values in (estimator.class_prior_, estimator.theta_, estimator.var_)
    )
    if not (variances > 0).all():
        raise InputError("The estimator has a variance of 0; fit it with var_smoothing above 0.")
    counts = np.outer(np.ceil(estimator.class_count_).astype(int), np.ones(means.shape[1], int))
    kept = Moments(counts, estimator.theta_.astype(float), estimator.var_.astype(float))
    return Gaussians(nb.KIND.name, owners, np.log(priors), means, variances, moments=kept)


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
