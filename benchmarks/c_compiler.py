"""Builds C for the ESP8266's core, and counts the instructions of its `predict`."""

import subprocess
import tempfile
from array import array
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from intbayes_host.arrays import Floats, Ints

from .emulation import Function, Missing
from .emulation.compiler import Code
from .emulation.machine import STRIDE
from .emulation.qemu import BARE_RAM
from .emulation.tools import xtensa_gcc

SOURCES = Path(__file__).with_name("c")
_PICOLIBC = Path("/usr/lib/xtensa-lx106-elf")
# The chip has these in ROM, so Debian's libgcc lacks them. They are built from GCC's own source.
_IN_ROM = (
    "addsubsf3 mulsf3 floatsisf fixunssfsi divsi3 udivsi3 umodsi3 umulsidi3 addsubdf3 muldf3 "
    "divdf3 extendsfdf2 truncdfsf2 fixdfsi fixunsdfsi floatsidf"
)
_CORE_OPTIONS = "DENSITY ABS ADDX L32R MUL16 MUL32 NSA"


@dataclass(frozen=True)
class Run:
    """What one implementation did with some rows."""

    answers: Ints
    instructions: Ints
    size: int = 0  # bytes


@cache
def _soft_float() -> tempfile.TemporaryDirectory[str]:
    archive = max(Path("/usr/src").glob("gcc-*/gcc-*.tar.xz"), default=None)
    if not archive or not (_PICOLIBC / "include").exists():
        raise Missing(
            "C needs Debian's picolibc-xtensa-lx106-elf, and gcc-12-source or gcc-14-source"
        )
    built = tempfile.TemporaryDirectory()
    folder = Path(built.name)
    wanted = ["--wildcards", "--strip-components=4", "*/libgcc/config/xtensa/*"]
    subprocess.run(["tar", "-xf", archive, "-C", folder, *wanted], check=True)
    options = "".join(f"#define XCHAL_HAVE_{name} 1\n" for name in _CORE_OPTIONS.split())
    (folder / "xtensa-config.h").write_text(options)
    for name in _IN_ROM.split():
        xtensa_gcc(
            "-c", f"-DL_{name}", f"-I{folder}", folder / "lib1funcs.S", f"-o{folder / name}.o"
        )
    return built


def _build(source: str, header: str, options: tuple[str, ...]) -> tuple[bytes, int]:
    """Return the program, and the bytes of it that are not library code."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "main.c").write_text(source)
        (folder / "model.h").write_text(header)
        flags = ["-O2", "-w", "-ffunction-sections", "-isystem", str(_PICOLIBC / "include")]
        xtensa_gcc(*flags, *options, "-c", folder / "main.c", "-o", folder / "main.o")
        parts = [folder / "main.o", SOURCES / "start.S", SOURCES / "wide.c"]
        parts += sorted(Path(_soft_float().name).glob("*.o"))
        link = f"-Wl,--gc-sections,--no-warn-rwx-segments,--defsym=START={BARE_RAM + STRIDE}"
        libraries = ["-nostdlib", f"-L{_PICOLIBC / 'lib'}", "-lm", "-lc", "-lgcc"]
        script = f"-T{SOURCES / 'program.ld'}"
        xtensa_gcc(*flags, link, script, *parts, *libraries, "-o", folder / "main.elf")
        _binutil("objcopy", "-Obinary", folder / "main.elf", folder / "main.bin")
        size = _binutil("size", folder / "main.o").splitlines()[1].split()[3]
        return (folder / "main.bin").read_bytes(), int(size)


def _binutil(name: str, *arguments: str | Path) -> str:
    return subprocess.check_output([f"xtensa-lx106-elf-{name}", *arguments], text=True)


def run_c(source: str, rows: Floats, header: str = "", *options: str) -> Run:
    """Run the source's `int predict(const float *)` on each row."""
    text, size = _build(source, header, options)
    with Function(Code(text, True, (), 0), "xtensa", counting=True) as predict:
        results = [(predict(array("f", row)), predict.instructions) for row in rows]
    answers, instructions = np.array(results).T
    return Run(answers, instructions, size)
