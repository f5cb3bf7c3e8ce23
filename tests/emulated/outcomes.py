"""One call of the kernels, and all that comes of it: in Python, or on a core."""

from array import array
from copy import deepcopy
from dataclasses import dataclass, field, replace

from intbayes.kernels.layout import WORK_READER
from intbayes.kernels.objects import new_work
from intbayes.kernels.records import Plan
from intbayes.kernels.run import call
from tools.build import compiled_functions, kernels

KERNELS = kernels()
_UNSET = 0x15A5A5A5  # fills a work area, which is never cleared between calls


@dataclass
class Spy:
    """A function for kernels to call. It notes its arguments and `watched`, as they were then."""

    answers: list
    watched: object = None
    calls: list = field(default_factory=list)

    def __call__(self, *arguments):
        self.calls.append(plain((arguments, self.watched)))
        return self.answers[len(self.calls) % len(self.answers)]


def plain(value):
    """Return a copy that compares by contents, NaNs included."""
    if isinstance(value, Spy):
        return value.calls
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, array | bytearray):
        return bytes(value)
    return value if value == value else "NaN"


@dataclass(frozen=True)
class Planned:
    """A call of the function that `call` makes of a plan."""

    plan: Plan
    x: object

    def kernels(self):
        names, step = {"call", "function"}, self.plan.step
        while step:
            names.add(step.kernel.__name__)
            step = step.after
        return names

    def without_work(self):
        return replace(self, plan=self.plan._replace(work=None))

    def in_python(self):
        plan, x = deepcopy((self.plan, self.x))
        work = new_work(plan.table)
        work[1:] = [_UNSET] * (len(work) - 1)
        return _outcome(call([plan._replace(work=work)])(x), plan, x, work)

    def on(self, core):
        plan, x = deepcopy((self.plan, self.x))
        work = plan.work and array("i", [_UNSET] * len(plan.work))
        return _outcome(core.run(plan._replace(work=work), x), plan, x, work)


def _outcome(answer, plan, x, work):
    found = {"answer": answer, "plan": plain(plan._replace(work=None)), "readings": plain(x)}
    return found | ({"work": list(work[WORK_READER + 1 :])} if work else {})


@dataclass(frozen=True)
class Direct:
    """A call of a kernel that takes its arguments from Python."""

    name: str
    arguments: tuple

    def kernels(self):
        return {self.name}

    def in_python(self):
        given = deepcopy(self.arguments)
        return {"answer": compiled_functions()[self.name](*given), "arguments": plain(given)}

    def on(self, core):
        given = deepcopy(self.arguments)
        return {"answer": core.call(self.name, *given), "arguments": plain(given)}
