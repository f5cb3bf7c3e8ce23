# ruff: noqa: F821
# mypy: disable-error-code="name-defined"
# `hash_file` comes from read.py.
import sys


# A file of the user's is only looked for, as importing it could do anything.
def can_import(name: str) -> bool:
    for folder in sys.path:
        for ending in "", ".py", ".mpy":
            if hash_file((folder and folder + "/") + name + ending) is not None:
                return True
    try:
        return bool(__import__(name))
    except ImportError:
        return False
