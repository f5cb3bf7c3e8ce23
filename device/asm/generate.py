"""Turn each assembly source here into a board module, so that users need no toolchain.

MicroPython's own Xtensa assembler has no shifts before 1.26 and gets forward branches wrong
from then on, so the modules carry GNU as's machine code as data. Run `make asm` after an edit.
"""

import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
TOOL_PREFIX = "xtensa-lx106-elf-"
BYTES_PER_LINE = 16


def assemble(source: Path) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        elf, binary = Path(folder, "code.elf"), Path(folder, "code.bin")
        link = ["-nostdlib", "-Wl,--no-relax,-Ttext=0,--entry=0"]
        subprocess.run([TOOL_PREFIX + "gcc", *link, source, "-o", elf], check=True)
        extract = ["-O", "binary", "-j", ".text"]
        subprocess.run([TOOL_PREFIX + "objcopy", *extract, elf, binary], check=True)
        return binary.read_bytes()


def module_text(source: Path) -> str:
    code = assemble(source)
    lines = [
        f"# Generated from device/asm/{source.name} by `make asm`. Do not edit.",
        "# mypy: ignore-errors",
        "# ruff: noqa: F821",
        "# fmt: off",
        "@micropython.asm_xtensa",
        "def run(a2):",
    ]
    for start in range(0, len(code), BYTES_PER_LINE):
        lines.append(f"    data(1, {', '.join(map(str, code[start : start + BYTES_PER_LINE]))})")
    return "\n".join(lines) + "\n"


def module_path(source: Path) -> Path:
    return HERE.parent / "intbayes" / f"_{source.stem}_xtensa.py"


if __name__ == "__main__":
    for source in HERE.glob("*.S"):
        module_path(source).write_text(module_text(source))
