"""Python values as a 32-bit MicroPython lays them out, each buffer against a hole in memory."""

import struct
from array import array
from collections.abc import Iterable, Mapping
from types import FunctionType

from .machine import FIRST_FREE_SLOT, MASK, SLOT_BYTES, SLOTS, Fault, Machine, signed

STATIC_SLOT = FIRST_FREE_SLOT
_BLOCK = 16  # bytes: no object in MicroPython's heap takes fewer
# Addresses that are only ever compared.
_TYPES: dict[object, int] = {
    kind: 0x0F10A700 + 64 * at
    for at, kind in enumerate((list, tuple, array, bytearray, float, bytes))
}
OTHER_TYPE = 0x07E40000
_IMMEDIATES = {None: 0, False: 1, True: 3}
_SMALL_INTS = range(-(1 << 30), 1 << 30)


def pack(words: Iterable[int]) -> bytes:
    return array("I", [word & MASK for word in words]).tobytes()


class Heap:
    """The objects of one call.

    With `at_end` each buffer ends where a hole begins, and otherwise it begins where one ends.
    With `inline_floats` objects are tagged as on an ESP8266, and otherwise as on the other chips.
    A Python function stands for the object in `functions` that has its name.
    """

    def __init__(
        self, machine: Machine, functions: Mapping[str, int], inline_floats: bool, at_end: bool
    ) -> None:
        self._machine, self._functions = machine, functions
        self._inline_floats, self._at_end = inline_floats, at_end
        self._slots = iter(range(STATIC_SLOT + 2, SLOTS))
        self._start = machine.slot(STATIC_SLOT + 1)  # of the records, which share a slot
        self._records = bytearray()
        self._flushed = 0
        self._words: dict[int, int] = {}  # by the value's id
        self._values: dict[int, object] = {}  # by word
        self._kept: list[object] = []  # so that no id is used twice
        self._buffers: list[tuple[object, int, bytes]] = []
        self._made: dict[int, tuple[int, int]] = {}  # the items and length of the code's own lists

    def place(self, data: bytes) -> int:
        assert len(data) <= SLOT_BYTES, "too large for a slot"
        address = self._machine.slot(next(self._slots)) + self._at_end * (SLOT_BYTES - len(data))
        self._machine.write(address, data)
        return address

    def record(self, *words: int, alone: bool = False) -> int:
        data = pack(words).ljust(_BLOCK, b"\xa5")
        if alone:
            return self.place(data)
        self._records += data
        return self._start + len(self._records) - len(data)

    def flush(self) -> None:
        """Write the new records, before any code runs."""
        self._machine.write(self._start + self._flushed, bytes(self._records[self._flushed :]))
        self._flushed = len(self._records)

    def word(self, value: object, alone: bool = False) -> int:
        """Return the word that stands for a value. With `alone` its record lies against a hole."""
        if type(value) is int and value in _SMALL_INTS:
            return (value << 1 | 1) & MASK
        if id(value) not in self._words:
            word = self._words[id(value)] = self._new_word(value, alone)
            self._values[word] = value
            self._kept.append(value)
        return self._words[id(value)]

    def new_list(self, count: int) -> int:
        items = self.place(bytes(4 * count))
        word = self.record(_TYPES[list], count, count, items)
        self._made[word] = items, count
        return word

    def value(self, word: int) -> object:
        if word & 1:
            return signed(word) >> 1
        if word in self._made:
            return self.values(*self._made[word])
        if word == self.word(None):
            return None
        if word not in self._values:
            raise Fault(f"{word:#x} is no object")
        return self._values[word]

    def values(self, address: int, count: int) -> list[object]:
        return [self.value(word) for word in array("I", self._machine.read(address, 4 * count))]

    def _new_word(self, value: object, alone: bool) -> int:
        if value is None or isinstance(value, bool):
            number = _IMMEDIATES[value]
            return number << 4 | 14 if self._inline_floats else number << 3 | 6
        if isinstance(value, str):  # an interned one
            number = 1000 + len(self._kept)
            return number << 4 | 6 if self._inline_floats else number << 3 | 2
        if isinstance(value, type):
            return _TYPES[value]
        if isinstance(value, FunctionType) and value.__name__ in self._functions:
            return self._functions[value.__name__]
        if isinstance(value, float):
            [bits] = struct.unpack("<I", array("f", [value]))
            if self._inline_floats:
                return (bits & ~3 | 2) + 0x80800000 & MASK
            return self.record(_TYPES[float], bits, alone=alone)
        if isinstance(value, tuple):
            kind = _TYPES.get(type(value), OTHER_TYPE)  # a named tuple has a type of its own
            return self.record(kind, len(value), *map(self.word, value), alone=alone)
        if isinstance(value, list):
            second, data = len(value) + 3, pack(map(self.word, value))  # with room to grow
        elif isinstance(value, array | bytearray):
            typecode = ord(value.typecode) if isinstance(value, array) else 1
            second, data = 3 << 8 | typecode, bytes(value)  # spare items share the typecode's word
        elif isinstance(value, bytes):
            second, data = 0, value  # no hash yet
        else:
            return self.record(OTHER_TYPE, alone=alone)
        items = self.place(data)
        self._buffers.append((value, items, data))
        return self.record(_TYPES[type(value)], second, len(value), items, alone=alone)

    def read_back(self) -> None:
        """Copy what the code has written into the Python values."""
        if self._machine.read(self._start, self._flushed) != self._records[: self._flushed]:
            raise Fault("the code wrote to a record")
        for at, (value, address, before) in enumerate(self._buffers):
            after = self._machine.read(address, len(before))
            if after != before:
                self._buffers[at] = value, address, after
                if isinstance(value, list):
                    value[:] = map(self.value, array("I", after))
                elif isinstance(value, array | bytearray):
                    memoryview(value).cast("B")[:] = after
