"""Reading the clean stretches of a large file with pyarrow, which uses every core.

pyarrow is too large to require, so it comes with the extra `all`. Without it, and wherever this
declines, rows.py reads the same cells.
"""

from collections.abc import Sequence
from importlib.util import find_spec

import numpy as np

from ..arrays import Floats
from .cells import ColumnReader
from .layout import SPACES, Layout


def read_bulk(text: str, layout: Layout, readers: Sequence[ColumnReader]) -> Floats | None:
    """Return a row for each line, or None unless each is whole and its readings are plain."""
    decimal = layout.notation.decimal
    if layout.delimiter in (SPACES, decimal) or not find_spec("pyarrow"):
        return None
    import pyarrow as pa
    from pyarrow import csv

    types = {
        str(at): pa.float64() if number else pa.string() for at, number in enumerate(layout.numeric)
    }
    try:
        table = csv.read_csv(
            pa.py_buffer(text.encode()),
            csv.ReadOptions(column_names=list(types), block_size=1 + len(text) // 4),
            csv.ParseOptions(delimiter=layout.delimiter, ignore_empty_lines=False),
            csv.ConvertOptions(column_types=types, null_values=[""], decimal_point=decimal),
            pa.system_memory_pool(),
        )
    except pa.ArrowInvalid:
        return None
    # A tensor, because pyarrow's other ways to NumPy import pandas if that is installed.
    batches = table.select(np.flatnonzero(layout.numeric).tolist()).to_batches()
    numbers = np.concatenate([batch.to_tensor(null_to_nan=True) for batch in batches])
    if len(table) != text.count("\n") or np.isnan(numbers).all(axis=1).any():
        return None
    if all(layout.numeric):
        return numbers
    cells = np.empty((len(table), len(readers)))
    cells[:, layout.numeric] = numbers
    for at, reader in enumerate(readers):
        if not layout.numeric[at]:
            cells[:, at] = list(map(reader.__getitem__, table[at].to_pylist()))
    return cells
