"""Spotting columns that say when or where a row was logged, which would leak the label."""

import re

import numpy as np

from ..arrays import Floats
from .names import is_label_name, words
from .sheet import Column

_UNITS = r"( (in )?(s|sec|secs|seconds|ms|msec|millis|us|µs|μs|ns|min|h|utc|local|unix))*"
_TIMESTAMP = re.compile(
    r"(\w+ )?(time ?stamp|date ?time)( \w+)?"
    rf"|(date|epoch|unix ?time|millis|uptime|ticks (ms|us)){_UNITS}"
)
_TIME = re.compile(rf"(time|zeit|tiempo|temps|tempo|waktu|ts|elapsed( time)?){_UNITS}")
_MAYBE_TIME = re.compile(
    rf"(t|s|ms|us|sec|secs|seconds|micros|ticks?|clock){_UNITS}|.*(time|elapsed).*"
)
_IDENTIFIER = re.compile(
    r"(.* )?(id|uuid)|#|(row|sample|line|record|serial|seq|s|sl) (no|nr|num|number|index|#)"
    r"|subject|participant|session|take|trial"
)
_MAYBE_COUNTER = re.compile(
    r"index|idx|i|n|no|nr|num|number|row|rownames|line|sample|seq|sequence|count|counter|frame"
    r"|step|packet|reading|record|entry|obs|level 0"
)
_UNNAMED = re.compile(r"|unnamed \d+( \d+)?")
_TIME_REASON, _ROW_REASON = "a timestamp", "a row number"


def leak_reason(column: Column, has_header: bool) -> str | None:
    """Say what the column is, if it is not a reading. A name or a trend alone seldom settles it."""
    name = words(column.name)
    if is_label_name(column.name):
        return None
    if column.is_clock or _TIMESTAMP.fullmatch(name):
        return _TIME_REASON
    if is_identifier(column):
        return "an identifier"
    if column.is_text or column.number_count < 3:
        return None
    if _TIME.fullmatch(name) or _MAYBE_TIME.fullmatch(name):
        return _TIME_REASON if _is_time(column.numbers(), bool(_TIME.fullmatch(name))) else None
    if _UNNAMED.fullmatch(name) and (has_header or column.index == 0):
        return _unnamed_reason(column.numbers(), before_header=has_header and column.index == 0)
    if _MAYBE_COUNTER.fullmatch(name):
        return _ROW_REASON if _is_counter(column.numbers()) else None
    counts_from_start = (
        column.index == 0 and column.number_count >= 20 and column.cells[0] in (0, 1)
    )
    return _ROW_REASON if counts_from_start and _counts_rows(column.numbers()) else None


def _unnamed_reason(values: Floats, before_header: bool) -> str | None:
    if before_header and _is_whole(values):
        return "an unnamed index"
    if _counts_rows(values) or _is_numbering(values):
        return _ROW_REASON
    return _TIME_REASON if _is_time(values, plainly_named=False) else None


def _is_counter(values: Floats) -> bool:
    if not _is_whole(values):
        return False
    return _counts_rows(values) or _is_numbering(values) or _ticks_steadily(values)


def is_identifier(column: Column) -> bool:
    return bool(_IDENTIFIER.fullmatch(words(column.name))) and _is_whole(column.numbers())


def _is_whole(values: Floats) -> bool:
    return bool((values == np.round(values)).all())


def _counts_rows(values: Floats) -> bool:
    """Whether it goes up by one, apart from restarts and deleted rows."""
    return _is_whole(values) and bool((np.diff(values) == 1).mean() >= 0.75)


def _is_numbering(values: Floats) -> bool:
    """Whether these are the numbers 0 or 1 to N in any order, as after a shuffle."""
    ordered = np.sort(values)
    return len(values) >= 10 and ordered[0] in (0, 1) and bool((np.diff(ordered) == 1).all())


def _ticks_steadily(values: Floats) -> bool:
    steps = np.diff(values)
    usual = np.median(steps)
    return bool(len(values) >= 10 and usual > 0 and (abs(steps - usual) <= usual / 4).mean() >= 0.8)


def _is_unix_time(values: Floats) -> bool:
    in_range = any(1e9 * unit < values.min() and values.max() < 3e9 * unit for unit in (1, 1e3))
    return in_range and _climbs(values)


def _climbs(values: Floats) -> bool:
    """Whether it only goes up, apart from restarts, which drop much further than a step."""
    steps = np.diff(values)
    rises, falls = steps[steps > 0], steps[steps < 0]
    if len(rises) <= 2 * len(falls):
        return False
    return not len(falls) or bool(-np.median(falls) > 2.5 * np.median(rises))


def _is_time(values: Floats, plainly_named: bool) -> bool:
    """Tell a clock from a measured duration, or from a temperature called `t`."""
    if plainly_named:
        ordered = np.unique(values)
        shuffled_clock = len(ordered) == len(values) and _ticks_steadily(ordered)
        return _climbs(values) or shuffled_clock or bool(values.min() > 1e9)
    return _ticks_steadily(values) or _is_unix_time(values)
