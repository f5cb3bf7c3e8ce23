"""Xtensa cores on QEMU. driver.S is the other end of the pipes."""

import contextlib
import os
import select
import struct
import subprocess
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from ..programs import program
from .machine import (
    MASK,
    SLOT_BYTES,
    SLOTS,
    STACK_SLOT,
    STRIDE,
    TRAPS,
    Fault,
    Handler,
    Machine,
)

BARE_RAM = 0x60000000  # the driver is here, and the first slot one stride on
_READ, _WRITE, _RESUME = range(3)
_SPILL = 64  # bytes above the stack, where the driver's own register window can go
_RETURNED = MASK
_PATIENCE = 60  # seconds
_CYCLES_PER_INSTRUCTION = 5.12  # 2**7 ns each, on a 40 MHz counter
_DRIVER_INSTRUCTIONS = 4  # between two readings of the counter
_BARE_CORE = (
    "-M sim -m 64 -display none -monitor none -serial none -semihosting "
    "-icount shift=7,sleep=off -kernel"
)


@cache
def _driver(windowed: bool, counting: bool, start: int, stack: int) -> bytes:
    settings = {
        "WINDOWED": windowed,
        "COUNTING": counting,
        "BASE": start + STRIDE,
        "STACK": stack,
        "SLOTS": SLOTS,
        "SLOT_BYTES": SLOT_BYTES,
        "STRIDE": STRIDE,
        "TRAPS": TRAPS,
    }
    with tempfile.TemporaryDirectory() as folder:
        elf = Path(folder, "driver.elf")
        command = [
            program("xtensa-lx106-elf-gcc"),
            *(f"-D{name}={value:d}" for name, value in settings.items()),
            "-nostdlib",
            "-mtext-section-literals",
            f"-Wl,--no-relax,-Ttext={start:x},-Tdata={start + 0x10000:x}",
            "-Wl,--section-start=.reset=50000000",
            str(Path(__file__).with_name("driver.S")),
            f"-o{elf}",
        ]
        subprocess.run(command, check=True)
        return elf.read_bytes()


class Qemu(Machine):
    """The ESP8266's lx106, or with `windowed` an LX6 like the ESP32's.

    Both fault on a misaligned access. One that counts has no holes in its memory, and cannot
    spill register windows, so its calls may nest only two deep.
    """

    def __init__(self, windowed: bool, counting: bool) -> None:
        emulator = program("qemu-system-xtensa" if counting else "qemu-xtensa")
        self._windowed = windowed
        self._driver = BARE_RAM if counting else 0x10000000
        self.base = self._driver + STRIDE
        self._stack = self.slot(STACK_SLOT) + SLOT_BYTES - _SPILL
        self._folder = tempfile.TemporaryDirectory()
        elf = Path(self._folder.name, "driver.elf")
        elf.write_bytes(_driver(windowed, counting, self._driver, self._stack))
        elf.chmod(0o700)
        options = _BARE_CORE.split() if counting else [] if windowed else ["-xtensa-abi-call0"]
        self._process = subprocess.Popen(
            [emulator, "-cpu", "de212" if windowed else "lx106", *options, elf],
            cwd=self._folder.name,  # for a core dump
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout
        self.write(self._stack - 12, struct.pack("<I", self._stack + _SPILL))

    def _request(self, command: int, *operands: int) -> None:
        self._requests.write(struct.pack("<5I", command, *(*operands, 0, 0, 0, 0)[:4]))

    def _receive(self, size: int) -> bytes:
        self._requests.flush()
        data = b""
        while len(data) < size:
            if not select.select([self._replies], [], [], _PATIENCE)[0]:
                raise Fault("the code did not return")
            part = os.read(self._replies.fileno(), size - len(data))
            if not part:
                message = self._process.communicate()[1].decode()
                raise Fault(f"QEMU ended with status {self._process.returncode}. {message}")
            data += part
        return data

    def read(self, address: int, size: int) -> bytes:
        if size:
            self._request(_READ, address, size)
        return self._receive(size)

    def write(self, address: int, data: bytes) -> None:
        if data:
            self._request(_WRITE, address, len(data))
            self._requests.write(data)

    def trap(self, number: int) -> int:
        return self._driver + 16 * number

    def call(self, address: int, arguments: Sequence[int], handler: Handler) -> int:
        self._request(address, *arguments)
        self.instructions = 0
        while True:
            number, cycles, *registers = struct.unpack("<11I", self._receive(44))
            self.instructions += round(cycles / _CYCLES_PER_INSTRUCTION) - _DRIVER_INSTRUCTIONS
            if number == _RETURNED:
                break
            self._request(_RESUME, handler(number, registers[:4]) & MASK)
        stack, *saved = registers[4:]
        # Register windows save the caller's registers in hardware.
        if stack != self._stack or not (self._windowed or saved == [12, 13, 14, 15]):
            raise Fault("a callee-saved register changed")
        return registers[0]

    def close(self) -> None:
        self._process.kill()
        with contextlib.suppress(BrokenPipeError), self._process:
            self._folder.cleanup()
