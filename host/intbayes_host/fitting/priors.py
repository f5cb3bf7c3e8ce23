"""How likely each class is before any reading."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..arrays import Floats, Label
from ..dataset import Dataset
from ..errors import InputError

Priors = str | Sequence[float] | Mapping[Label, float] | Floats | None


def class_priors(priors: Priors, data: Dataset) -> Floats:
    """Return a prior per label, from "learned", "uniform", or weights in order or by label."""
    if priors is None or isinstance(priors, str):
        if priors not in (None, "learned", "uniform"):
            raise InputError(f"Priors are 'learned', 'uniform' or numbers, not {priors!r}.")
        weights = np.ones(len(data.labels)) if priors == "uniform" else data.class_counts()
    else:
        weights = _given(priors, data.labels)
    return weights / weights.sum()


def _given(priors: Sequence[float] | Mapping[Label, float] | Floats, labels: list[Label]) -> Floats:
    classes = ", ".join(map(str, labels))
    if isinstance(priors, Mapping):
        by_name = {str(label): weight for label, weight in priors.items()}
        if set(by_name) != set(map(str, labels)):
            raise InputError(f"Priors name {', '.join(by_name)}, but the classes are {classes}.")
        priors = [by_name[str(label)] for label in labels]
    weights = np.asarray(priors, dtype=np.float64)
    if weights.shape != (len(labels),):
        raise InputError(f"Got {weights.size} priors for {len(labels)} classes: {classes}.")
    if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.any()):
        raise InputError(f"Priors must be 0 or more, and not all 0: got {weights.tolist()}.")
    return weights
