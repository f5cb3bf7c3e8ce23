"""Printing: results go to stdout, and everything else to stderr."""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(value: object) -> str:
    """Return text in which a name from a file cannot move the cursor or recolour the terminal."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], str(value))


def note(message: str, kind: str = "note") -> None:
    print(f"{kind}: {printable(message)}", file=sys.stderr)


def show(args: argparse.Namespace, facts: Mapping[str, object], lines: Iterable[str]) -> None:
    """Print a command's result: `facts` with --json, and otherwise `lines`."""
    print(json.dumps(facts, indent=2) if args.json else "\n".join(map(printable, lines)))


def columns(rows: Sequence[Sequence[object]], left: int = 1) -> list[str]:
    """Return rows as aligned lines. The first `left` columns are flush left."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [
        "  ".join(
            cell.ljust(width) if at < left else cell.rjust(width)
            for at, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in cells
    ]


def some(items: Sequence[object], most: int = 12) -> str:
    more = f", and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(str, items[:most])) + more


def command(*words: str) -> str:
    """Return an intbayes command that can be pasted into this system's shell."""
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join(["intbayes", *words])
