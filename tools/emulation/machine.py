"""What every emulated core offers: slots of memory with holes between them, and calls."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

SLOTS = 40
SLOT_BYTES = 1 << 19
STRIDE = 1 << 20  # the rest is unmapped, so touching it is a fault
CODE_SLOT, STACK_SLOT, FIRST_FREE_SLOT = 0, 1, 2
TRAPS = 64
MASK = 0xFFFFFFFF

Handler = Callable[[int, Sequence[int]], int]  # (trap number, four arguments) -> result


class Fault(Exception):
    """The code touched memory that is not its own, broke the calling convention, or hung."""


class Machine(ABC):
    base: int
    instructions = 0  # of the last call, without its traps, if the machine was made to count

    def slot(self, index: int) -> int:
        return self.base + index * STRIDE

    @abstractmethod
    def read(self, address: int, size: int) -> bytes: ...

    @abstractmethod
    def write(self, address: int, data: bytes) -> None: ...

    @abstractmethod
    def trap(self, number: int) -> int:
        """Return the address of a C function that the handler of `call` answers for."""

    @abstractmethod
    def call(self, address: int, arguments: Sequence[int], handler: Handler) -> int:
        """Call a C function of at most four words."""

    @abstractmethod
    def close(self) -> None: ...


def signed(word: int) -> int:
    return (word & MASK ^ 1 << 31) - (1 << 31)
