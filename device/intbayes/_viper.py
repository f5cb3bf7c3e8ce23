# Lets one source run as viper, as bytecode and on CPython.
#
# Viper reads the casts below as its own. Everywhere else they change nothing, and a "pointer"
# is simply the array.
import sys

from . import _module

if False:
    from typing import Any


def _same(value: "Any") -> "Any":
    return value


ptr8: "Any" = _same
ptr16: "Any" = _same
ptr32: "Any" = _same
uint: "Any" = _same


class micropython:
    viper = _same


def plain(name: str) -> "Any":
    """Return the globals of a viper module, compiled as bytecode."""
    if sys.implementation.name != "micropython":
        return _module(name).__dict__
    try:
        return _module(name + "_plain").__dict__
    except ImportError:  # installed as source: `intbayes deploy` makes the _plain modules
        scope = {"__name__": "intbayes." + name}
        decorator = "@micropython." + "viper"  # in two parts, or this would pass for viper source
        with open(sys.modules["intbayes"].__path__ + "/" + name + ".py") as file:  # type: ignore
            exec(file.read().replace(decorator, ""), scope)
        return scope


def fastest(name: str) -> "Any":
    """Return the globals of a viper module, as machine code where there is room for it."""
    if sys.platform != "esp8266":
        try:
            return _module(name).__dict__
        except (ImportError, MemoryError, SyntaxError, ValueError):
            pass
    return plain(name)
