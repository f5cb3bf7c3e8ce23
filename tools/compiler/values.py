"""The types that kernels may use, and how a value of one becomes a value of another."""

import re
from dataclasses import dataclass

POINTERS = {
    "Words": "__INT32_TYPE__ *",
    "Halves": "__UINT16_TYPE__ *",
    "Bytes": "__UINT8_TYPE__ *",
    "Slots": "word *",
}
NUMBERS = {"int": "word", "bool": "word", "Unsigned": "uword"}


class Unsupported(Exception):
    """The source uses something that the translator does not understand."""


@dataclass(frozen=True)
class Value:
    """A C expression. Its type is an annotation's text; any not named above is an object."""

    code: str
    type: str
    boxed: str = ""  # the object that it was read from, if there is one


def base_of(name: str) -> str:
    """Return the C variable into which a type such as InTable points, or "" for another type.

    Python sees an index, and C a pointer: GCC makes far better loops of those.
    """
    return f"{name[2:].lower()}_" if re.fullmatch("In[A-Z][a-z]+", name) else ""


def c_type(name: str) -> str:
    return POINTERS.get("Words" if base_of(name) else name) or NUMBERS.get(name) or "obj"


def unboxed(code: str, name: str) -> Value:
    """Return an object's value as the type that it is declared to have."""
    if name in NUMBERS:
        return Value(f"VALUE({code})", "int", code)
    if name in POINTERS:
        return Value(f"(({POINTERS[name]})BUFFER({code}))", name, code)
    return Value(code, name, code)


def converted(value: Value, name: str) -> str:
    if value.type == name:
        return value.code
    if base_of(value.type):
        return converted(Value(f"({value.code} - {base_of(value.type)})", "int"), name)
    if base_of(name):
        return f"({base_of(name)} + {converted(value, 'int')})"
    if name in NUMBERS and value.type in NUMBERS:
        return f"(({NUMBERS[name]}){value.code})"
    if name in POINTERS and value.type == "None":
        return "0"
    if c_type(name) == "obj":
        if value.boxed or c_type(value.type) == "obj":
            return value.boxed or value.code
        if value.type == "int":  # the kernel must keep it within +-2**30
            return f"SMALL({value.code})"
    raise Unsupported(f"a value of type {value.type} where {name} is needed")
