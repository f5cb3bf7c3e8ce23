"""The instruction sets, and GCC's part in making position-independent code for each."""

import struct
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from ..programs import program

_OPTIONS = (
    "-ffreestanding -nostdlib -static -fno-strict-aliasing -ffunction-sections -Werror "
    "-Wno-shift-count-overflow "  # in code for 64-bit words, which is dead where they have 32
    "-fno-jump-tables -fno-tree-switch-conversion -fno-tree-loop-distribute-patterns "
    "-fno-asynchronous-unwind-tables -fno-stack-protector -Wl,--gc-sections,--build-id=none"
)
_SCRIPT = """
ENTRY(entry)
SECTIONS { .text : { *(.literal .literal.*) *(.text.entry) *(.text .text.*) } }
"""
_INLINE_ALL = "-DINLINE=__attribute__((always_inline))"
# An ESP8266 has 1,556 bytes for all machine code. The two kernels that every call runs are built
# for speed, without the passes that would copy code; the others are built for size.
_ESP8266_QUICK = f"-O2 {_INLINE_ALL} -fno-tree-dominator-opts"
_ESP8266_SMALL = (
    "-Os -fno-move-loop-invariants -fno-caller-saves -fno-guess-branch-probability -fno-ivopts "
    "-fno-cse-follow-jumps --param=logical-op-non-short-circuit=0"
)
_ESP8266_OPTIONS = {
    "function": f"{_ESP8266_QUICK} -fno-tree-pre -freorder-blocks -fno-ivopts -fno-if-conversion "
    "-fno-tree-sink -fira-region=one -fira-algorithm=priority -fno-ssa-phiopt -fno-tree-vrp "
    "-fno-tree-fre --param=logical-op-non-short-circuit=0 --param=max-grow-copy-bb-insns=0 "
    "--param=max-fsm-thread-path-insns=1",
    "score": "-O2 -fno-tree-pre -fno-tree-dominator-opts",
    "apply_offsets": f"{_ESP8266_SMALL} {_INLINE_ALL}",
    "judge": "-Os -fno-caller-saves",
    "recipe1": "-Os -fira-region=mixed -fno-ivopts -fno-tree-dominator-opts",
    "score_lazily": _ESP8266_QUICK,
    "project": _ESP8266_QUICK,
    # Each must fit the 144 bytes that are left beside `recipe1`.
    "feed_bytes": "-Os -fno-tree-loop-optimize -fno-move-loop-invariants",
    "feed_items": "-Os -fno-tree-loop-optimize -fira-algorithm=priority",
}
# Without this, a stream of gestures would have no room for both.
_ESP8266_OPTIONS["measure"] = _ESP8266_OPTIONS["describe"] = (
    f"{_ESP8266_SMALL} -fno-tree-loop-optimize"
)


@dataclass(frozen=True)
class Target:
    name: str  # as mpy-cross has it
    chips: str
    tools: str  # the prefix of GCC's programs
    options: str
    word_bits: int = 32
    stack_words: int = 0  # for chips whose threads run side by side

    def options_for(self, kernel: str) -> list[str]:
        extra = _ESP8266_OPTIONS.get(kernel, _ESP8266_SMALL) if self.name == "xtensa" else ""
        return f"{_OPTIONS} {self.options} {extra}".split()

    @property
    def settings(self) -> dict[str, int]:
        return {
            "COMPILED": True,
            "WORD_BITS": self.word_bits,
            "INLINE_FLOATS": self.name == "xtensa",
            "COUNTS_ZEROS": self.name.startswith("xtensa"),
            "STACK_WORDS": self.stack_words,
            "THUMB": self.name == "armv6m",
        }


TARGETS = {
    target.name: target
    for target in (
        Target("xtensa", "ESP8266", "xtensa-lx106-elf", "-Wa,--no-target-align"),
        Target(
            "xtensawin",
            "ESP32, S2, S3",
            "xtensa-lx106-elf",
            f"-O2 -mabi=windowed -freorder-blocks {_INLINE_ALL}",
        ),
        Target(
            "rv32imc",
            "ESP32-C3, C6",
            "riscv64-unknown-elf",
            f"-O2 {_INLINE_ALL} -march=rv32imc -mabi=ilp32 -mcmodel=medany",
            stack_words=192,
        ),
        Target("armv6m", "RP2040", "arm-none-eabi", "-O2 -mcpu=cortex-m0plus", stack_words=192),
        Target("x64", "unix on x86-64", "x86_64-linux-gnu", "-O2 -fpie", 64, stack_words=2048),
    )
}


def machine_code(source: str, target: Target, kernel: str) -> bytes:
    """Compile C whose function `entry` is to be called at the first byte."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "kernel.c").write_text(source)
        (folder / "kernel.ld").write_text(_SCRIPT)

        def run(tool: str, *arguments: str) -> None:
            subprocess.run([program(f"{target.tools}-{tool}"), *arguments], cwd=folder, check=True)

        options = target.options_for(kernel)
        run("gcc", *options, "-c", "kernel.c")
        results = set()
        for start in 0, 0x40200:
            run("gcc", *options, "-Tkernel.ld", f"-Wl,-Ttext={start:x}", "kernel.o", "-okernel")
            run("objcopy", "-Obinary", "kernel", "kernel.bin")
            [entry] = struct.unpack_from("<I", (folder / "kernel").read_bytes(), 24)
            results.add(((folder / "kernel.bin").read_bytes(), entry - start & ~1))
    if len(results) > 1:
        raise RuntimeError(f"The code for {target.name} depends on its address.")
    [(code, entry)] = results
    # Xtensa keeps constants before the code, so a `j` leads past them.
    return struct.pack("<I", entry << 6 | 6) + code if entry else code
