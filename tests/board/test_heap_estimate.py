"""The heap that `deploy` and `inspect` expect a model to need, against the simulated board's."""

import numpy as np
import pytest

import intbayes_host
from intbayes_host.board import BoardError, connect
from intbayes_host.costs import SIMULATED, heap_bytes, peak_heap_bytes
from intbayes_host.deploying.deploy import deploy
from intbayes_host.deploying.verify import verify
from intbayes_host.selftest import FOLDER
from intbayes_host.sim import simulated_board
from samples import model_of, table


def wide():
    X = np.random.default_rng(0).normal(size=(60, 400))
    return intbayes_host.fit(X, [f"room number {at % 6}" for at in range(60)])


MODELS = {
    "30 x 2": lambda: model_of("breast_cancer"),
    "64 x 10": lambda: model_of("digits"),
    "wide": wide,
    "qda": lambda: intbayes_host.fit(*table("wine"), "qda"),
    "offset": lambda: intbayes_host.load(FOLDER / "offset.ib"),
    "windows": lambda: intbayes_host.load(FOLDER / "windows.ib"),
}


def verifies_in(heap, flash, model):
    with simulated_board(flash, heap=heap) as port, connect(port) as board:
        try:
            return bool(verify(board, model, "/model.ib"))
        except BoardError as error:
            assert "MemoryError" in error.traceback
            return False


@pytest.mark.parametrize("name", MODELS)
def test_the_estimates(flash, name):
    model = MODELS[name]()
    with simulated_board(flash, heap=200_000) as port, connect(port) as board:
        taken = 200_000 - board.facts.free_heap
        kept = deploy(board, model, "model.ib").proof.heap_bytes
    if name in ("30 x 2", "64 x 10", "wide"):  # the others are planned at their first call
        assert kept == pytest.approx(heap_bytes(model, SIMULATED), rel=0.08)
    peak = peak_heap_bytes(model, SIMULATED)
    assert verifies_in(taken + peak, flash, model)
    assert not verifies_in(taken + peak * 6 // 10, flash, model)
