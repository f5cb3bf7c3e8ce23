"""A stand-in for the functions of MicroPython's runtime that the kernels call."""

import operator
from collections.abc import Callable, Sequence

from .heap import Heap
from .machine import Fault, signed

# Positions in py/nativeglue.h's table, and py/runtime0.h's numbers for the operators.
_SUBSCRIPT, _OPERATE, _NEW_LIST, _CALL, _FLOOR_DIVIDE = 15, 18, 20, 27, 46
NEW_FUNCTION = 26
_LOAD = 4  # MP_OBJ_SENTINEL, in place of a value to store
_OPERATORS: dict[int, Callable[..., object]] = {
    number: getattr(operator, name)
    for first, names in ((0, "lt gt eq le ge ne"), (22, "or_ xor and_ lshift rshift add sub mul"))
    for number, name in enumerate(names.split(), first)
} | {31: operator.floordiv}


def answer(heap: Heap, number: int, words: Sequence[int]) -> int:
    """Do what the runtime's function of that number would."""
    first, second, third = words[:3]
    if number == _FLOOR_DIVIDE:
        return signed(first) // signed(second)
    if number == _NEW_LIST and not second:
        return heap.new_list(first)
    if number == _OPERATE:
        return heap.word(_OPERATORS[first](heap.value(second), heap.value(third)))
    if number == _SUBSCRIPT and third == _LOAD:
        items, index = heap.value(first), heap.value(second)
        if isinstance(items, Sequence) and isinstance(index, int):
            return heap.word(items[index])
    if number == _CALL and callable(function := heap.value(first)):
        heap.read_back()  # for the function to see
        return heap.word(function(*heap.values(third, second)))
    raise Fault(f"the code called runtime function {number}, which has no such stand-in")
