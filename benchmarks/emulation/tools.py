"""The outside programs that emulation needs."""

import shutil
import subprocess
from pathlib import Path

_DEBIAN_PACKAGES = {
    "qemu-system-xtensa": "qemu-system-misc",
    "qemu-xtensa": "qemu-user",
    "xtensa-lx106-elf-gcc": "gcc-xtensa-lx106",
}


class Missing(Exception):
    """Something is not installed. The message says how to get it."""


def program(name: str) -> str:
    path = shutil.which(name)
    if not path:
        raise Missing(f"{name} is missing: install Debian's {_DEBIAN_PACKAGES[name]}")
    return path


def xtensa_gcc(*arguments: str | Path) -> str:
    command = [program("xtensa-lx106-elf-gcc"), *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
