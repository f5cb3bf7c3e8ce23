"""Chooses the code that teaches a model, so that the resident module need not."""

from .._parts import part, unload

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

    from .._model import Model


def load(model: "Model") -> "ModuleType":
    """Return the module with `learner` and `learn_csv` for a model of this kind."""
    unload("_calls.teach")
    return part("_calls.means") if model._projection else part("_calls.plans", "_calls.learn")
