"""The body of every call: turn the readings into lanes, then take the plan's steps."""

from .layout import WORK_READER
from .objects import give_up, new_work, read
from .score import score  # noqa: F401  # every call needs it, so it loads with this

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .objects import Reader
    from .records import Call, Function, Plan, Words


def run(call: "Call", plan: "Plan", work: "Words", x: object) -> object:
    if not read(plan, work, x, None):
        return give_up(call, plan, x)
    step = plan.step
    while True:
        answer = step.kernel(plan, work, step.data, x)
        if step.after is None:
            return answer
        step = step.after


def call(box: "Call") -> "Function":
    """Return a function that runs the box's plan. tools/compiler/objects.py has its twin."""

    def function(x: object = box) -> object:
        plan = box[0]
        x = plan.buffer if x is box else x
        if plan.work:
            reader: Reader = plan.work[WORK_READER]  # type: ignore[assignment]
            busy, reader.busy = reader.busy, True  # a handler may call this in the middle of it
            if not busy:
                try:
                    return run(box, plan, plan.work, x)
                finally:
                    reader.busy = False
        return run(box, plan, new_work(plan.table), x)

    return function
