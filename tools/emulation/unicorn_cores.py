"""Cores on Unicorn: "rv32imc", "armv6m" (a Cortex-M0) and "armv7emsp" (a Cortex-M4F)."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..programs import Missing
from .machine import (
    CODE_SLOT,
    FIRST_FREE_SLOT,
    MASK,
    SLOT_BYTES,
    SLOTS,
    STACK_SLOT,
    TRAPS,
    Fault,
    Handler,
    Machine,
)

if TYPE_CHECKING:
    from unicorn import Uc

_MOST_INSTRUCTIONS = 50_000_000


class Unicorn(Machine):
    def __init__(self, architecture: str, counting: bool) -> None:
        try:
            import unicorn
        except ImportError as error:
            raise Missing("Unicorn is missing: pip install unicorn") from error
        self._error = unicorn.UcError
        return_instruction = (
            self._risc_v() if architecture == "rv32imc" else self._arm(architecture)
        )
        for index in range(SLOTS + 1):
            self._core.mem_map(self.slot(index), SLOT_BYTES)
        self._traps = self.slot(SLOTS)
        self._end = self._traps + 2 * TRAPS
        self.write(self._traps, return_instruction * (TRAPS + 1))
        self._core.hook_add(unicorn.UC_HOOK_CODE, self._on_trap, None, self._traps, self._end - 1)
        self._blocks: Counter[tuple[int, int]] = Counter()
        if counting:
            code = self.slot(CODE_SLOT), self.slot(CODE_SLOT) + SLOT_BYTES
            self._core.hook_add(unicorn.UC_HOOK_BLOCK, self._on_block, None, *code)
        elif architecture == "rv32imc":  # the Cortex-M0 faults by itself
            accesses = unicorn.UC_HOOK_MEM_READ | unicorn.UC_HOOK_MEM_WRITE
            data = self.slot(FIRST_FREE_SLOT), self._traps
            self._core.hook_add(accesses, _require_alignment, None, *data)

    def _arm(self, architecture: str) -> bytes:
        from unicorn import UC_ARCH_ARM, UC_MODE_THUMB, Uc, arm_const

        self._core = Uc(UC_ARCH_ARM, UC_MODE_THUMB)
        model = "M0" if architecture == "armv6m" else "M4"
        self._core.ctl_set_cpu_model(getattr(arm_const, "UC_CPU_ARM_CORTEX_" + model))
        self.base, self._thumb = 0x20000000, 1
        names = "PC LR SP R0 R1 R2 R3 R4 R5 R6 R7 R8 R9 R10 R11".split()
        self._name_registers([getattr(arm_const, "UC_ARM_REG_" + name) for name in names])
        return b"\x70\x47"  # bx lr

    def _risc_v(self) -> bytes:
        from unicorn import UC_ARCH_RISCV, UC_MODE_RISCV32, Uc, riscv_const

        self._core = Uc(UC_ARCH_RISCV, UC_MODE_RISCV32)
        self.base, self._thumb = 0x40800000, 0  # an ESP32-C6's RAM: too high for a small int
        names = "PC RA SP A0 A1 A2 A3 GP TP".split() + [f"S{number}" for number in range(12)]
        self._name_registers([getattr(riscv_const, "UC_RISCV_REG_" + name) for name in names])
        return b"\x82\x80"  # c.ret

    def _name_registers(self, registers: list[int]) -> None:
        self._pc, self._link, self._sp = registers[:3]
        self._arguments, self._saved = registers[3:7], registers[7:]

    def _on_trap(self, core: "Uc", address: int, size: int, _: None) -> None:
        arguments = [core.reg_read(register) for register in self._arguments]
        result = self._handler((address - self._traps) // 2, arguments)
        core.reg_write(self._arguments[0], result & MASK)

    def _on_block(self, core: "Uc", address: int, size: int, _: None) -> None:
        self._blocks[address, size] += 1

    def _count(self, address: int, size: int) -> int:
        text = self.read(address, size)
        count = at = 0
        while at < size:
            wide = text[at + 1] >= 0xE8 if self._thumb else text[at] & 3 == 3
            at += 4 if wide else 2
            count += 1
        return count

    def read(self, address: int, size: int) -> bytes:
        return bytes(self._core.mem_read(address, size))

    def write(self, address: int, data: bytes) -> None:
        self._core.mem_write(address, data)

    def trap(self, number: int) -> int:
        return self._traps + 2 * number + self._thumb

    def call(self, address: int, arguments: Sequence[int], handler: Handler) -> int:
        core = self._core
        self._handler = handler
        self._blocks.clear()
        kept = {register: 0x5A5A0000 + register for register in self._saved}
        kept[self._sp] = self.slot(STACK_SLOT) + SLOT_BYTES
        for register, value in (*kept.items(), *zip(self._arguments, arguments, strict=False)):
            core.reg_write(register, value)
        core.reg_write(self._link, self._end + self._thumb)
        try:
            core.emu_start(address | self._thumb, self._end, count=_MOST_INSTRUCTIONS)
        except self._error as error:
            raise Fault(f"{error}, near {core.reg_read(self._pc):#x}") from error
        if core.reg_read(self._pc) != self._end:
            raise Fault("the code did not return")
        if any(core.reg_read(register) != value for register, value in kept.items()):
            raise Fault("a callee-saved register changed")
        self.instructions = sum(self._count(*block) * runs for block, runs in self._blocks.items())
        return core.reg_read(self._arguments[0])

    def close(self) -> None:
        del self._core


def _require_alignment(core: "Uc", access: int, address: int, size: int, *_: object) -> None:
    if address % size:
        raise Fault(f"a misaligned access at {address:#x}")
