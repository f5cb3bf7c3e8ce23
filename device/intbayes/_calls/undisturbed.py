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
    outcome: list[object] = []

    def run(_: object) -> None:
        try:
            outcome.append(None)
            outcome[0] = function(*given)
        except BaseException as error:
            outcome[:] = [error]

    # The scheduler keeps what it has run. Once this list is cleared, that is none of this module.
    job, queued = [map(run, (None,))], False
    try:
        for _ in range(_TURNS):
            try:
                queued = queued or not __import__("micropython").schedule(any, map(next, job))
            except RuntimeError:  # the queue is full
                pass
            if outcome:
                break
    finally:
        job.clear()
    if not outcome:
        direct.append(True)
        return function(*given)
    if isinstance(outcome[0], BaseException):
        raise outcome[0]
    return outcome[0]  # type: ignore[return-value]
