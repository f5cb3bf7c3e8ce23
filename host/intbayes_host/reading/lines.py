"""Cutting text into blocks of lines, without what terminals and loggers add to them."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, pairwise, repeat
from typing import IO

from ..errors import InputError
from ..limits import MAX_LINE_CHARACTERS

BLOCK_CHARACTERS = 2**17
_SMALL_BLOCKS = 64  # after which a file is large enough to repay reading it in bulk
BULK_CHARACTERS = 2**21
# Byte-order marks, DOS's end-of-file mark, and the zeros that a power cut leaves on a card.
_INVISIBLE = "\ufeff\x1a\0"
_COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_MONITOR_TIME = re.compile(r"^\d\d:\d\d:\d\d[.:]\d+ -> ?", re.MULTILINE)  # Arduino's monitor
_PRINTED_BYTES = re.compile(r"^b'(.*?)(?:\\r)?(?:\\n)?'$", re.MULTILINE)  # from pyserial
_BINARY = re.compile(r"[\x01-\x08\x0e-\x19\x1c-\x1f\ufffd]")
_MOST_NOISE = 1024  # such characters in a text: a board prints some as it boots
_WRAPPED_LINES = 20  # in one quoted cell


def read_blocks(file: IO[str], name: str) -> Iterator[str]:
    """Yield whole lines, a block at a time. Only the file's last line may lack its end."""
    sizes = chain(repeat(BLOCK_CHARACTERS, _SMALL_BLOCKS), repeat(BULK_CHARACTERS))
    while text := file.read(next(sizes)):
        sample = text[:BLOCK_CHARACTERS:7]
        if 7 * len(_BINARY.findall(sample)) > max(len(sample) * 7 / 10, _MOST_NOISE):
            raise InputError(f"{name}: binary data, not text. Save the readings as CSV.")
        rest = file.readline(MAX_LINE_CHARACTERS)
        if len(rest) == MAX_LINE_CHARACTERS:
            raise InputError(
                f"{name}: a line is over the limit of {MAX_LINE_CHARACTERS:,} characters. "
                "Save the data as CSV, with one row for each reading."
            )
        text += rest
        if '"' in text:
            for _ in range(_WRAPPED_LINES if text.count('"') % 2 else 0):
                text += (rest := file.readline(MAX_LINE_CHARACTERS))
                if rest.count('"') % 2:
                    break
            text = _unwrapped(text)
        yield _clean(text)


def lines_of(block: str) -> list[str]:
    return block.removesuffix("\n").split("\n")


def _clean(text: str) -> str:
    """Keep the number of lines. Each `in` spares an ordinary file a slow search."""
    for character in _INVISIBLE:
        if character in text:
            text = text.replace(character, "")
    if "\x1b" in text:
        text = _COLOUR.sub("", text)
    if ">" in text:
        text = _MONITOR_TIME.sub("", text)
    if "'" in text:
        text = _PRINTED_BYTES.sub(r"\1", text)
    if ";" in text and text.count(";\n") > 0.9 * max(1, text.count(";") - 1):  # it only ends lines
        text = text.replace(";\n", "\n").removesuffix(";")
    return text


def _unwrapped(text: str) -> str:
    """Move each line break inside a quoted cell to the end of its row. A stray quote stays."""
    lines = text.split("\n")
    odd = [at for at, line in enumerate(lines) if line.count('"') % 2]
    done = -1
    for first, last in pairwise(odd):
        if first > done and last - first <= _WRAPPED_LINES and _is_row(lines[first : last + 1]):
            lines[first : last + 1] = [" ".join(lines[first : last + 1])] + [""] * (last - first)
            done = last
    return "\n".join(lines)


def _is_row(lines: list[str]) -> bool:
    for delimiter in ",;\t":
        with suppress(csv.Error):
            if len(list(csv.reader(lines, delimiter=delimiter, strict=True))) == 1:
                return True
    return False
