"""Spotting columns that say when or where a row was logged, which would leak the label."""

import re

import numpy as np

from .clocks import climbs, is_steady, time_unit, unix_unit
from .column import Column
from .names import is_label_name, words

_UNITS = r"( (in )?(s|sec|secs|seconds|ms|msec|millis|us|μs|ns|min|h|utc|local|unix))*"
_TIMESTAMP = re.compile(
    r"(\w+ )?(time ?stamp|date ?time)( \w+)?"
    rf"|(date|epoch|unix ?time|millis|uptime|ticks (ms|us)){_UNITS}"
)
_TIME = re.compile(rf"(time|zeit|tiempo|temps|tempo|waktu|ts|elapsed( time)?){_UNITS}")
_MAYBE_CLOCK = re.compile(r"t|.*time.*|index|idx|sample|frame|count(er)?|seq")
_SINCE = re.compile(r"\b(since|elapsed|boot|unix|epoch|clock|ticks?|runtime)\b")
_INTERVAL = re.compile(rf"(dt|(time )?(delta|interval)( t| time)?){_UNITS}")
_IDENTIFIER = re.compile(
    r"(.* )?(id|uuid)|#|(row|sample|line|record|serial|seq|s|sl) (no|nr|num|number|index|#)"
    r"|(subject|participant|user|person|volunteer|player|session|take|trial)"
    r" ?(name|no|nr|num|number|id)?"
)
_MAYBE_COUNTER = re.compile(
    r"index|idx|i|n|no|nr|num|number|row|rownames|line|sample|seq|sequence|count|counter|frame"
    r"|step|packet|reading|record|entry|obs|level 0"
)
_UNNAMED = re.compile(r"|unnamed \d+( \d+)?")
TIME, ROW_NUMBER, IDENTIFIER = "a timestamp", "a row number", "an identifier"
INTERVAL = "the time between rows"


def leak_reason(column: Column, has_header: bool) -> str | None:
    """Say what the column is, if it is not a reading. Its name only lowers the proof needed."""
    name = words(column.name)
    if is_label_name(column.name) or column.members:
        return None
    if column.is_clock or _TIMESTAMP.fullmatch(name):
        return TIME
    if is_identifier(column):
        return IDENTIFIER
    if column.is_text or column.number_count < 3:
        return None
    values, steps = column.trend()
    whole, first = not (values % 1).any(), column.index == 0
    unnamed = bool(_UNNAMED.fullmatch(name))
    if unnamed and first and has_header and whole:
        return "an unnamed index"
    counts = whole and len(steps) > 1 and (steps == 1).mean() >= 0.75
    if _MAYBE_COUNTER.fullmatch(name) or unnamed and (first or has_header):
        if counts or whole and _is_numbering(column):
            return ROW_NUMBER
    # Classes that take turns count too, but only through a few numbers.
    few = len(np.unique(values)) < min(30, 0.9 * len(steps) / max(1, len(values) - len(steps)))
    expected = time_unit(name) or unnamed and first or _MAYBE_CLOCK.fullmatch(name)
    seldom_restarts = expected or (steps < 0).mean() < 0.05
    if is_steady(steps, least=5 if expected else 9) and seldom_restarts and not (counts and few):
        return ROW_NUMBER if counts and not time_unit(name) else TIME
    if _TIME.fullmatch(name):
        ordered = np.sort(values)
        return TIME if climbs(steps) or is_steady(np.diff(ordered)) or ordered[0] > 1e9 else None
    if (time_unit(name) or _SINCE.search(name) or unix_unit(values.min())) and climbs(steps):
        return TIME
    spaced = _INTERVAL.fullmatch(name) and name != "delta" and is_steady(values, least=3)
    return INTERVAL if spaced else None


def is_identifier(column: Column) -> bool:
    return bool(_IDENTIFIER.fullmatch(words(column.name))) and not (column.numbers() % 1).any()


def _is_numbering(column: Column) -> bool:
    """Whether these are the numbers 0 or 1 to N in any order, as after a shuffle."""
    ordered = np.sort(column.numbers())
    return len(ordered) >= 10 and ordered[0] in (0, 1) and bool((np.diff(ordered) == 1).all())
