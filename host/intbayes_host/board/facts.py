"""What a board is, and whether intbayes can run on it."""

import posixpath
from dataclasses import dataclass
from typing import TypedDict

from .errors import BoardError

_OLDEST = (1, 23)
# How many values each field of sys.implementation._mpy has, from the lowest bits up.
_MPY_MAJORS, _MPY_MINORS, _MPY_ARCHITECTURES = 256, 4, 16
# mpy-cross's names, in the order of MicroPython's py/persistentcode.h.
_ARCHITECTURES = dict(
    enumerate(
        "x86 x64 armv6 armv6m armv7m armv7em armv7emsp armv7emdp "
        "xtensa xtensawin rv32imc rv64imc".split(),
        start=1,
    )
)


class Report(TypedDict):
    """What remote/facts.py gives."""

    name: str
    version: tuple[int, ...]
    machine: str
    mpy: int  # sys.implementation._mpy
    platform: str
    path: list[str]
    home: str
    clock: int | None
    heap: int
    flash: int
    inflates: bool


@dataclass(frozen=True)
class Facts:
    """A board as it was just after connecting."""

    platform: str  # sys.platform, such as "esp8266"
    machine: str  # The board and chip, in the firmware's words.
    version: tuple[int, ...]
    mpy_version: tuple[int, int]
    arch: str | None  # None where the firmware cannot load machine code.
    clock_hz: int | None
    free_heap: int  # bytes
    free_flash: int  # bytes
    lib: str  # Where packages are installed.
    search_path: tuple[str, ...]  # sys.path, with each folder absolute.
    inflates: bool = False  # Whether it has the module `deflate`.

    @property
    def simulated(self) -> bool:
        return self.platform in ("linux", "darwin")


def read_facts(port: str, report: Report) -> Facts:
    """Interpret the report of remote/facts.py, refusing a board that cannot be served."""
    mpy, version = report["mpy"], report["version"]
    if report["name"] != "micropython" or version < _OLDEST:
        raise BoardError(
            f"{port}: the board runs {report['name']} {'.'.join(map(str, version))}. Flash "
            "MicroPython 1.23 or later, from https://micropython.org/download."
        )
    if not mpy:
        raise BoardError(
            f"{port}: this firmware cannot load .mpy files. Flash a full build; "
            "an ESP8266 needs at least 1 MiB of flash for one."
        )
    search_path = dict.fromkeys(
        entry if entry == ".frozen" else posixpath.normpath(posixpath.join(report["home"], entry))
        for entry in report["path"]
    )
    # The same choice as mip's.
    libs = [p for p in search_path if p.endswith("/lib") and not p.startswith("/rom")]
    if not libs:
        raise BoardError(f"{port}: sys.path has no lib folder. Make boot.py leave /lib in it.")
    rest, mpy_major = divmod(mpy, _MPY_MAJORS)
    rest, mpy_minor = divmod(rest, _MPY_MINORS)
    return Facts(
        platform=report["platform"],
        machine=report["machine"],
        version=version,
        mpy_version=(mpy_major, mpy_minor),
        arch=_ARCHITECTURES.get(rest % _MPY_ARCHITECTURES),
        clock_hz=report["clock"],
        free_heap=report["heap"],
        free_flash=report["flash"],
        lib=libs[0],
        search_path=tuple(search_path),
        inflates=report["inflates"],
    )
