"""What each kind of model must provide."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Ints
from ..fitting.fitter import Fitter
from ..fitting.gaussians import Gaussians
from ..modelfile.board_code import Quantized

RIDGES = (0.3, 0.03, 0.001)  # strongest first, so that a tie goes to the steadier model


@dataclass(frozen=True)
class Form:
    """All that is left to choose about a model once its rows are known."""

    kind: "Kind"
    parts: int = 1  # the most Gaussians to a class
    ridge: float = 0  # added to each variance, as a share of its column's typical one
    pooling: float = 0  # the pull toward the covariance of all classes, in rows per feature
    columns: int = 0  # how many of the best to keep, or 0 for all
    together: bool = False  # whether the best are chosen as a team, or each for itself
    rank: int = 0  # the most directions to project onto, or 0 for no limit
    spare: int = 0  # further directions, in which only classes yet to be learned may differ

    @property
    def name(self) -> str:
        return self.kind.name if self.parts == 1 else f"{self.kind.name}, {self.parts} parts"

    def fit(self, fitter: Fitter) -> Gaussians:
        width, absent = len(fitter.data.features), fitter.data.absent
        used: Ints = np.arange(width)
        if self.columns:
            fitter, used = fitter.narrowed(self.columns, self.together)
        return self.kind.fit(fitter, self).within(width, used, absent)

    def regularized(self) -> list["Form"]:
        """Return this kind and size with each regularisation worth trying."""
        return [
            replace(self, ridge=ridge, pooling=pooling)
            for ridge in self.kind.ridges
            for pooling in self.kind.poolings
        ]


@dataclass(frozen=True)
class Shape:
    """How large a model is at the most, known before it is fitted."""

    terms: int
    outputs: int = 0  # of its projection
    products: int = 0


class Kind(ABC):
    name: str  # as in the registry and in a model file
    takes_missing: bool  # whether a board can answer without some of the readings
    learns = False  # whether a board can go on learning from `Gaussians.moments`
    learns_means = False  # whether it can learn by moving the means behind a fixed projection
    always_fits = False  # whether any table makes one, so that "auto" can fall back on it
    parts: tuple[int, ...] = (1,)  # the sizes to try if this kind is asked for, smallest first
    auto_parts: tuple[int, ...] = (1,)  # and those that "auto" tries
    ridges: tuple[float, ...] = RIDGES
    poolings: tuple[float, ...] = (0,)

    def __repr__(self) -> str:
        return f"<kind {self.name}>"

    def forms(self, auto: bool) -> list[Form]:
        return [Form(self, parts) for parts in (self.auto_parts if auto else self.parts)]

    def has_covariances(self, form: Form) -> bool:
        """Say whether fitting takes a full covariance for every part, which is slow."""
        return False

    def ranks(self, width: int, rows: int) -> list[int]:
        """Return the values of `Form.rank` to try when the whole model is over the budget."""
        return [0]

    @abstractmethod
    def shape(self, width: int, rows: int, rank: int = 0) -> Shape:
        """Return the shape of a model with `width` features and that many Gaussians."""

    @abstractmethod
    def fit(self, fitter: Fitter, form: Form) -> Gaussians:
        """Return the float model."""

    @abstractmethod
    def encode(self, model: Gaussians) -> Quantized:
        """Return the float model in the board's integers."""
