"""The files of the board package that one board needs. `make build` has compiled them."""

import re
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

from .errors import BoardError
from .facts import Facts

PACKAGE = "intbayes"
MIP_RECEIPT = "mip.sha256"
BYTECODE_FOLDER = "_bytecode"  # its files go into the package's own folder
OPEN_MODULE = "_open.mpy"
STREAM_MODULE = "_calls/stream.mpy"
_FOR_STREAMS = re.compile(  # the last two lines are kernels, which an ESP8266 loads one by one
    r"recipe|/(stream|blocks|frames|take|window|feed_\w+"
    r"|after_pause|best_match|describe|each_window|measure"
    r"|relay|spectrum|summarize|weigh)\.mpy"
)
_SOURCE = Path(str(files(PACKAGE)))
_MPY_VERSION = (6, 3)  # Bytecode needs the first number to match, machine code both.
_HEADER_SIZE = 3  # of an .mpy file: its version and instruction set


def on_board(name: str) -> str:
    """Return a built file's path within the package's folder on a board."""
    return name.removeprefix(f"{BYTECODE_FOLDER}/")


def in_order(names: Iterable[str]) -> list[str]:
    """Put last what every program imports: littlefs finds a folder's newest files soonest."""
    return sorted(
        names, key=lambda n: (bool(re.fullmatch(r"_\w+.mpy", on_board(n))), "/" not in n, n)
    )


def package_files(facts: Facts, with_streams: bool = True) -> dict[str, bytes]:
    """Return the .mpy files for a board, by their paths on it."""
    if facts.mpy_version[0] != _MPY_VERSION[0]:
        raise BoardError(
            f"The board's firmware loads .mpy files of version {facts.mpy_version[0]}, and "
            f"intbayes has version {_MPY_VERSION[0]}. Upgrade intbayes, or flash "
            "MicroPython 1.23 to 1.29."
        )
    paths = sorted((_SOURCE / BYTECODE_FOLDER).rglob("*.mpy"))
    if facts.arch and facts.mpy_version == _MPY_VERSION:
        # Later Arm cores run the code for the first.
        target = "armv6m" if facts.arch.startswith("armv7") else facts.arch
        for first in _SOURCE.glob(f"_{target}.mpy"):
            header = first.read_bytes()[:_HEADER_SIZE]
            rest = sorted((_SOURCE / "kernels" / "native").glob("*.mpy"))
            paths += [first, *(path for path in rest if path.read_bytes().startswith(header))]
    names = in_order(path.relative_to(_SOURCE).as_posix() for path in paths)
    names = [name for name in names if with_streams or not _FOR_STREAMS.search(name)]
    return {f"{facts.lib}/{PACKAGE}/{on_board(n)}": (_SOURCE / n).read_bytes() for n in names}
