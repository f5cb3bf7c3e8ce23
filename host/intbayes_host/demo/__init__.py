"""The demo's tables. CREDITS.md says where the two files come from."""

from pathlib import Path

import numpy as np

from ..arrays import default_names
from ..reading import Table, read_table

_HERE = Path(__file__).parent


def demo_tables() -> dict[str, Table]:
    return {
        "Iris": read_table([str(_HERE / "iris.csv")]),
        "twonorm": twonorm(),
        "Breast cancer": read_table([str(_HERE / "breast_cancer.csv")]),
    }


def twonorm(rows: int = 7400, features: int = 20) -> Table:
    """Breiman's two unit Gaussians, whose means are four deviations apart."""
    rng = np.random.default_rng(0)
    y = np.arange(rows) % 2
    X = rng.normal(size=(rows, features)) + (2 * y[:, None] - 1) * 2 / np.sqrt(features)
    return Table(default_names(features), X, [0, 1], y, [0], "generated", {}, [])
