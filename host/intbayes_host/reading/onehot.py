"""A label that is spread over columns of 0 and 1."""

import os
import re
from collections.abc import Sequence

import numpy as np

from .cells import EMPTY, word_cell
from .column import Column
from .names import is_label_name
from .sheet import Sheet


def find_one_hot(sheet: Sheet, columns: list[Column]) -> Column | None:
    """Return as one column the last or first few, if nearly every row has one 1 among them."""
    for ordered in columns[::-1], columns:
        members: list[Column] = []
        ones = np.zeros(len(sheet.cells))
        for column in ordered[:-1]:
            hot = column.cells[:1000] == 1
            if column.is_text or not (hot | ~(abs(column.cells[:1000]) > 0)).all():
                break
            more = ones + (column.cells == 1)
            if more.max() > 1 or not np.isin(column.numbers(), (0, 1)).all():
                break
            members, ones = [*members, column], more
        if sum(bool((c.cells == 1).any()) for c in members) > 1 and ones.mean() > 0.9:
            return one_hot(sorted(members, key=lambda column: column.index))
    return None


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
