"""Reading clean lines with a library: NumPy, or for a large file pyarrow, which uses every core.

pyarrow is too large to require, so it comes with the extra `all`. Wherever these decline,
rows.py reads the same cells line by line.
"""

from collections.abc import Callable, Sequence
from importlib.util import find_spec
from itertools import groupby

import numpy as np

from ..arrays import Floats
from .cells import FILLERS, ColumnReader
from .layout import Layout
from .splitting import SPACES

_Converters = dict[int | str, Callable[[str], float]]
_SWAP_MARKS = str.maketrans(",.", ".,")


def read_bulk(text: str, layout: Layout, readers: Sequence[ColumnReader]) -> Floats | None:
    """Return a row for each line, or None unless each is whole and its readings are plain."""
    decimal = layout.notation.decimal
    if layout.delimiter in (SPACES, decimal) or not find_spec("pyarrow"):
        return None
    import pyarrow as pa
    from pyarrow import csv

    words = pa.dictionary(pa.int32(), pa.string())
    types = {str(at): pa.float64() if plain else words for at, plain in enumerate(layout.plain)}
    try:
        table = csv.read_csv(
            pa.py_buffer(text.encode()),
            csv.ReadOptions(column_names=list(types), block_size=1 + len(text) // 4),
            csv.ParseOptions(delimiter=layout.delimiter, ignore_empty_lines=False),
            csv.ConvertOptions(
                column_types=types, null_values=list(FILLERS), decimal_point=decimal
            ),
            pa.system_memory_pool(),
        )
    except pa.ArrowInvalid:
        return None
    # A tensor, because pyarrow's other ways to NumPy import pandas if that is installed.
    batches = table.select(np.flatnonzero(layout.plain).tolist()).to_batches()
    numbers = np.concatenate([batch.to_tensor(null_to_nan=True) for batch in batches])
    # With no quotes a row cannot span lines, and counting them is slow.
    spans = '"' in text and len(table) != text.count("\n")
    if spans or np.isnan(numbers[np.isnan(numbers[:, 0])]).all(axis=1).any():
        return None
    cells = np.empty((len(table), len(readers)))
    at = taken = 0
    for plain, run in groupby(layout.plain):  # slices copy much faster than a mask
        width = len(list(run))
        if plain:
            cells[:, at : at + width] = numbers[:, taken : taken + width]
        at, taken = at + width, taken + width * plain
    for at in np.flatnonzero(np.logical_not(layout.plain)).tolist():
        parts = []
        for part in table[at].chunks:
            distinct = [readers[at][text] for text in part.dictionary.to_pylist()]
            parts.append(np.take(distinct, np.from_dlpack(part.indices).astype(np.intp)))
        cells[:, at] = np.concatenate(parts)
    return cells


def read_lines(lines: list[str], layout: Layout, readers: Sequence[ColumnReader]) -> Floats | None:
    """The same with NumPy, which starts at once, and takes more kinds of line."""
    converters: _Converters = {
        at: reader.__getitem__ for at, reader in enumerate(readers) if not layout.plain[at]
    }
    if layout.notation.decimal == ",":  # NumPy knows only the point
        if layout.delimiter == ",":
            return None
        lines = "\n".join(lines).translate(_SWAP_MARKS).split("\n")
        converters = {at: _swapping_back(read) for at, read in converters.items()}
    block, width = _load(lines, layout.delimiter, converters), len(readers)
    if block is None and layout.delimiter != SPACES:
        block = _load(_fill_gaps(lines, layout.delimiter), layout.delimiter, converters)
    if block is None or len(block) != len(lines) or block.shape[1] < width:
        return None
    return block[:, :width] if np.isnan(block[:, width:]).all() else None


def _load(lines: list[str], delimiter: str, converters: _Converters) -> Floats | None:
    try:
        return np.loadtxt(
            lines,
            delimiter=None if delimiter == SPACES else delimiter,
            converters=converters,
            comments=None,
            quotechar='"',
            ndmin=2,
            encoding=None,
        )
    except ValueError:
        return None


def _fill_gaps(lines: list[str], delimiter: str) -> list[str]:
    """Write the missing readings as NumPy accepts them."""
    end = f"{delimiter}\n{delimiter}"
    text = delimiter + end.join(lines) + delimiter
    for mark, filler in FILLERS.items():
        gap, filled = delimiter + mark + delimiter, delimiter + filler + delimiter
        if mark[:1] in text and gap in text:  # twice, as neighbouring gaps share a delimiter
            text = text.replace(gap, filled).replace(gap, filled)
    return text[1:-1].split(end)


def _swapping_back(read: Callable[[str], float]) -> Callable[[str], float]:
    return lambda text: read(text.translate(_SWAP_MARKS))
