# What every script needs. Each result is printed as a line of JSON.
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from intbayes import Model

TRIES = 3
# Results are in cycles, or in nanoseconds on unix.
PER_TICK = 1000 if sys.platform in ("linux", "darwin") else 1
clock = getattr(time, "ticks_cpu" if PER_TICK == 1 else "ticks_us")
since = time.ticks_diff  # type: ignore[attr-defined]
if sys.platform == "rp2":  # whose ticks_cpu counts microseconds
    PER_TICK = __import__("machine").freq() // 1_000_000


def settled(times: "list[int]") -> float:
    """Take the least, to leave out interrupts. On a coarse clock only the mean is unbiased."""
    return min(times) if PER_TICK == 1 else PER_TICK * sum(times) / len(times)


def timer(statement: str) -> "Callable[..., int]":
    """Return a function that times the statement as a user would write it, with no wrapper."""
    scope = {"clock": clock, "since": since}
    exec("def timed(model, x, y=0):\n t=clock()\n %s\n return since(clock(),t)" % statement, scope)
    return scope["timed"]


def report(name: str, way: str, value: float, model: "Model") -> None:
    slow = "bytecode" in model.kernel + model.kernel_reason
    print('["%s", "%s", %.1f, %d]' % (name, way, value, slow))


def _empty() -> float:
    timed = timer("pass")
    return settled([timed(0, 0) for _ in range(10 if PER_TICK == 1 else 1000)])


EMPTY = _empty()
