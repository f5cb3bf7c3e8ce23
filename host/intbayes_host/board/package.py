"""The files of the board package that one board needs. `make build` has compiled them."""

import json
from collections.abc import Collection
from importlib.resources import files

from .errors import BoardError
from .facts import Facts

PACKAGE = "intbayes"
MIP_RECEIPT = "mip.sha256"
CONTENTS = "contents.json"  # every file and its part, in the order of installing
BYTECODE_FOLDER = "_bytecode"  # its files go into the package's own folder
CORE, STREAMS, PROJECTIONS = "core", "streams", "projections"  # the package's parts
# A file by which to see that a board has each.
MARKS = {CORE: "_open.mpy", STREAMS: "_calls/stream.mpy", PROJECTIONS: "_calls/projection.mpy"}
_SOURCE = files(PACKAGE)
_MPY_VERSION = (6, 3)  # Bytecode needs the first number to match, machine code both.
_HEADER_SIZE = 3  # of an .mpy file: its version and instruction set


def on_board(name: str) -> str:
    """Return a built file's path within the package's folder on a board."""
    return name.removeprefix(f"{BYTECODE_FOLDER}/")


def package_files(facts: Facts, parts: Collection[str] = tuple(MARKS)) -> dict[str, bytes]:
    """Return the .mpy files of these parts for a board, by their paths on it."""
    if facts.mpy_version[0] != _MPY_VERSION[0]:
        raise BoardError(
            f"The board's firmware loads .mpy files of version {facts.mpy_version[0]}, and "
            f"intbayes has version {_MPY_VERSION[0]}. Upgrade intbayes, or flash "
            "MicroPython 1.23 to 1.29."
        )
    contents: dict[str, str] = json.loads((_SOURCE / CONTENTS).read_bytes())
    found = {name: (_SOURCE / name).read_bytes() for name in contents if contents[name] in parts}
    # Later Arm cores run the code for the first.
    target = "armv6m" if (facts.arch or "").startswith("armv7") else facts.arch
    first = found.get(f"_{target}.mpy", b"") if facts.mpy_version == _MPY_VERSION else b""
    return {
        f"{facts.lib}/{PACKAGE}/{on_board(name)}": data
        for name, data in found.items()
        if name.startswith(BYTECODE_FOLDER) or data[:_HEADER_SIZE] == first[:_HEADER_SIZE]
    }
