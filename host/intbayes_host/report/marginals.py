"""One feature at a time: the training rows, and what the model makes of them."""

import math

import numpy as np

from ..arrays import Floats
from ..training import Training
from .units import in_user_units

_MOST_CELLS = 2**21  # rows times features, or rows times classes, that are looked at
_BINS = 30
_CURVE_POINTS = 60


class Marginals:
    def __init__(self, training: Training) -> None:
        data, model = training.data, training.gaussians
        most = _MOST_CELLS // max(len(data.features), len(model.owners))
        rows = np.random.default_rng(0).permutation(data.rows)[:most]
        self.X, self.y = data.X[rows][:, model.used], data.y[rows]
        raw = model.projection or model
        self.owners, self.means, self.deviations = model.owners, raw.means, np.sqrt(raw.variances)
        # A projection's weights include its determinant, so weigh rows by what they win instead.
        winners = model.scores(data.X[rows]).argmin(axis=1)
        won = np.bincount(winners, minlength=len(self.owners)) + 1
        self.shares = won / np.bincount(self.owners, won)[self.owners]  # of each row's own class
        names, slopes, starts = in_user_units(training)
        self.names = np.array(names, dtype=object)[model.used].tolist()
        slopes, starts = slopes[model.used], starts[model.used]
        self.X, self.means = self.X * slopes + starts, self.means * slopes + starts
        self.deviations = self.deviations * slopes

    def separations(self) -> Floats:
        """Return each feature's spread between the classes, over that within them."""
        return self.means.std(axis=0) / self.deviations.mean(axis=0)

    def accuracy_alone(self, position: int) -> float:
        z = (self.X[:, position, None] - self.means[:, position]) / self.deviations[:, position]
        priors = np.bincount(self.y, minlength=self.owners.max() + 1)[self.owners] + 0.5
        evidence = np.nan_to_num(z * z / 2 + np.log(self.deviations[:, position]))
        answers = self.owners[(evidence - np.log(priors * self.shares)).argmin(axis=1)]
        return float(np.mean(answers == self.y))

    def bin_edges(self, position: int) -> Floats:
        values = self.X[~np.isnan(self.X[:, position]), position]
        low, high = (
            np.quantile(values, [0.0025, 0.9975], method="nearest") if len(values) else (0, 0)
        )
        if low == high or (values == np.rint(values)).all() and high - low < 2**40:
            # Whole numbers need whole bins.
            step = max(math.ceil((high - low + 1) / _BINS), abs(low) * 2**-40)
            return low - 0.5 + step * np.arange(math.ceil((high - low + 1) / step) + 1)
        return np.linspace(low, high, _BINS + 1)

    def histogram(self, position: int, label: int, edges: Floats) -> tuple[Floats, Floats]:
        """Return a class's share of readings in each bin, and its fitted curve on that scale."""
        values = self.X[self.y == label, position]
        values = values[~np.isnan(values)]
        bars = np.histogram(values, edges)[0] / max(len(values), 1)
        mine = self.owners == label
        grid = np.linspace(edges[0], edges[-1], _CURVE_POINTS)
        # A curve narrower than the grid would slip between its points.
        deviations = np.maximum(self.deviations[mine, position], (grid[1] - grid[0]) / 2)
        z = (grid[:, None] - self.means[mine, position]) / deviations
        density = np.exp(-z * z / 2) / (deviations * math.sqrt(2 * math.pi)) @ self.shares[mine]
        return bars, density * (edges[1] - edges[0])
