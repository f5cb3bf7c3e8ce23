"""A simulated board: unix MicroPython behind a serial port that mpremote can open."""

from .interpreter import find_micropython
from .port import simulated_board

__all__ = ["find_micropython", "simulated_board"]
