"""How a file writes its numbers and its missing readings."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from ..errors import InputError
from .notes import quote

MISSING = frozenset(["", "?", "na", "n/a", "#n/a", "<na>", "nan", "-nan", "null", "none", "-"])
CLOCK = re.compile(r"\d:\d\d|\d{1,4}([-/.])(\d\d?|[A-Za-z]{3})\1\d{2,4}|\d{8}T\d{4}")

_PLAIN = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,'’ \xa0\u202f])\d{3}(?:\1\d{3})*(?:(?!\1)([.,])\d+)?")
_OTHER_MARK = {".": ",", ",": "."}


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING


def is_number(cell: str) -> bool:
    """Whether the cell is a number under either decimal mark."""
    cell = _tidy(cell)
    return bool(_PLAIN.fullmatch(cell) or _GROUPED.fullmatch(cell))


def is_word(cell: str) -> bool:
    return not is_number(cell) and not is_missing(cell)


def _tidy(cell: str) -> str:
    return cell.strip().replace("\N{MINUS SIGN}", "-")


@dataclass(frozen=True)
class Notation:
    decimal: str
    groups_thousands: bool  # so 1,234 is a number although the decimal mark is "."

    def number(self, cell: str) -> float | None:
        cell = _tidy(cell)
        plain, grouped = _PLAIN.fullmatch(cell), _GROUPED.fullmatch(cell)
        if plain and (not grouped or self.decimal in cell):
            return float(cell.replace(",", "."))
        if grouped and (not plain or self.groups_thousands):
            return float(cell.replace(grouped[1], "").replace(",", "."))
        return None


def find_notation(cells: Iterable[str], delimiter: str, decimal: str | None, name: str) -> Notation:
    """Work out the decimal mark from cells such as 0,5 that can be read in only one way."""
    sure: Counter[str] = Counter()
    unsure: dict[str, list[str]] = {".": [], ",": []}
    for cell in map(_tidy, cells):
        plain, grouped = _PLAIN.fullmatch(cell), _GROUPED.fullmatch(cell)
        if plain and grouped:
            unsure[grouped[1]].append(cell)
        elif grouped:
            sure[grouped[2] or _OTHER_MARK.get(grouped[1], "")] += 1
        elif plain:
            sure["," if "," in cell else "." if "." in cell else ""] += 1
    if decimal:
        return Notation(decimal, groups_thousands=True)
    if sure["."] != sure[","]:
        decimal = "." if sure["."] > sure[","] else ","
    elif unsure[","] and delimiter != ";":
        raise InputError(
            f"{name}: the comma in {quote(unsure[','][0])} could mark decimals or thousands. "
            "Give the decimal mark with --decimal , or --decimal ."
        )
    else:
        decimal = "," if unsure[","] else "."
    other = _OTHER_MARK[decimal]
    return Notation(decimal, len(unsure[other]) > 1 + 10 * sure[other])
