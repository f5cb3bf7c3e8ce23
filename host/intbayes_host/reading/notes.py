"""Remarks for the user, capped so that a bad file cannot flood the terminal."""

from collections import Counter
from collections.abc import Iterable

PER_KIND = 10


class Notes:
    def __init__(self) -> None:
        self._shown: list[str] = []
        self.counts: Counter[str] = Counter()
        self.lone_words: set[str] = set()  # skipped lines that could be labels
        self.first: dict[str, str] = {}

    def add(self, kind: str, text: str, occurrences: int = 1) -> None:
        """Record a remark. `kind` is a plural noun, used to sum up those past the cap."""
        self.first.setdefault(kind, text)
        if self.counts[kind] < PER_KIND:
            self._shown.append(text)
        self.counts[kind] += occurrences

    def lines(self) -> list[str]:
        totals = [f"{n:,} {kind} in all" for kind, n in self.counts.items() if n > PER_KIND]
        return self._shown + totals


def quote(text: object) -> str:
    """Quote a piece of a user's file: short, and with control characters escaped."""
    text = str(text).strip()
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listing(names: Iterable[object]) -> str:
    items = list(names)
    more = f" and {len(items) - 12:,} more" if len(items) > 12 else ""
    return ", ".join(map(quote, items[:12])) + more
