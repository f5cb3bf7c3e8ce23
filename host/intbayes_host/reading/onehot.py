"""A label that is spread over columns of 0 and 1."""

import os
import re
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from .cells import EMPTY, word_cell
from .column import Column
from .names import is_label_name
from .sheet import Sheet


def find_one_hot(sheet: Sheet, columns: list[Column]) -> Column | None:
    """Return as one column some neighbours, if nearly every row has a single 1 among them."""
    for binary, run in groupby(columns[::-1], _is_binary):
        neighbours = list(run) if binary else []
        for ordered in neighbours, neighbours[::-1]:  # a switch may stand on either side
            members: list[Column] = []
            ones = np.zeros(len(sheet.cells) if ordered else 1)
            for column in ordered:
                if (more := ones + (column.cells == 1)).max() > 1:
                    break
                members, ones = [*members, column], more
            if sum(bool((c.cells == 1).any()) for c in members) > 1 and ones.mean() > 0.9:
                return one_hot(sorted(members, key=lambda column: column.index))
    return None


def _is_binary(column: Column) -> bool:
    start = column.cells[:100]
    if column.is_text or not np.isin(start[np.isfinite(start)], (0, 1)).all():
        return False
    return bool(np.isin(column.numbers(), (0, 1)).all())


def one_hot(members: Sequence[Column]) -> Column:
    """Return a column of the members' names, or of 0, 1, 2... if they have none."""
    first, names = members[0], [column.name for column in members]
    shared = re.match(r".*[ _.=-]", os.path.commonprefix(names))
    if shared and (is_label_name(shared[0]) or not re.search(r"\d$", "".join(names))):
        names = [name.removeprefix(shared[0]) for name in names]
    cells = np.full(len(first.cells), word_cell(EMPTY))
    for at, (column, name) in enumerate(zip(members, names, strict=True)):
        cells[column.cells == 1] = first.vocabulary.cell(name or str(at))
    return Column(first.index, "", cells, cells, first.vocabulary, first.starts, tuple(members))
