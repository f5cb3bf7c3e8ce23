"""The kernels of one instruction set on an emulated core."""

from collections.abc import Mapping, Sequence

from intbayes.kernels.records import Plan

from . import runtime
from .heap import OTHER_TYPE, STATIC_SLOT, Heap, pack
from .machine import CODE_SLOT, TRAPS, Fault, Machine
from .qemu import Qemu
from .unicorn_cores import Unicorn

_CHILD = 0x0C41D000  # stands for the raw code of `function`, which only the runtime reads


def new_machine(architecture: str, counting: bool) -> Machine:
    if architecture.startswith("xtensa"):
        return Qemu(architecture == "xtensawin", counting)
    return Unicorn(architecture, counting)


class Core:
    """Use it in a `with`, which ends the emulator.

    With `counting` it checks no bounds, and `instructions` is the last call's count, without the
    runtime's share. `at_end` says on which side of each buffer the hole lies.
    """

    def __init__(
        self, architecture: str, codes: Mapping[str, bytes], counting: bool = False
    ) -> None:
        self.architecture, self.at_end = architecture, True
        self._machine = machine = new_machine(architecture, counting)
        self._code: dict[str, int] = {}
        address = machine.slot(CODE_SLOT)
        for name, code in codes.items():
            self._code[name] = address
            machine.write(address, code)
            address += len(code) + 3 & ~3
        self._functions = self._write_module(machine.slot(STATIC_SLOT))

    def _write_module(self, context: int) -> dict[str, int]:
        """Write a module's context, its tables and its functions. Return those, by name."""
        constants, children, table = context + 16, context + 20, context + 24
        words = [OTHER_TYPE, 0, 0, constants, table, _CHILD]
        words += [self._machine.trap(number) for number in range(TRAPS)]
        functions = {}
        for name, address in self._code.items():
            functions[name] = context + 4 * len(words)
            words += OTHER_TYPE, context, children * (name == "call"), address
        self._machine.write(context, pack(words))
        return functions

    def __enter__(self) -> "Core":
        return self

    def __exit__(self, *_: object) -> None:
        self._machine.close()

    @property
    def instructions(self) -> int:
        return self._machine.instructions

    def call(self, name: str, *arguments: object) -> object:
        """Call a kernel that takes its arguments from MicroPython."""
        self._new_heap()
        return self._result(self._enter(self._functions[name], self._code[name], arguments))

    def run(self, plan: Plan, *arguments: object, **keywords: object) -> object:
        """Have `call` make a function of the plan, and call that."""
        self._new_heap()
        box = [plan]
        function = self._enter(self._functions["call"], self._code["call"], [box])
        if function != self._made:
            raise Fault("`call` did not return its new function")
        given = [*arguments, *(item for pair in keywords.items() for item in pair)]
        return self._result(self._enter(function, self._code["function"], given, len(keywords)))

    def _new_heap(self) -> None:
        inline_floats = self.architecture == "xtensa"
        self._heap = Heap(self._machine, self._functions, inline_floats, self.at_end)
        self._made = 0

    def _enter(self, function: int, code: int, given: Sequence[object], keywords: int = 0) -> int:
        heap = self._heap
        arguments = heap.place(pack([heap.word(value, alone=True) for value in given]))
        heap.flush()
        words = function, len(given) - 2 * keywords, keywords, arguments
        return self._machine.call(code, words, self._runtime)

    def _result(self, word: int) -> object:
        self._heap.read_back()
        return self._heap.value(word)

    def _runtime(self, number: int, words: Sequence[int]) -> int:
        if number == runtime.NEW_FUNCTION and (words[0], words[2]) == (_CHILD, 0):
            word = self._made = self._heap.record(OTHER_TYPE, words[1], 0, self._code["function"])
        else:
            word = runtime.answer(self._heap, number, words)
        self._heap.flush()
        return word
