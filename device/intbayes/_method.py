# For calls that take several steps, during which a scheduled callback may call them again.
from ._job import reader

if False:
    from typing import Any, Callable


def finished(job: "Any") -> "Any":
    """Return the job that holds the lanes and scores of this one's last run."""
    return job if job.work[0] >= 0 else job.spare


def method(model: "Any", margin: int, finish: "Callable") -> "Callable[[Any], Any]":
    """Return a method that runs the kernel, then `finish(job, winner)` on the job that did it."""
    idle: "Any" = None

    def call(x: "Any") -> "Any":
        nonlocal idle
        mine, idle = idle, None  # a call that interrupts this one makes a job of its own
        run, job = mine = mine or reader(model, range(1 << 14), margin)
        winner = run(x)
        answer = finish(finished(job), winner)
        idle = mine
        return answer

    return call
