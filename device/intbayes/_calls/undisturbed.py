"""Keeps soft handlers out of the filesystem's writes.

An ESP8266's flash driver is Python, so a handler can run inside littlefs, with most of the stack
gone. One that then reads a file or overflows the stack damages the volume. No handler interrupts
another, so each write runs as one.
"""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    Result = TypeVar("Result")

_TURNS = 20  # more than the scheduler's queue holds; every branch runs one from it


def undisturbed(
    direct: "list[bool]", function: "Callable[..., Result]", *given: object
) -> "Result":
    """Call the function. `direct` starts empty, and is filled if this is a handler already."""
    if direct or sys.platform != "esp8266":
        return function(*given)
    job: list[object] = [function, given]
    queued = False
    try:
        for _ in range(_TURNS):
            try:
                queued = queued or not __import__("micropython").schedule(_run, job)
            except RuntimeError:  # the queue is full
                pass
            if len(job) > 2:
                break
        else:
            direct.append(True)
            _run(job)
        outcome = job[2]
    finally:
        job.clear()  # the scheduler keeps it
    if isinstance(outcome, BaseException):
        raise outcome
    return outcome  # type: ignore[return-value]


def _run(job: list) -> None:
    """Append the outcome to a function and its arguments."""
    if job:
        job.append(None)
        try:
            job[2] = job[0](*job[1])
        except BaseException as error:
            job[2] = error
