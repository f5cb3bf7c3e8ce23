"""Builds C for the ESP8266's core or a Cortex-M4F, and counts the instructions of its `predict`."""

import struct
import subprocess
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from intbayes_host.arrays import Floats, Ints
from tools.emulation import Fault, new_machine
from tools.emulation.machine import CODE_SLOT, FIRST_FREE_SLOT
from tools.programs import Missing, program

WITH_FPU = "armv7emsp"
SOURCES = Path(__file__).with_name("c")
_PICOLIBC = Path("/usr/lib/xtensa-lx106-elf")
# The chip has these in ROM, so Debian's libgcc lacks them. They are built from GCC's own source.
_IN_ROM = (
    "addsubsf3 mulsf3 floatsisf fixunssfsi divsi3 udivsi3 umodsi3 umulsidi3 addsubdf3 muldf3 "
    "divdf3 extendsfdf2 truncdfsf2 fixdfsi fixunsdfsi floatsidf"
)
_M4F = "-mcpu=cortex-m4", "-mfpu=fpv4-sp-d16", "-mfloat-abi=hard"
_CORE_OPTIONS = "DENSITY ABS ADDX L32R MUL16 MUL32 NSA"


@dataclass(frozen=True)
class Run:
    """What one implementation did with some rows."""

    answers: Ints
    instructions: Ints
    size: int = 0  # bytes

    @property
    def mean(self) -> float:
        return float(self.instructions.mean())


def _tool(core: str, name: str, *arguments: str | Path) -> str:
    prefix = "arm-none-eabi" if core == WITH_FPU else "xtensa-lx106-elf"
    return subprocess.check_output([program(f"{prefix}-{name}"), *arguments], text=True)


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
        source, output = folder / "lib1funcs.S", f"-o{folder / name}.o"
        _tool("xtensa", "gcc", "-c", f"-DL_{name}", f"-I{folder}", source, output)
    return built


def _build(
    source: str, header: str, options: tuple[str, ...], core: str, start: int
) -> tuple[bytes, int, int]:
    """Return the program, the address of `predict`, and the bytes that are not library code."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        main, elf, binary = folder / "main.o", folder / "main.elf", folder / "main.bin"
        (folder / "main.c").write_text(source)
        (folder / "model.h").write_text(header)
        flags = ["-O2", "-w", "-ffunction-sections"]
        parts: list[str | Path] = [main]
        if core == WITH_FPU:
            flags += _M4F
        else:
            flags += "-isystem", str(_PICOLIBC / "include")
            parts += SOURCES / "wide.c", *sorted(Path(_soft_float().name).glob("*.o"))
            parts += f"-L{_PICOLIBC / 'lib'}", "-lm", "-lc", "-lgcc"
        _tool(core, "gcc", *flags, *options, "-c", folder / "main.c", "-o", main)
        link = f"-Wl,--gc-sections,--no-warn-rwx-segments,--defsym=START={start}"
        script = f"-T{SOURCES / 'program.ld'}"
        _tool(core, "gcc", *flags, "-nostdlib", link, script, *parts, "-o", elf)
        _tool(core, "objcopy", "-Obinary", elf, binary)
        [entry] = struct.unpack_from("<I", elf.read_bytes(), 24)
        size = _tool(core, "size", main).splitlines()[1].split()[3]
        return binary.read_bytes(), entry, int(size)


def _no_runtime(number: int, words: object) -> int:
    raise Fault("the C jumped into MicroPython's runtime")


def run_c(source: str, rows: Floats, header: str = "", *options: str, core: str = "xtensa") -> Run:
    """Run the source's `int predict(const float *)` on each row."""
    machine, results = new_machine(core, counting=True), []
    try:
        start, readings = machine.slot(CODE_SLOT), machine.slot(FIRST_FREE_SLOT)
        text, entry, size = _build(source, header, options, core, start)
        machine.write(start, text)
        for row in rows:
            machine.write(readings, row.astype("<f4").tobytes())
            results.append((machine.call(entry, [readings], _no_runtime), machine.instructions))
    finally:
        machine.close()
    answers, instructions = np.array(results).T
    return Run(answers, instructions, size)
