"""JSON as a model file holds it."""

import json
import sys


def as_json(value: object) -> bytes:
    if sys.implementation.name == "micropython":  # which keeps text as it is
        return json.dumps(value, separators=(",", ":")).encode()
    # MicroPython cannot read CPython's escapes for emoji and the like.
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode()
