"""Models from arrays, data frames and scikit-learn estimators."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from .arrays import as_labels, as_readings, column_names, default_names, encode_labels
from .dataset import check_size, dataset
from .errors import InputError
from .fitting.priors import Priors
from .independence import grouped
from .modelfile import Model
from .training import Settings, build
from .training.serialize import serialize
from .training.teaching import teaching_sections
from .training.threshold import threshold

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator

_ROWS_ASSUMED = 100  # of each class


def fit(
    X: ArrayLike,
    y: ArrayLike,
    model: str = Settings.model,
    *,
    priors: Priors = "learned",
    features: Sequence[str] | None = None,
    false_alarms: float = Settings.false_alarms,
    seed: int = 0,
    budget: int | None = None,
    absent: float | None = None,
) -> Model:
    """Fit a model to all the rows of X (samples x features; NaN is missing) and their labels y.

    `model` is a kind, as `intbayes train --help` lists them, or "auto" to choose by
    cross-validation. `budget` is the most bytes of a board's RAM that the coefficients may take;
    columns are left out to meet it. A missing reading counts as `absent`, if that is given.
    `priors` is "learned", "uniform", or weights in label order or by label. `features` names the
    columns. `classify` will give None for a share `false_alarms` of rows like these.

    >>> fit([[1.0], [1.2], [5.0], [5.3]], ["low", "low", "high", "high"]).predict([[4.8]])
    ['high']
    """
    readings = as_readings(X)
    labels, codes = encode_labels(y)
    names = _names(column_names(X) if features is None else features, readings.shape[1])
    settings = Settings(model, priors, false_alarms, seed, budget, absent)
    return build(grouped(dataset(readings, codes, labels, names).filled(absent), [0]), settings)[0]


def from_sklearn(
    estimator: "BaseEstimator",
    X: ArrayLike | None = None,
    *,
    features: Sequence[str] | None = None,
    false_alarms: float = Settings.false_alarms,
) -> Model:
    """Convert a fitted scikit-learn estimator or pipeline, keeping its own variances.

    It takes GaussianNB, LinearDiscriminantAnalysis and QuadraticDiscriminantAnalysis, after any
    scalers, column selectors, linear projections and SimpleImputer, and a fitted search for one.
    Rows X of normal raw readings calibrate `classify`. Without them its threshold assumes that
    each class is truly Gaussian.
    """
    try:
        from .kinds.estimators import gaussians_of, with_ranges_of
    except ModuleNotFoundError as error:
        raise InputError(
            "from_sklearn needs scikit-learn. Install it with: pip install 'intbayes[all]'"
        ) from error

    gaussians, final = gaussians_of(estimator)
    width = gaussians.width
    names = _names(
        getattr(estimator, "feature_names_in_", None) if features is None else features, width
    )
    labels = as_labels(final.classes_)
    check_size(width, len(labels))
    readings = np.empty((0, width)) if X is None else as_readings(X, names)
    if len(readings) and final is not estimator:
        gaussians = with_ranges_of(gaussians, readings)
    limit = threshold(gaussians, gaussians.distances(readings), false_alarms)
    # scikit-learn does not keep the number of rows.
    rows = np.full(len(labels), len(readings) / len(labels) or _ROWS_ASSUMED)
    others = teaching_sections(gaussians, rows, readings)
    given = final.priors is not None
    return serialize(gaussians, labels, names, limit, priors_given=given, others=others)


def _names(features: Sequence[str] | None, width: int) -> list[str]:
    names = default_names(width) if features is None else [str(name) for name in features]
    if len(names) != width or len(set(names)) != width:
        raise InputError(f"{width} features need {width} different names, not {names}.")
    return names
