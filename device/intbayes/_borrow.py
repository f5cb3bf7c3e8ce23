# Loads the modules that learning and saving need only now and then.
import sys

from . import _module

if False:
    from typing import Any


def borrow(name: str) -> "Any":
    """Return a module of this package. An ESP8266 has no room to keep it."""
    return _module(name, sys.platform != "esp8266")
