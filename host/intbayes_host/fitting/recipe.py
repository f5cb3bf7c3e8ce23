"""The choices that shape a model, and fitting by them."""

from collections.abc import Callable
from dataclasses import dataclass

from ..arrays import Floats
from ..errors import InputError
from .dataset import Dataset
from .gaussians import Gaussians
from .naive_bayes import fit_naive_bayes
from .priors import Priors, class_priors

_FITTERS: dict[str, Callable[[Dataset, Floats], Gaussians]] = {"nb": fit_naive_bayes}


@dataclass(frozen=True)
class Recipe:
    model: str = "nb"
    priors: Priors = "learned"
    false_alarms: float = 0.01  # the share of normal readings for which `classify` gives None
    seed: int = 0

    def fit(self, data: Dataset) -> Gaussians:
        if self.model not in _FITTERS:
            raise InputError(f"No model kind {self.model!r}; choose from {', '.join(_FITTERS)}.")
        return _FITTERS[self.model](data, class_priors(self.priors, data))
