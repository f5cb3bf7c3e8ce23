"""Loads the package's parts when they are first used, and keeps threads apart meanwhile."""

import sys
from io import BytesIO

TYPE_CHECKING = False
if TYPE_CHECKING:
    from contextlib import AbstractContextManager
    from types import ModuleType

# Held wherever Python changes a model or imports. Without threads, any idle object will do.
LOCK: "AbstractContextManager[object]" = BytesIO()
if sys.platform != "esp8266":  # where looking for the module in vain would take long
    try:
        import _thread

        class Lock:
            """Lets its thread in again. Handlers run only at branches, where it is consistent."""

            def __init__(self) -> None:
                self.lock, self.owner, self.depth = _thread.allocate_lock(), 0, 0

            def __enter__(self) -> None:
                if self.owner == _thread.get_ident():
                    self.depth += 1
                else:
                    self.lock.acquire()
                    self.owner = _thread.get_ident()

            # With `*`, leaving would allocate, and a full heap would leave it locked.
            def __exit__(self, kind: object, error: object, trace: object) -> None:
                if self.depth:
                    self.depth -= 1
                else:
                    self.owner = 0
                    self.lock.release()

        LOCK = Lock()
    except ImportError:
        pass

PLANNING = [0]  # how many have been given plans.py, and have yet to call its `leave`
_half = ""  # the module that is being imported


def part(*names: str) -> "ModuleType":
    """Return the last of these modules. It needs the others: nested imports take much stack."""
    global _half
    with LOCK:
        if _half:  # a handler has come in the middle of that import, and needs a whole copy
            sys.modules.pop(_half, None)
        for name in names:
            path = "intbayes." + name
            _half = "" if path in sys.modules else path
            module = __import__(path, None, None, ("",))
            PLANNING[0] += name == "_calls.plans"  # no branch, so no handler, since the import
        if name == "_open":
            unload(name)
        _half = ""
    return module


def unload(name: str) -> None:
    """Let a part leave RAM with its last user, as it is needed only now and then."""
    if sys.implementation.name == "micropython":
        package, name = ("intbayes." + name).rsplit(".", 1)
        sys.modules.pop(package + "." + name, None)
        sys.modules[package].__dict__.pop(name, None)
