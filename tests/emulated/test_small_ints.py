"""No step of the bytecode path leaves the 31-bit small ints of a board, so none allocates."""

import ast
import inspect
import sys
from array import array

import frame_cases  # noqa: F401  # which adds its families
import pytest
from kernel_cases import FAMILIES, cases
from outcomes import Planned

import intbayes_host
from intbayes.kernels import objects, records
from tools.emulation.plans import method_plan

SMALL = range(-(2**30), 2**30)


def _small(value):
    if isinstance(value, int) and value not in SMALL:
        raise OverflowError(value)
    return value


class _Watch(ast.NodeTransformer):
    """Passes the result of every operator and subscript through `_small`."""

    def _checked(self, node):
        self.generic_visit(node)
        if isinstance(getattr(node, "ctx", None), ast.Store):
            return node
        return ast.Call(ast.Name("_small", ast.Load()), [node], [])

    visit_BinOp = visit_UnaryOp = visit_Subscript = _checked

    def visit_AugAssign(self, node):
        current = ast.parse(ast.unparse(node.target), mode="eval").body
        return ast.Assign([node.target], self.visit(ast.BinOp(current, node.op, node.value)))


def watched(source):
    """Return the source's one function, with every intermediate value checked."""
    scope = {"_small": _small}
    exec(ast.unparse(ast.fix_missing_locations(_Watch().visit(ast.parse(source)))), scope)
    return scope[ast.parse(source).body[0].name]


@pytest.fixture
def watch(monkeypatch):
    """Return what makes the kernels behave as on a board, and check their values."""

    def start():
        monkeypatch.setattr(objects, "DOUBLES", 0)
        for name, module in list(sys.modules.items()):
            if name.startswith("intbayes.kernels.") and module is not records:
                monkeypatch.setattr(module, "_small", _small, raising=False)
                for _, function in inspect.getmembers(module, inspect.isfunction):
                    # A Long is allowed to allocate, in machine code too.
                    if function.__module__ == name and "Long" not in inspect.getsource(function):
                        code = watched(inspect.getsource(function)).__code__
                        monkeypatch.setattr(function, "__code__", code)

    return start


def _promised(case):
    """Say whether the readings are small ints or floats, and no lane has an offset."""
    if not isinstance(case, Planned):
        return True
    small = all(type(value) is not int or value in SMALL[1:] for value in case.x)
    return small and "apply_offsets" not in case.kernels()


@pytest.mark.parametrize("family", sorted(FAMILIES.keys() - {"offsets", "blocks"}))
def test_every_kernel(family, watch):
    promised = [pair for pair in cases(family) if _promised(pair[0])]
    assert promised
    watch()
    for case, expected in promised:
        assert case.in_python() == expected


def test_readings_near_an_offset(watch):
    X = [[1e9 + step] for step in (0, 1, 2, 10, 11, 12)]
    model = intbayes_host.fit(X, [0, 0, 0, 1, 1, 1]).on_board
    assert model._offsets
    plan = method_plan(model, "predict")
    watch()
    for x, label in ([10**9 + 1], 0), ([10**9 + 11], 1), (array("f", [1e9]), 0):
        assert Planned(plan, x).in_python()["answer"] == label


def test_the_kernels_are_watched(watch):
    plan = method_plan(intbayes_host.fit([[1], [2]], [0, 1]).on_board, "predict")
    watch()
    with pytest.raises(OverflowError):
        Planned(plan, [2**40]).in_python()


@pytest.mark.parametrize(
    "body", ["x = x + x - x", "x <<= 1", "p = [x]; p[0] *= 2", "x = -(-x - x)"]
)
def test_an_overflow_is_caught(body):
    function = watched(f"def f(x):\n    {body}")
    function(2**29 - 1)
    with pytest.raises(OverflowError):
        function(2**29)
