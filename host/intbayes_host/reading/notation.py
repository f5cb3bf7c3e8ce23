"""How a file writes its numbers and its missing readings."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..errors import InputError
from .notes import quote

MISSING = frozenset(["", "?", "na", "n/a", "#n/a", "<na>", "nan", "-nan", "null", "none", "-"])
CLOCK = re.compile(r"\d:\d\d|\d{1,4}([-/.])(\d\d?|[A-Za-z]{3})\1\d{2,4}|\d{8}T\d{4}")

_PLAIN = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,'’ ])\d{3}(?:\1\d{3})*(?:(?!\1)([.,])\d+)?")
_OTHER_MARK = {".": ",", ",": "."}
_WITH_UNIT = re.compile(r"([-+]?[\d.,]*\d) ?((?:[%°]|[^\W\d_])[^\s\d,;]{0,7}(?:(?<=[sm^])[23])?)")
KNOWN_UNIT = r"[°%]\w?|[mµμukc]?[smgVAWT]|[hk]?Pa|deg\w?|pp[mb]|lu?x|k?Hz|dBm?|rpm|\w+/[\w^]+"
# As a label, such a number says more than its float: 007, 1.10 or a long serial number.
SPELLED = re.compile(r"[-+]?(0\d[\d.,]*|\d*[.,]\d*[1-9]0+|\d{16,}([.,]0*)?)")


@dataclass(frozen=True)
class Hints:
    """What the caller knows before any file is read."""

    decimal: str | None = None
    label: str | None = None  # its column, as the user gave it
    blank_rows: bool = False  # whether a line of bare separators is a row


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING


def is_number(cell: str) -> bool:
    """Whether the cell is a number under either decimal mark."""
    cell = _tidy(cell)
    return bool(_PLAIN.fullmatch(cell) or _GROUPED.fullmatch(cell))


def without_unit(cell: str) -> tuple[str, str]:
    """Part 21.5°C into the number and its unit. Any other cell has no unit."""
    match = _WITH_UNIT.fullmatch(_tidy(cell))
    return (match[1], match[2]) if match and is_number(match[1]) else (cell, "")


def is_reading(cell: str) -> bool:
    return is_number(cell) or bool(without_unit(cell)[1])


def is_word(cell: str) -> bool:
    return not is_number(cell) and not is_missing(cell)


def _tidy(cell: str) -> str:
    if cell.isascii():
        return cell.strip()
    return unicodedata.normalize("NFKC", cell).strip().replace("\N{MINUS SIGN}", "-")


@dataclass(frozen=True)
class Notation:
    decimal: str
    groups_thousands: bool  # so 1,234 is a number although the decimal mark is "."

    def number(self, cell: str) -> float | None:
        if self.decimal == "." and cell.replace(".", "", 1).removeprefix("-").isdecimal():
            return float(cell)  # the usual case, at a fraction of the cost of the patterns
        cell = _tidy(cell)
        plain, grouped = _PLAIN.fullmatch(cell), _GROUPED.fullmatch(cell)
        if plain and (not grouped or self.decimal in cell):
            return float(cell.replace(",", "."))
        if grouped and (not plain or self.groups_thousands):
            return float(cell.replace(grouped[1], "").replace(",", "."))
        return None


def find_notation(
    columns: Iterable[Sequence[str]], delimiter: str, decimal: str | None, name: str
) -> Notation:
    """Work out the decimal mark from cells such as 0,5 that can be read in only one way."""
    if decimal:
        return Notation(decimal, groups_thousands=True)
    sure: Counter[str] = Counter()
    unsure: list[str] = []
    beside_hundreds = False  # 987 and 1.024 in one column suggest thousands
    for column in columns:
        marks = [_decimal_mark(_tidy(cell)) for cell in column]
        sure.update(marks)
        unsure += [cell for cell, mark in zip(column, marks, strict=True) if mark == "?"]
        beside_hundreds |= "?" in marks and any(len(c) == 3 and c.isdecimal() for c in column)
    with_comma = any("," in cell for cell in unsure)
    if sure["."] != sure[","]:
        decimal = "." if sure["."] > sure[","] else ","
    elif beside_hundreds and delimiter != "," or with_comma and delimiter != ";":
        raise InputError(
            f"{name}: the mark in {quote(unsure[0])} could be for decimals or for thousands. "
            "Give the decimal mark with --decimal ',' or --decimal '.'"
        )
    else:
        decimal = "," if with_comma else "."
    other = _OTHER_MARK[decimal]
    return Notation(decimal, sum(other in cell for cell in unsure) > 1 + 10 * sure[other])


def _decimal_mark(cell: str) -> str:
    """Return the decimal mark that a cell implies: "?" if it could be either, "" if none."""
    plain, grouped = _PLAIN.fullmatch(cell), _GROUPED.fullmatch(cell)
    if grouped:
        return "?" if plain else grouped[2] or _OTHER_MARK.get(grouped[1], "")
    return next((mark for mark in ".," if plain and mark in cell), "")
