"""A viper or assembly function on an emulated core, with a stand-in for MicroPython's runtime."""

import struct
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import intbayes

from .compiler import RELEASES, Code, machine_code
from .heap import STATIC_SLOT, Heap, Objects, Words, pack
from .machine import CODE_SLOT, MASK, TRAPS, Fault, Machine, signed
from .qemu import Qemu
from .unicorn_cores import Unicorn

PACKAGE = Path(intbayes.__file__).parent
ARCHITECTURES = {
    "xtensa": "ESP8266",
    "xtensawin": "ESP32, S2, S3",
    "rv32imc": "ESP32-C3, C6",
    "armv6m": "RP2040",
}

# Positions in MicroPython's table of runtime functions, and viper's numbers for its types.
_TO_NATIVE, _TO_OBJECT, _SWAP_GLOBALS, _LOAD_GLOBAL, _LOAD_ATTRIBUTE = 3, 4, 5, 7, 9
_SUBSCRIPT, CALL_FUNCTION, _IMPORT, _FLOOR_DIVIDE, _MODULO = 15, 27, 35, 46, 47
CALL_KERNEL = 63  # not MicroPython's: it stands in for the kernel that project.S calls
_OBJECT, _BOOL, _INT, _UINT = range(4)


class Function:
    """Call it with ints, arrays and lists. Use it in a `with`, which ends the emulator.

    A call runs twice, with its buffers against the holes before them and then after them. With
    `counting` it runs once and checks no bounds. Afterwards `instructions` is its count, without
    the runtime's share, and `written` lists the buffers that changed. `scope` has the globals
    and modules that the function names.
    """

    def __init__(
        self,
        code: Code,
        architecture: str,
        counting: bool = False,
        scope: Mapping[str, Any] | None = None,
    ) -> None:
        self.code, self.architecture = code, architecture
        self._counting, self._scope = counting, scope or {}
        self._machine = machine = new_machine(architecture, counting)
        machine.write(machine.slot(CODE_SLOT), code.text)
        self._self = self._write_module(machine.slot(STATIC_SLOT))

    def _write_module(self, start: int) -> int:
        """Write the function object, its module's context and tables. Return the first."""
        context, runtime = start + 8, start + 24
        constants = runtime + 4 * TRAPS
        names = constants + 4 * self.code.constants
        words = [0, context, 0, 0, names, constants]
        words += [self._machine.trap(number) for number in range(TRAPS)]
        words += [runtime] * self.code.constants  # no other constant is supported
        count = len(self.code.names)
        self._machine.write(start, pack(words) + struct.pack(f"<{count}H", *range(count)))
        return start

    def __enter__(self) -> "Function":
        return self

    def __exit__(self, *_: object) -> None:
        self._machine.close()

    def __call__(self, *arguments: Any) -> Any:
        result, changes = self._run(arguments, at_end=True)
        if not self._counting and self._run(arguments, at_end=False)[1] != changes:
            raise Fault("what the code writes depends on where its buffers are")
        self.instructions = self._machine.instructions
        self.written = [buffer for buffer, _ in changes]
        for buffer, data in changes:
            if not isinstance(buffer, Words):
                memoryview(buffer).cast("B")[:] = data
        return result

    def _run(self, arguments: Sequence[Any], at_end: bool) -> tuple[Any, list[tuple[Any, bytes]]]:
        self._heap = heap = Heap(self._machine, self.architecture == "xtensa", at_end)
        if self.code.assembly:
            words = [self._native(argument) for argument in arguments]
            result = signed(self._machine.call(words, self._runtime))
        else:
            # The runtime's first three entries are None, False and True themselves.
            self._machine.write(self._self + 24, pack(map(heap.word, (None, False, True))))
            words = [self._self, len(arguments), 0, heap.items(Objects(*arguments))]
            result = heap.value(self._machine.call(words, self._runtime))
        return result, heap.changes()

    def _native(self, value: Any) -> int:
        return value & MASK if isinstance(value, int) else self._heap.items(value)

    def _runtime(self, number: int, words: Sequence[int]) -> int:
        heap = self._heap
        first, second = words[:2]
        if number == _TO_NATIVE:
            return first if second == _OBJECT else self._native(heap.value(first))
        if number == _TO_OBJECT:
            values = {_BOOL: bool(first), _INT: signed(first)}
            return first if second == _OBJECT else heap.word(values.get(second, first))
        if number == _SWAP_GLOBALS:
            return 0
        if number in (_LOAD_GLOBAL, _IMPORT):
            return heap.word(self._scope[self.code.names[first]])
        if number == _LOAD_ATTRIBUTE:
            return heap.word(getattr(heap.value(first), self.code.names[second]))
        if number == _SUBSCRIPT and isinstance(heap.value(first), Objects):
            item = heap.items(heap.value(first)) + 4 * heap.value(second)
            return int.from_bytes(self._machine.read(item, 4), "little")
        # Viper packs the count of keywords into the second word. The assembly kernel passes both.
        if number == CALL_FUNCTION and not (self.code.assembly and words[2]):
            given = struct.unpack(f"<{second}I", self._machine.read(words[2], 4 * second))
            return heap.word(heap.value(first)(*map(heap.value, given)))
        if number == CALL_KERNEL:
            return heap.value(first)()
        if number in (_FLOOR_DIVIDE, _MODULO):
            return divmod(signed(first), signed(second))[number == _MODULO]
        raise Fault(f"the code called runtime function {number}, which has no stand-in")


def new_machine(architecture: str, counting: bool) -> Machine:
    if architecture.startswith("xtensa"):
        return Qemu(architecture == "xtensawin", counting)
    return Unicorn(architecture, counting)


def source_of(module: str) -> str:
    return (PACKAGE / f"{module}.py").read_text(encoding="utf-8")


def load(
    module: str, architecture: str, release: str = RELEASES[-1], name: str = "run", **options: Any
) -> Function:
    """Compile a module of the board package, and start an emulator for one of its functions."""
    code = machine_code(source_of(module), architecture, release)[name]
    return Function(code, architecture, **options)
