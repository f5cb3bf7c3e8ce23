"""The outside programs that compiling and emulating need."""

import shutil

_DEBIAN_PACKAGES = {
    "qemu-system-xtensa": "qemu-system-misc",
    "qemu-xtensa": "qemu-user",
    "xtensa-lx106-elf": "gcc-xtensa-lx106",
    "riscv64-unknown-elf": "gcc-riscv64-unknown-elf",
    "arm-none-eabi": "gcc-arm-none-eabi",
    "x86_64-linux-gnu": "gcc",
}


class Missing(Exception):
    """Something is not installed. The message says how to get it."""


def program(name: str) -> str:
    path = shutil.which(name)
    if not path:
        package = next(found for start, found in _DEBIAN_PACKAGES.items() if name.startswith(start))
        raise Missing(f"{name} is missing: install Debian's {package}")
    return path
