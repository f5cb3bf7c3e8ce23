"""The host's estimate of instructions is near what the ESP8266's code takes."""

import pytest

from intbayes.kernels.layout import CONTEST_GUESS, CONTEST_MARGIN, MAX_WORD
from intbayes_host import fit
from intbayes_host.costs import worst_instructions
from samples import table
from tools.emulation import Core, shipped
from tools.emulation.plans import method_plan

INTERPRETER = 475  # about its share of `model.predict(x)`, on official firmware


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer"])
@pytest.mark.parametrize(("kind", "far"), [("nb", 0), ("nb", 1e6), ("lda", 0), ("qda", 0)])
def test_the_estimate_is_near_a_call_that_drops_no_row(name, kind, far):
    X, y = table(name)
    X = X + far * X.std(axis=0)
    model = fit(X, y, kind)
    assert bool(model.sections.table.offsets) == bool(far)
    plan = method_plan(model.on_board, "predict")
    step = plan.step.after or plan.step
    contest = getattr(step.data, "contest", step.data)
    contest[CONTEST_MARGIN], contest[CONTEST_GUESS] = 1 << 29, MAX_WORD
    with Core("xtensa", shipped("xtensa"), counting=True) as core:
        core.run(plan, X.mean(axis=0).tolist())
    assert worst_instructions(model) == pytest.approx(core.instructions + INTERPRETER, rel=0.1)
