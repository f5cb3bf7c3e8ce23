"""Python values as a 32-bit MicroPython lays them out, each buffer against a hole in memory."""

import struct
from array import array
from collections.abc import Iterable
from typing import Any

from .machine import FIRST_FREE_SLOT, MASK, SLOT_BYTES, SLOTS, Machine, signed

FLOAT_TYPE, OTHER_TYPE = 0x0F10A700, 0x07E40000  # addresses that are only ever compared
STATIC_SLOT = FIRST_FREE_SLOT
_IMMEDIATES = {None: 0, False: 1, True: 3}
_SMALL_INTS = range(-(1 << 30), 1 << 30)


def pack(words: Iterable[int]) -> bytes:
    return array("I", [word & MASK for word in words]).tobytes()


class Words:
    """A buffer whose words hold addresses, so that it can be filled only once it has a heap."""

    def words(self, heap: "Heap") -> Iterable[int]:
        raise NotImplementedError


class Objects(Words):
    """An array of typecode "O"."""

    def __init__(self, *items: Any) -> None:
        self.items = items

    def words(self, heap: "Heap") -> Iterable[int]:
        return [heap.word(item) for item in self.items]


class Heap:
    """The objects of one call.

    With `at_end` each buffer ends where a hole begins, and otherwise it begins where one ends.
    With `inline_floats` objects are tagged as on an ESP8266, and otherwise as on the other chips.
    """

    def __init__(self, machine: Machine, inline_floats: bool, at_end: bool) -> None:
        self.machine = machine
        self._inline_floats, self._at_end = inline_floats, at_end
        self._slots = iter(range(STATIC_SLOT + 2, SLOTS))
        self._boxes = machine.slot(STATIC_SLOT + 1) + SLOT_BYTES  # small objects share this one
        self._objects: dict[int, Any] = {}
        self._buffers: dict[int, tuple[Any, int, bytes]] = {}

    def place(self, data: bytes) -> int:
        assert len(data) <= SLOT_BYTES, "too large for a slot"
        address = self.machine.slot(next(self._slots)) + self._at_end * (SLOT_BYTES - len(data))
        self.machine.write(address, data)
        return address

    def items(self, buffer: Any) -> int:
        """Return the address of a buffer's first item."""
        if id(buffer) not in self._buffers:
            data = pack(buffer.words(self)) if isinstance(buffer, Words) else bytes(buffer)
            self._buffers[id(buffer)] = buffer, self.place(data), data
        return self._buffers[id(buffer)][1]

    def word(self, value: Any) -> int:
        """Return the word that stands for an object."""
        if type(value) is int and value in _SMALL_INTS:
            return (value << 1 | 1) & MASK
        word = self._new_word(value)
        self._objects[word] = value
        return word

    def value(self, word: int) -> Any:
        return signed(word) >> 1 if word & 1 else self._objects[word]

    def _new_word(self, value: Any) -> int:
        if value is None or isinstance(value, bool):
            return (
                _IMMEDIATES[value] << 4 | 14 if self._inline_floats else _IMMEDIATES[value] << 3 | 6
            )
        if isinstance(value, str):  # an interned one
            return 1000 << 4 | 6 if self._inline_floats else 1000 << 3 | 2
        if isinstance(value, float):
            [bits] = struct.unpack("<I", array("f", [value]))
            if self._inline_floats:
                return (bits & ~3 | 2) + 0x80800000 & MASK
            return self._box(FLOAT_TYPE, bits)
        if isinstance(value, list):
            items = self.items(Objects(*value))
            return self.place(pack([OTHER_TYPE, len(value), len(value), items]))
        if isinstance(value, array | bytearray):
            typecode = ord(value.typecode) if isinstance(value, array) else 1
            spare_items = 3 << 8  # they share the typecode's word
            return self.place(
                pack([OTHER_TYPE, spare_items | typecode, len(value), self.items(value)])
            )
        return self._box(OTHER_TYPE)

    def _box(self, *words: int) -> int:
        self._boxes -= 4 * len(words)
        self.machine.write(self._boxes, pack(words))
        return self._boxes

    def changes(self) -> list[tuple[Any, bytes]]:
        """Return each buffer that the code wrote to, with what it holds now."""
        return [
            (buffer, after)
            for buffer, address, before in self._buffers.values()
            if (after := self.machine.read(address, len(before))) != before
        ]
