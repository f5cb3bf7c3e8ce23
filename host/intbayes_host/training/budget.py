"""How large a form will be, and the smaller versions of it that fit a budget."""

from bisect import bisect_right
from dataclasses import replace

import numpy as np

from intbayes.kernels import layout

from ..arrays import Floats
from ..dataset import Dataset
from ..kinds.kind import Form
from ..limits import MAX_TERMS
from ..modelfile.table_section import WORD

_MOST_PARTS = 512  # over all classes
_MOST_INVERSION = 2**27  # parts times features cubed, which each step of EM costs
_ROWS_TO_A_PART = 5  # a part of under twice as many is not cut


class Sizer:
    """Works from a table's shape alone, before anything is fitted."""

    def __init__(self, data: Dataset, priors: Floats) -> None:
        self._width = len(data.features)
        self._most_parts = np.maximum(data.class_counts()[priors > 0] // _ROWS_TO_A_PART, 1)

    def rows(self, form: Form) -> int:
        return int(np.minimum(self._most_parts, form.parts).sum())

    def bytes(self, form: Form) -> int:
        width, rows = form.columns or self._width, self.rows(form)
        shape = form.kind.shape(width, rows, form.rank)
        words = layout.FIRST_LANE + width + layout.ROW_TERMS * rows + layout.TERM_SIZE * shape.terms
        if shape.outputs:  # with the row that `classify` watches
            words += layout.PROJECTION_OUTPUTS + layout.OUTPUT_WEIGHTS * shape.outputs
            words += shape.products + layout.ROW_TERMS + layout.TERM_SIZE * width
        return WORD.itemsize * words

    def too_large(self, form: Form) -> bool:
        width = form.columns or self._width
        shape = form.kind.shape(width, self.rows(form), form.rank)
        return (
            width + shape.outputs > layout.MAX_LANES or max(shape.products, shape.terms) > MAX_TERMS
        )

    def too_slow(self, form: Form) -> bool:
        rows, width = len(self._most_parts) * form.parts, form.columns or self._width
        inversion = rows * width**3 if form.kind.has_covariances(form) else 0
        return form.parts > 1 and (rows > _MOST_PARTS or inversion > _MOST_INVERSION)

    def least(self, form: Form) -> int:
        return self.bytes(replace(form, columns=1))

    def within(self, form: Form, budget: int) -> list[Form]:
        """Return the versions of a form, with fewer columns or directions, to compare."""

        def excess(version: Form) -> bool:
            return self.bytes(version) > budget or self.too_large(version)

        found = []
        for rank in form.kind.ranks(self._width, self.rows(form)):
            ranked, counts = replace(form, rank=rank), range(1, self._width + 1)
            most = bisect_right(counts, False, key=lambda n: excess(replace(ranked, columns=n)))
            if most == self._width:
                found.append(ranked)
            elif most > rank:
                # Columns that only add noise do harm, so fewer may be better.
                fewer = [most // 3] if form.parts == 1 and not rank and most >= 6 else []
                found += [
                    replace(ranked, columns=count, together=together)
                    for count in (most, *fewer)
                    for together in (True, False)
                ]
        return found

    def shrunk(self, form: Form, share: float) -> Form | None:
        """Return a form with about that share of the columns, and at least one fewer."""
        count = form.columns or self._width
        fewer = min(max(int(count * share), 1), count - 1)
        return replace(form, columns=fewer) if fewer else None
