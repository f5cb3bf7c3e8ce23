"""The compiled rebuild gives the bits of its Python source, on each core that has room for it."""

from copy import deepcopy
from functools import cache

import pytest
from outcomes import Direct

import intbayes
from samples import nearly_ordinary_rows
from tools.emulation import ARCHITECTURES, Core, rebuilt, shipped


@cache
def _cases():
    found = []
    for seed in range(60):
        X, y = nearly_ordinary_rows(seed)
        model = intbayes.new([str(at) for at in range(len(X[0]))])
        for x, label in zip(X, y, strict=True):
            model.learn(x, label)
        model._learner.fit = lambda *given: found.append(Direct("fit_table", deepcopy(given)))
        model._learner.rebuild()
    return [(case, case.in_python()) for case in found]


@pytest.mark.parametrize("architecture", [name for name in ARCHITECTURES if name != "xtensa"])
@pytest.mark.parametrize("code", [shipped, rebuilt])
def test_it_fills_the_same_table_or_gives_up_alike(code, architecture):
    assert {expected["answer"] for _, expected in _cases()} == {0, 1}
    with Core(architecture, code(architecture)) as core:
        for number, (case, expected) in enumerate(_cases()):
            assert case.on(core) == expected, f"case {number}"
