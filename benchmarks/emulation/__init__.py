"""Runs the machine code that mpy-cross emits, on QEMU and Unicorn.

with load("_project_kernel", "rv32imc", "1.26") as run:
    run(projection, work)  # arrays change in place; a stray access raises Fault
"""

from .compiler import RELEASES, releases_for
from .function import ARCHITECTURES, Function, load
from .machine import Fault
from .tools import Missing

__all__ = ["ARCHITECTURES", "RELEASES", "Fault", "Function", "Missing", "load", "releases_for"]
