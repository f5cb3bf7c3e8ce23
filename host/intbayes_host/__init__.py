"""Train Gaussian classifiers for the intbayes board package."""

from importlib import import_module
from typing import TYPE_CHECKING

from .errors import InputError

if TYPE_CHECKING:
    from .api import fit, from_sklearn
    from .modelfile import Model, load
    from .reading import read_table
    from .training import train

__all__ = ["InputError", "Model", "fit", "from_sklearn", "load", "read_table", "train"]

# Imported on first use, so that `intbayes --help` does not wait for NumPy.
_HOMES = {
    "fit": "api",
    "from_sklearn": "api",
    "Model": "modelfile",
    "load": "modelfile",
    "read_table": "reading",
    "train": "training",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
