"""Lends the learner the code that it needs only now and then, as far as the heap allows."""

import gc

from .._parts import part, unload

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import TypeVar

    Result = TypeVar("Result")

_RESERVE = 10_000  # bytes: enough for any borrowed module, or for the kernels' bytecode
# Borrowed modules that nobody is in. Nothing else knows these copies, so they can be emptied.
_idle: "dict[str, ModuleType | None]" = {
    name: None for name in ("start", "refit", "rebuild", "csv", "save")
}


def borrow(name: str, function: str, *given: object) -> "Result":  # type: ignore[type-var]
    """Call a module's function. If the heap is short, the module leaves RAM again."""
    known, _idle[name] = _idle[name], None
    module = known
    if not module:
        path = "_calls." + name
        unload(path)
        unload("_calls.kept")  # which `save` loads
        _shed(2 * _RESERVE)
        module = part(path)
        unload(path)
    try:
        return getattr(module, function)(*given)
    finally:  # allocates nothing, as the call has had its effect
        _idle[name] = module
        if not known:
            _shed(_RESERVE)


def _shed(wanted: int) -> None:
    if hasattr(gc, "mem_free") and gc.mem_free() < wanted:
        gc.collect()
        if gc.mem_free() < wanted:
            for name in _idle:
                module, _idle[name] = _idle[name], None
                if module:  # or else one stale pointer would keep all of it
                    module.__dict__.clear()
            gc.collect()  # so that what comes next is not strewn over the heap
