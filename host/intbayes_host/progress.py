"""Progress bars, shown only on a terminal and only once a job has proved slow."""

from typing import NoReturn

from tqdm import tqdm


def progress(description: str, total: float | None, unit: str) -> "tqdm[NoReturn]":
    """Return a bar on stderr. Use it as a context manager and call `update`."""
    return tqdm(
        desc=description,
        total=total,
        unit=unit,
        unit_scale=unit == "B",
        delay=0.5,
        leave=False,
        disable=None,
    )
