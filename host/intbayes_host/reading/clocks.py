"""Telling a clock from a reading by how it behaves, and the sample rate from a clock or a name."""

import os
import re

import numpy as np

from ..arrays import Floats
from .names import words

_PER_SECOND = {
    **dict.fromkeys(["s", "sec", "secs", "second", "seconds"], 1.0),
    **dict.fromkeys(["ms", "msec", "millis", "milliseconds"], 1e3),
    **dict.fromkeys(["us", "μs", "usec", "micros", "microseconds"], 1e6),
    **dict.fromkeys(["ns", "nanos", "nanoseconds"], 1e9),
}
_STATED = re.compile(
    r"(?:sampl\w*[ _](?:rate|freq\w*|at)|samplerate|\bodr|\bfs|^\W*rate(?=.*hz))"
    r"[^\w\n]*(?:hz[^\w\n]*)?(\d+(?:\.\d+)?) ?(k?)",
    re.IGNORECASE | re.MULTILINE,
)
RATE_IN_NAME = re.compile(r"(?<![\d.])(\d+(?:\.\d+)?) ?(k?)hz(?![a-z])", re.IGNORECASE)
TIME_OF_DAY = re.compile(r"(\d\d?):(\d\d):(\d\d(?:\.\d+)?)")


def is_steady(steps: Floats, least: int = 9) -> bool:
    """Whether these are a clock's steps. A sorted sensor's are often tiny, or 0."""
    if len(steps) < least or (steps > 0).mean() < 0.8:
        return False
    usual = np.median(steps)
    if (abs(steps - usual) <= usual / 4).mean() >= 0.8:
        return True
    return len(steps) >= 15 and not (steps % 1).any() and (steps >= usual / 2).mean() >= 0.95


def climbs(steps: Floats) -> bool:
    """Whether it only goes up, apart from restarts, which drop much further than a step."""
    rises, falls = steps[steps > 0], steps[steps < 0]
    if len(rises) <= 2 * len(falls):
        return False
    return not len(falls) or bool(-np.median(falls) > 2.5 * np.median(rises))


def unix_unit(value: float) -> float | None:
    """Return the ticks in a second, if the value could be a time between 2001 and 2065."""
    return next((unit for unit in (1, 1e3, 1e6, 1e9) if 1e9 * unit < value < 3e9 * unit), None)


def time_unit(name: str) -> float | None:
    return next((_PER_SECOND[word] for word in words(name).split() if word in _PER_SECOND), None)


def clock_rate(times: Floats, unit: float | None) -> float | None:
    """Return the samples a second, not counting pauses and restarts."""
    steps = np.diff(times)
    rises = np.sort(steps[steps > 0])
    if len(rises) < (3 if len(rises) == len(steps) else 20):
        return None
    usual = rises[len(rises) // 2]
    # With no unit, fractions are of seconds and whole numbers are from millis().
    unit = unit or unix_unit(times[0]) or (1 if usual < 1 else 1e3 if 1 < usual <= 500 else None)
    steps = steps[(steps >= 0) & (steps <= 3 * usual)]
    return float(f"{unit * len(steps) / steps.sum():.3g}") if unit else None


def stated_rate(text: str) -> float | None:
    """Find a line such as `# Sample rate: 100 Hz` at the start of a file."""
    start = text[:2000].lower()
    found = any(word in start for word in ("rate", "sampl", "odr", "fs"))
    return _hertz(_STATED.search(start)) if found else None


def named_rate(path: str) -> float | None:
    """Find `100Hz` in the name of a file or its folder."""
    folder, name = os.path.split(path)
    return _hertz(RATE_IN_NAME.search(name) or RATE_IN_NAME.search(os.path.basename(folder)))


def _hertz(match: re.Match[str] | None) -> float | None:
    return float(match[1]) * (1000 if match[2] else 1) or None if match else None
