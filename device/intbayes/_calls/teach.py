"""Chooses the code that teaches a model, so that the resident module need not."""

from .._parts import part, unload

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

    from .._model import Model


def load(model: "Model") -> "ModuleType":
    """Return the module with `learner` and `learn_csv` for a model of this kind."""
    unload("_calls.teach")
    if model._projection:
        return part("_calls.used", "_calls.means")
    return part("_calls.plans", "_calls.learn")
