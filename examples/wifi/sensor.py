"""For `intbayes record`: a column for each access point that this room hears."""

from scanner import scan

AXES = sorted(set(scan()) | set(scan()))  # one scan misses some


def read() -> "list[int | None]":
    heard = scan()
    return [heard.get(name) for name in AXES]
