"""Splitting a line into cells, and telling a row from a remark."""

import csv
import re

from .notation import is_missing

SPACES = " "
COMMENT = re.compile(r"\s*(#(?!N/A|DIV/0|VALUE|NUM|REF)|//|%)+\s*")
_STARTS_AS_NUMBER = re.compile(r"\W?\.?\d")
BOOT_TEXT = re.compile(
    r"rst:0x|rst cause|^ets |^load[: ]0x|^mode:.IO|^configsip|^clk_drv|^entry 0x|^tail \d|^chksum"
    r"|^MicroPython|^Type \"help|^MPY:|^>>>|^[IWE] \(\d+\)|^sep=|^@\w|\.\.\.$"
)


def split(line: str, delimiter: str) -> list[str]:
    """Split one line by itself, so that a stray quote cannot swallow the lines after it."""
    if delimiter == SPACES:
        line = line.replace("\t", " ").strip()
    if '"' not in line and delimiter != SPACES:
        return [cell.strip() for cell in line.split(delimiter)] if line else []
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:  # a cell of over 128 kB
        return [line]
    return [cell.strip() for cell in cells]


def trimmed(cells: list[str]) -> list[str]:
    """Drop the empty cells that trailing separators leave."""
    end = len(cells)
    while end and not cells[end - 1]:
        end -= 1
    return cells[:end]


def is_remark(line: str) -> bool:
    """Whether the line is plainly a comment or a board's boot text."""
    return bool(BOOT_TEXT.search(line[:200]) or re.match(r"\s*(#+\s|//|%)", line))


def holds_readings(cells: list[str]) -> bool:
    """Whether the cells of the numeric columns are readings, even if mistyped or missing."""
    return any(map(_STARTS_AS_NUMBER.match, cells)) or all(map(is_missing, cells))
