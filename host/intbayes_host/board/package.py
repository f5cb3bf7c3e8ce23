"""Compiling the board package for one board."""

import importlib.util
import subprocess
import tempfile
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import mpy_cross

from .errors import BoardError
from .facts import Facts

PACKAGE = "intbayes"
_MPY_VERSION = (6, 3)  # Bytecode needs the first number to match, machine code both.
_ASSEMBLY, _VIPER = b"@micropython.asm_xtensa", b"@micropython.viper"


def package_sources() -> dict[str, bytes]:
    """Return the source of each module of the board package, by module name."""
    spec = importlib.util.find_spec(PACKAGE)
    assert spec and spec.origin, "one wheel holds both packages"
    return {path.stem: path.read_bytes() for path in sorted(Path(spec.origin).parent.glob("*.py"))}


def package_files(facts: Facts, leave_out: Collection[str] = ()) -> dict[str, bytes]:
    """Return the .mpy files for a board, by their paths on it.

    Leaving out a viper module NAME leaves out NAME_plain too.
    """
    if facts.mpy_version[0] != _MPY_VERSION[0]:
        raise BoardError(
            f"The board's firmware loads .mpy files of version {facts.mpy_version[0]}, and "
            f"intbayes writes version {_MPY_VERSION[0]}. Upgrade intbayes, or flash "
            "MicroPython 1.23 to 1.29."
        )
    arch = facts.arch if _can_target(facts) else None
    jobs = [
        job
        for name, source in package_sources().items()
        for job in _variants(name, source, arch, facts.platform == "esp8266")
        if name not in leave_out and job[0] not in leave_out
    ]
    with ThreadPoolExecutor() as pool:
        paths = [f"{facts.lib}/{PACKAGE}/{name}.mpy" for name, _, _ in jobs]
        return dict(zip(paths, pool.map(lambda job: _compile(*job), jobs), strict=True))


def _variants(
    name: str, source: bytes, arch: str | None, esp8266: bool
) -> Iterator[tuple[str, bytes, str | None]]:
    """Yield (module name, source, architecture) for each file that a module becomes."""
    if _ASSEMBLY in source:
        if arch and esp8266:  # An ESP32 would load it, and crash.
            yield name, source, arch
    elif _VIPER in source:
        if arch and not esp8266:  # An ESP8266 has no room for it.
            yield name, source, arch
        if not name.endswith("_viper"):  # Such a module has a twin of its own for bytecode.
            yield f"{name}_plain", source.replace(_VIPER, b""), None
    else:
        yield name, source, None


def _can_target(facts: Facts) -> bool:
    if facts.arch is None or facts.mpy_version != _MPY_VERSION:
        return False
    return _mpy_cross(f"-march={facts.arch}", "--version")[0] == 0


def _compile(name: str, source: bytes, arch: str | None) -> bytes:
    # -O3 drops asserts and line numbers, which would take RAM. Freezing goes by the -s name.
    options = ["-O3", "-msmall-int-bits=31", "-s", f"{PACKAGE}/{name}.py"]
    if arch:
        options.append(f"-march={arch}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "module.py")
        path.write_bytes(source)
        status, output = _mpy_cross(*options, str(path))
        if status:
            raise RuntimeError(f"mpy-cross cannot compile {name}.py:\n{output}")
        return path.with_suffix(".mpy").read_bytes()


def _mpy_cross(*arguments: str) -> tuple[int, str]:
    process = mpy_cross.run(*arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    output, _ = process.communicate()
    return process.returncode, output
