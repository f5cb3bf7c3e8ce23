"""Cutting text into blocks of lines, without what terminals and loggers add to them."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, repeat
from typing import IO

from ..errors import InputError
from ..limits import MAX_LINE_CHARACTERS

_BLOCK_CHARACTERS = 2**17
_SMALL_BLOCKS = 64  # after which a file is large enough to repay reading it in bulk
BULK_CHARACTERS = 2**21
# Byte-order marks, DOS's end-of-file mark, and the zeros that a power cut leaves on a card.
_INVISIBLE = "\ufeff\x1a\0"
_COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_MONITOR_TIME = re.compile(r"^\d\d:\d\d:\d\d[.:]\d+ -> ?", re.MULTILINE)  # Arduino's monitor
_PRINTED_TUPLE = re.compile(r"^[(\[]([^()[\]\n]*)[)\]]$", re.MULTILINE)
_WRAPPED_CELL = re.compile(r'"(?<![^,;\t\n]")([^"\n]{1,200})\n([^"]{1,200}"(?![^,;\t\n]).*)')


def read_blocks(file: IO[str], name: str, advance: Callable[[int], object]) -> Iterator[str]:
    """Yield whole lines, a block at a time. Only the file's last line may lack its end."""
    sizes = chain(repeat(_BLOCK_CHARACTERS, _SMALL_BLOCKS), repeat(BULK_CHARACTERS))
    while text := file.read(next(sizes)):
        rest = file.readline(MAX_LINE_CHARACTERS)
        if len(rest) == MAX_LINE_CHARACTERS:
            raise InputError(
                f"{name}: a line is over the limit of {MAX_LINE_CHARACTERS:,} characters. "
                "Save the data as CSV, with one row for each reading."
            )
        advance(len(text) + len(rest))
        yield _clean(text + rest)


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
    if "(" in text or "[" in text:
        text = _PRINTED_TUPLE.sub(r"\1", text)
    wrapped = '"' in text
    while wrapped:  # move each line break inside a quoted cell to the end of its row
        text, count = _WRAPPED_CELL.subn(r'"\1 \2\n', text)
        wrapped = count > 0
    return text
