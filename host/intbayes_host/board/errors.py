"""What goes wrong with a board, put as a cause and a remedy."""

import re

from ..errors import InputError

# Patterns for the last line of a traceback; small builds give an errno without its name.
_REMEDIES = {
    r"MemoryError.*native code": "The board has no room left for machine code. "
    "Remove native and viper code from what boot.py imports.",
    r"MemoryError": "The board has too little free memory. "
    "Make boot.py import less, or use a smaller model.",
    r"ImportError.*hashlib": "This firmware has no hashlib, with which intbayes checks every "
    "model file. Flash a build that has it.",
    r"ImportError.*intbayes\.|ValueError.*lacks its code": "If the package is frozen into the "
    "firmware, freeze it again from a board that runs such a model.",
    r"OSError: (\[Errno )?28\b": "The board's flash is full. Remove files that you do not need.",
    r"OSError: (\[Errno )?(19|30)\b": "The board has no filesystem that can be written. "
    "Check what boot.py mounts, or flash the firmware again.",
}


class BoardError(InputError):
    """A fault of the board or its link. `traceback` is set when code on the board raised."""

    def __init__(self, message: str, traceback: str = "") -> None:
        super().__init__(message)
        self.traceback = traceback


def raised_on_board(port: str, traceback: str) -> BoardError:
    last_line = traceback.strip().rpartition("\n")[2]
    for pattern, remedy in _REMEDIES.items():
        if re.match(pattern, last_line):
            return BoardError(f"{port}: {last_line.rstrip(': ')}. {remedy}", traceback)
    return BoardError(f"{port}: the board raised {last_line}", traceback)
