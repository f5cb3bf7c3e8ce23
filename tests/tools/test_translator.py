"""The translator gives Python's results, or refuses and names the line."""

import importlib.util
import itertools
import re
from array import array
from copy import deepcopy

import pytest

from tools.compiler.targets import TARGETS, machine_code
from tools.compiler.translate import translate
from tools.compiler.values import Unsupported
from tools.emulation import ARCHITECTURES, Core

HEAD = """\
LIMIT, HALF = 100, 0.5
def twice(a: int) -> int:
    return a + a
def f(a: int, b: int, words: "Words") -> object:
"""
UNDERSTOOD = {
    "arithmetic": "return twice(a) * b - (a >> 3) + (-b << 2) + (a & b | a ^ 5) + a // 7",
    "choices": """
    if 0 <= a < b or not b and a != LIMIT:
        return min(a, b) if a & 1 else max(abs(b), 3)
    elif a == b:
        return None
    return b""",
    "loops": """
    total = 0
    for at in range(1, 6, 2):
        if words[at] < 0:
            continue
        words[at] += a
        total += words[at - 1]
    while True:
        b = abs(b) >> 1
        total += 1
        if not b:
            break
    return total""",
    "pointers": """
    at: InWords = a & 3
    words[at + 1] = words[at] - b
    return at""",
    "long ints": """
    big: Long = a
    big = (big << 40) * b + 1
    return big // 3 if big > b else big""",
}
REFUSED = [
    "a = a / b",
    "a = a % b",
    "a = a**2",
    "a = ~a",
    "a = 0.5",
    "a = HALF",
    "a = 'text'",
    "a = unknown",
    "a = words",
    "a = a or b",
    "a = b = 1",
    "a, b = b, a",
    "a: Unsigned = 1",
    "a = [1, 2]",
    "a = words[1:]",
    "a = b[0]",
    "a = b.real",
    "a = twice(a, b)",
    "a = twice(a=1)",
    "a = b()",
    "a = min(a, b, 1)",
    "a = a in words",
    "print(a)",
    "assert a",
    "raise ValueError",
    "for a in words: b = a",
    "for a in range(9, 0, -1): b = a",
    "return words, a",
]


def _function(folder, source):
    path = folder / "example.py"
    path.write_text(source + "\n")
    spec = importlib.util.spec_from_file_location("example", path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.f


@pytest.mark.parametrize("architecture", ARCHITECTURES)
@pytest.mark.parametrize("name", UNDERSTOOD)
def test_compiled_code_gives_pythons_results(name, architecture, tmp_path):
    function, target = _function(tmp_path, f"{HEAD}    {UNDERSTOOD[name]}"), TARGETS[architecture]
    code = machine_code(translate(function, target.settings), target, "f")
    with Core(architecture, {"f": code}) as core:
        for a, b in itertools.product([-9000, -1, 0, 1, 6, 100, 12345], repeat=2):
            ours = array("i", [3, -4, 5, 6, -7, 8])
            theirs = deepcopy(ours)
            assert (core.call("f", a, b, ours), ours) == (function(a, b, theirs), theirs), (a, b)


@pytest.mark.parametrize("statement", REFUSED)
def test_what_is_not_understood_is_refused_with_its_line(statement, tmp_path):
    function = _function(tmp_path, f"{HEAD}    if a:\n        {statement}\n    return a")
    with pytest.raises(Unsupported, match=re.escape("example.py, line 6")):
        translate(function, TARGETS["xtensa"].settings)


@pytest.mark.parametrize(
    "head", ["f(a) -> int", "f(a: int)", "f(a: int = 1) -> int", "f(*a) -> int"]
)
def test_a_signature_that_is_not_understood_is_refused(head, tmp_path):
    with pytest.raises(Unsupported):
        translate(_function(tmp_path, f"def {head}:\n    return 1"), TARGETS["xtensa"].settings)
