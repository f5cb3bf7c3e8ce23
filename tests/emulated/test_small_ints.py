"""No step of the bytecode path leaves the 31-bit small ints of a board, so none allocates."""

import ast
import copy
from array import array
from functools import cache
from types import SimpleNamespace

import pytest
from kernel_cases import cases
from one_source_cases import calls

import intbayes_host
from benchmarks.emulation.function import source_of
from intbayes import _exact
from intbayes._job import kernel_job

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


@cache
def watched(source):
    scope = {"__package__": "intbayes", "_small": _small}
    exec(ast.unparse(ast.fix_missing_locations(_Watch().visit(ast.parse(source)))), scope)
    scope["DOUBLES"] = 0  # as on a board
    return SimpleNamespace(**scope)


def _answer(model, readings, margin=0):
    spare = _exact.new_spare(kernel_job(model, margin=margin))
    float_array = getattr(readings, "typecode", "") == "f"
    watched(source_of("_exact")).convert(spare, readings, float_array)
    return watched(source_of("_kernel")).run(spare), spare.work


def test_converting_and_scoring():
    for model, readings, margin, winner, work in cases():
        if all(isinstance(value, float) or value in SMALL for value in readings):
            assert _answer(model, readings, margin) == (winner, work)


def test_readings_near_an_offset():
    X = [[1e9 + step] for step in (0, 1, 2, 10, 11, 12)]
    model = intbayes_host.fit(X, [0, 0, 0, 1, 1, 1]).on_board
    assert model._offsets
    for readings, label in ([10**9 + 1], 0), ([10**9 + 11], 1), (array("f", [1e9]), 0):
        assert _answer(model, readings)[0] == label


def test_the_functions_that_are_also_viper():
    for module, name, arguments in calls():
        getattr(watched(source_of(module)), name)(*copy.deepcopy(arguments))


@pytest.mark.parametrize(
    "body", ["x = x + x - x", "x <<= 1", "p = [x]; p[0] *= 2", "x = -(-x - x)"]
)
def test_an_overflow_is_caught(body):
    function = watched(f"def f(x):\n    {body}").f
    function(2**29 - 1)
    with pytest.raises(OverflowError):
        function(2**29)
