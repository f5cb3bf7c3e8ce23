# Loads the modules that learning and saving need only now and then.
import gc
import sys

from . import _module

if False:
    from typing import Any


def borrow(name: str) -> "Any":
    """Return a module of this package. An ESP8266 has no room to keep it."""
    if sys.platform != "esp8266":
        return _module(name)
    gc.collect()  # or it would be scattered through the heap
    return _module(name, False)
