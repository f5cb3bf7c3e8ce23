"""The tables that speed is measured on, and models fitted to them."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from sklearn import datasets

from intbayes_host.arrays import Floats, Ints, default_names, encode_labels
from intbayes_host.dataset import dataset
from intbayes_host.fitting.gaussians import Gaussians
from intbayes_host.modelfile import Model
from intbayes_host.reading import Table
from intbayes_host.training import Settings, build, train
from intbayes_host.windows import windowed

ROWS = 100  # at most, of the 30% held out
SIZES = {
    "iris": (4, 3),
    "wdbc": (30, 2),
    "digits": (64, 10),
    "gas_sensor": (128, 6),
    "letter": (16, 26),
}
_BUNDLED = {
    "iris": datasets.load_iris,
    "wdbc": datasets.load_breast_cancer,
    "digits": datasets.load_digits,
}


@dataclass(frozen=True)
class Fitted:
    model: Model
    gaussians: Gaussians
    rows: Floats

    def float_answers(self) -> Ints:
        return self.gaussians.predict(self.rows, np.arange(len(self.rows)))


@dataclass(frozen=True)
class Task:
    name: str
    X: Floats  # to train on
    y: Ints
    rows: Floats  # held out, shuffled, and rounded to float32

    @property
    def features(self) -> int:
        return self.X.shape[1]

    @property
    def classes(self) -> int:
        return int(self.y.max()) + 1

    @property
    def title(self) -> str:
        return f"{self.name} {self.features} x {self.classes}"

    def fit(self, kind: str = "nb") -> Fitted:
        data = dataset(self.X, self.y, list(range(self.classes)), default_names(self.features))
        return Fitted(*build(data, Settings(kind)), self.rows)

    def in_bytes(self) -> "Task":
        """Return the same task as an 8-bit sensor would read it."""
        low, span = self.X.min(axis=0), np.ptp(self.X, axis=0).clip(1e-30)
        X, rows = (np.rint((part - low) * 255 / span).clip(0, 255) for part in (self.X, self.rows))
        return replace(self, X=X, rows=rows)

    def far_from_zero(self, count: int) -> Fitted:
        """Fit after moving the last features so far that their lanes need offsets."""
        shift = 1e6 * self.X.std(axis=0) * (np.arange(self.features) >= self.features - count)
        rows = (self.rows + shift).astype(np.float32).astype(float)
        fitted = replace(self, X=self.X + shift, rows=rows).fit()
        assert fitted.model.sections.table.offsets
        return fitted


def motion_model() -> Model:
    """Return a model of three generated motions on three axes, for windows of 128 every 64."""
    rng = np.random.default_rng(0)
    y = np.repeat([0, 0, 1, 1, 2, 2], 1000)
    phase = np.cumsum(0.1 * (1 + y) * rng.normal(1, 0.2, len(y)))[:, None] + [0, 1, 2]
    X = np.rint(500 * y[:, None] * np.sin(phase) + rng.normal(0, 40, phase.shape))
    starts = list(range(0, len(y), 1000))
    table = Table(list("xyz"), X, ["still", "wave", "shake"], y, starts, "generated", {}, [])
    return train(windowed(table, 128, 64)[0]).model


def _task(name: str, X: Floats, y: Ints) -> Task:
    order = np.random.default_rng(0).permutation(len(y))
    rest, held = np.split(order, [len(y) * 7 // 10])
    return Task(name, X[rest], y[rest], X[held[:ROWS]].astype(np.float32).astype(float))


def _from_file(path: Path) -> Task:
    cells = np.loadtxt(path, dtype=str, delimiter=",", skiprows=1)
    return _task(path.stem, cells[:, :-1].astype(float), encode_labels(cells[:, -1])[1])


def _stand_in(name: str) -> Task:
    if name in _BUNDLED:
        return _task(name, *_BUNDLED[name](return_X_y=True))
    features, classes = SIZES[name]
    X, y = datasets.make_classification(
        100 * classes, features, n_informative=12, n_classes=classes, class_sep=2, random_state=0
    )
    return _task("generated", X, y)


def load_tasks(folder: Path | None) -> tuple[list[Task], list[Task]]:
    """Return a task of each size, and those on which to compare the kinds of model."""
    found = {path.stem: _from_file(path) for path in sorted(folder.glob("*.csv"))} if folder else {}
    sized = [found.get(name) or _stand_in(name) for name in SIZES]
    return sized, list(found.values()) or sized
