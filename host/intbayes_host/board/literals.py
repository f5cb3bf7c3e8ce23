"""Writing code for a board: short, as the link is slow, and so that text stays text."""

import ast
import math
import re
import zlib
from collections.abc import Iterable

# The REPL's control keys, what would end a literal, and then the next byte if it is an octal digit.
_SPECIAL = re.compile(rb"[\0-\4\n\r'\\](?=([0-7])?)")
_ESCAPES = {b"\n": rb"\n", b"\r": rb"\r", b"'": rb"\'", b"\\": rb"\\"}


def literal(value: object) -> str:
    """Return ASCII source for None, a number, a string, bytes, or containers of those."""
    if isinstance(value, float):
        return repr(float(value)) if math.isfinite(value) else f"float('{value}')"
    if value is None or type(value) in (bool, int, str, bytes):
        return ascii(value)
    if isinstance(value, list):
        return f"[{','.join(map(literal, value))}]"
    if isinstance(value, tuple):
        return f"({''.join(literal(item) + ',' for item in value)})"
    if isinstance(value, dict):
        return "{" + ",".join(f"{literal(k)}:{literal(v)}" for k, v in value.items()) + "}"
    raise TypeError(f"cannot send a {type(value).__name__} to a board")


def call_source(function: str, args: Iterable[object]) -> bytes:
    """Return a call. Bytes go as they are: unlike CPython, MicroPython takes any in a literal."""
    texts = [_raw(arg) if type(arg) is bytes else literal(arg).encode() for arg in args]
    return b"%s(%s)" % (function.encode(), b",".join(texts))


def _raw(data: bytes) -> bytes:
    def escape(match: re.Match[bytes]) -> bytes:
        return _ESCAPES.get(match[0]) or (b"\\%03o" if match[1] else b"\\%o") % match[0][0]

    return b"b'%s'" % _SPECIAL.sub(escape, data)


def deflated(data: bytes, window_bits: int) -> bytes:
    packer = zlib.compressobj(9, wbits=-window_bits, memLevel=9)
    return packer.compress(data) + packer.flush()


def shortened(script: bytes) -> str:
    """Return a script without comments, types or blank lines, and indented by single spaces."""
    tree = ast.parse(script)
    tree.body = [node for node in tree.body if not ast.unparse(node).startswith("if False:")]
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.arg):
            node.annotation = None
    # `unparse` keeps every string on one line, but for a docstring.
    lines = filter(None, ast.unparse(tree).split("\n"))
    return "\n".join(
        " " * ((len(line) - len(line.lstrip())) // 4) + line.lstrip() for line in lines
    )
