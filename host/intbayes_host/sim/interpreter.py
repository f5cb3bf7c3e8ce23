"""Finding a unix MicroPython, and fetching one when the machine has none."""

import asyncio
import os
import shutil
import subprocess
import sys
from pathlib import Path

import platformdirs

from ..errors import InputError
from ..progress import progress

SETTING = "INTBAYES_MICROPYTHON"
_RELEASE = "1.29"
_FETCH_SECONDS = 300


def find_micropython() -> Path:
    """Return the interpreter named in the setting, else the one on PATH, else a cached one."""
    if sys.platform == "win32":
        raise InputError(
            "The simulated board needs Linux or macOS. Run intbayes under WSL, "
            "or plug in a board and name it with --port."
        )
    if named := os.environ.get(SETTING):
        if path := _usable(named):
            return path
        raise InputError(
            f"{SETTING}: {named} is not a working unix MicroPython 1.23 or later. "
            "Correct the setting, or unset it to have one downloaded."
        )
    return _usable("micropython") or _cached()


def _usable(command: str) -> Path | None:
    path = shutil.which(command)
    if path is None:
        return None
    probe = [path, "-c", "import vfs; print(vfs.VfsPosix)"]  # `vfs` is new in 1.23.
    try:
        result = subprocess.run(probe, input=b"", capture_output=True, timeout=10)
    except (OSError, subprocess.TimeoutExpired):
        return None
    return Path(path).absolute() if b"<class 'VfsPosix'>" in result.stdout else None


def _cached() -> Path:
    import fcntl  # Not on Windows, where this module must still import.

    cache = platformdirs.user_cache_path("intbayes")
    prefix = cache / f"micropython-{_RELEASE}"
    program, complete = prefix / "bin" / "micropython", prefix / "complete"
    if complete.exists() and program.exists():
        return program
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with (cache / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (complete.exists() and program.exists()):  # Another run may have fetched it.
                shutil.rmtree(prefix, ignore_errors=True)
                with progress("Downloading MicroPython", None, "package"):
                    asyncio.run(asyncio.wait_for(_fetch(prefix), _FETCH_SECONDS))
                complete.touch()
    except Exception as error:  # rattler's errors share no other base class.
        reason = str(error).strip().partition("\n")[0] or type(error).__name__
        raise InputError(
            "The simulated board needs unix MicroPython 1.23 or later. None is on PATH, and "
            f"downloading conda-forge's build failed ({reason}). Check the network, or install "
            f"MicroPython and name it in {SETTING}, or use a real board with --port."
        ) from error
    return program


async def _fetch(prefix: Path) -> None:
    import rattler  # Slow to import, and needed once.

    records = await rattler.solve(
        ["conda-forge"],
        [f"micropython {_RELEASE}.*"],
        gateway=rattler.Gateway(cache_dir=prefix / "downloads"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=prefix / "downloads", show_progress=False)
