# Times calls on rows from a file of float32. Prints nanoseconds, heap bytes and answer for each.
import gc
from array import array

from intbayes.check import nanoseconds

if False:
    from typing import Callable


def time_rows(
    path: str,
    width: int,
    call: "Callable",
    index_of: "Callable[..., int]" = int,
    bind: bool = False,
) -> None:
    row = array("f", range(width))
    if bind:
        call = call(row)
    with open(path, "rb") as file:
        while file.readinto(row):
            x = None if bind else list(row)
            answer = index_of(call() if bind else call(x))
            gc.collect()
            before = gc.mem_alloc()  # type: ignore[attr-defined]
            call() if bind else call(x)
            allocated = max(gc.mem_alloc() - before, 0)  # type: ignore[attr-defined]
            print("timed", nanoseconds(call, x), allocated, answer)
