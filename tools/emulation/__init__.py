"""Runs the kernels' machine code on QEMU and Unicorn, entered as MicroPython enters it.

with Core("rv32imc", shipped("rv32imc")) as core:
    core.run(plan, readings)  # arrays change in place; a stray access raises Fault
"""

from .code import ARCHITECTURES, rebuilt, shipped
from .core import Core, new_machine
from .machine import Fault

__all__ = ["ARCHITECTURES", "Core", "Fault", "new_machine", "rebuilt", "shipped"]
