"""Writing values into code for a board, so that text stays text."""

import math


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
