"""The steps before a scikit-learn estimator, as one affine map of the raw readings."""

import warnings
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from sklearn import decomposition, preprocessing, random_projection
from sklearn.base import BaseEstimator
from sklearn.compose import ColumnTransformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.exceptions import NotFittedError
from sklearn.feature_selection import RFE, SelectorMixin
from sklearn.impute import SimpleImputer
from sklearn.neighbors import NeighborhoodComponentsAnalysis
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.utils.validation import check_is_fitted

from ..arrays import Floats, Ints
from ..errors import InputError

_SCALERS = (
    preprocessing.StandardScaler,
    preprocessing.MinMaxScaler,
    preprocessing.MaxAbsScaler,
    preprocessing.RobustScaler,
)
_PROJECTIONS = (
    decomposition.PCA,
    decomposition.IncrementalPCA,
    decomposition.TruncatedSVD,
    decomposition.FastICA,
    decomposition.FactorAnalysis,
    random_projection.GaussianRandomProjection,
    random_projection.SparseRandomProjection,
    LinearDiscriminantAnalysis,
    NeighborhoodComponentsAnalysis,
)
_PROBE = 2.0**80  # a step so long that no shift rounds its slope


@dataclass(frozen=True)
class Chain:
    """Its outputs are `matrix @ readings + shift`."""

    matrix: Floats
    shift: Floats
    gappy: NDArray[np.bool_]  # the outputs that a missing reading can still reach
    fills: Floats  # what each reading counts as when it is missing, or NaN. Branches share it
    centre: Floats  # each reading's usual value, or NaN if no step has shown it. Shared too

    @classmethod
    def of(cls, width: int) -> "Chain":
        return cls(
            np.eye(width), np.zeros(width), np.ones(width, bool), *np.full((2, width), np.nan)
        )

    def only(self, outputs: NDArray[np.bool_] | Ints) -> "Chain":
        at = np.arange(len(self.shift))[outputs]
        return replace(self, matrix=self.matrix[at], shift=self.shift[at], gappy=self.gappy[at])

    def raw(self, output: int, value: float) -> tuple[int, float] | None:
        """Return the only reading that an output depends on, and where it gives that value."""
        sources = np.flatnonzero(self.matrix[output])
        if len(sources) != 1:
            return None
        return int(sources[0]), (value - self.shift[output]) / self.matrix[output, sources[0]]


def steps_of(estimator: object, last: bool = True) -> list[BaseEstimator]:
    """Return the fitted steps inside any pipelines, searches and other wrappers."""
    if isinstance(estimator, Pipeline):
        steps = [step for _, step in estimator.steps]
        return [each for step in steps for each in steps_of(step, last and step is steps[-1])]
    if estimator is None or isinstance(estimator, str):
        return []
    if type(estimator).__name__ == "FrozenEstimator":
        return steps_of(vars(estimator)["estimator"], last)
    if hasattr(estimator, "refit") and hasattr(estimator, "cv"):  # a search
        if not hasattr(estimator, "best_estimator_"):
            raise InputError(
                f"The {type(estimator).__name__} has no best estimator; fit it with refit=True."
            )
        return steps_of(estimator.best_estimator_, last)
    if last and isinstance(estimator, RFE):
        require_fitted(estimator)
        return [estimator, *steps_of(estimator.estimator_)]
    return [estimator]


def require_fitted(step: BaseEstimator) -> None:
    try:
        check_is_fitted(step)
    except NotFittedError as error:
        name = type(step).__name__
        raise InputError(f"The {name} is not fitted; call its fit method first.") from error


def through(chain: Chain, steps: list[BaseEstimator]) -> Chain:
    for step in steps:
        chain = _after(chain, step)
    return chain


def _after(chain: Chain, step: BaseEstimator) -> Chain:
    kind = type(step)
    if kind is preprocessing.FunctionTransformer and step.func is None:
        return chain
    known = (*_SCALERS, *_PROJECTIONS, SimpleImputer, ColumnTransformer, FeatureUnion)
    if kind not in known and not isinstance(step, SelectorMixin):
        raise _refusal(
            step,
            "a pipeline may have per-column scalers, column selectors, linear projections such as "
            "PCA, and SimpleImputer",
        )
    require_fitted(step)
    if isinstance(step, SelectorMixin):
        return chain.only(step.get_support())
    if kind is SimpleImputer:
        return _imputed(chain, step)
    if kind in (ColumnTransformer, FeatureUnion):
        return _side_by_side(chain, step)
    if getattr(step, "clip", False):
        raise _refusal(step, "a board cannot clip as it does. Fit it with clip=False")
    return _mapped(chain, step)


def _refusal(step: BaseEstimator, why: str) -> InputError:
    return InputError(f"Cannot fold {type(step).__name__} into the model: {why}.")


def _mapped(chain: Chain, step: BaseEstimator) -> Chain:
    """These steps are affine, so what they make of each axis is all there is to know."""
    count = len(chain.shift)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # that the probes have no names
        images = np.asarray(step.transform(np.eye(count + 1, count, -1) * _PROBE), dtype=float)
    if type(step) in _SCALERS:  # a column that was always missing has no scale, nor any use
        images[:, np.isnan(images[0])] = 0
    matrix = (images[1:] - images[0]).T / _PROBE
    if not np.isfinite(images).all():
        raise _refusal(step, "its weights are not finite. Fit it with fewer components")
    for name in "mean_", "center_", "xbar_", "data_min_":
        if (usual := getattr(step, name, None)) is not None:
            for output, value in enumerate(usual):
                if found := chain.raw(output, value):
                    chain.centre[found[0]] = found[1]
    gappy = chain.gappy if type(step) in _SCALERS else np.zeros(len(matrix), bool)
    shift = matrix @ chain.shift + images[0]
    return replace(chain, matrix=matrix @ chain.matrix, shift=shift, gappy=gappy)


def _imputed(chain: Chain, step: SimpleImputer) -> Chain:
    marker = step.missing_values
    if isinstance(marker, int | float | str | np.number) and marker == marker:
        raise _refusal(step, "a board knows a missing reading only as None or NaN")
    if step.add_indicator and len(step.indicator_.features_):
        raise _refusal(step, "a board cannot add indicators. Fit it with add_indicator=False")
    values = np.asarray(step.statistics_, dtype=float)
    for output in np.flatnonzero(chain.gappy & ~np.isnan(values)).tolist():
        if found := chain.raw(output, values[output]):
            at, value = found
            if not np.isnan(chain.fills[at]) and not np.isclose(chain.fills[at], value, atol=0):
                raise _refusal(step, f"another step fills column {at + 1} with another value")
            chain.fills[at] = value
    return replace(chain, gappy=np.zeros(len(values), bool)).only(~np.isnan(values))


def _side_by_side(chain: Chain, step: ColumnTransformer | FeatureUnion) -> Chain:
    if isinstance(step, FeatureUnion):
        branches = [(name, inner, chain) for name, inner in step.transformer_list]
    else:
        places = step._transformer_to_input_indices  # however the user named the columns
        branches = [
            (name, inner, chain.only(np.array(places[name], dtype=np.intp)))
            for name, inner, _ in step.transformers_
        ]
    ends, weights = [], []
    for name, inner, start in branches:
        if inner != "drop" and len(start.shift):
            ends.append(through(start, steps_of(inner, last=False)))
            weights += [(step.transformer_weights or {}).get(name, 1)] * len(ends[-1].shift)
    return replace(
        chain,
        matrix=np.vstack([end.matrix for end in ends]) * np.array(weights)[:, None],
        shift=np.concatenate([end.shift for end in ends]) * weights,
        gappy=np.concatenate([end.gappy for end in ends]),
    )
