"""Reading the clean stretches of a large file with pyarrow, which uses every core.

pyarrow is too large to require, so it comes with the extra `all`. Without it, and wherever this
declines, rows.py reads the same cells.
"""

from collections.abc import Sequence
from importlib.util import find_spec
from itertools import groupby

import numpy as np

from ..arrays import Floats
from .cells import FILLERS, ColumnReader
from .layout import SPACES, Layout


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
    if len(table) != text.count("\n") or np.isnan(numbers).all(axis=1).any():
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
