"""A row of the kernel's table, taken apart."""

from ..arrays import Ints


class Terms:
    def __init__(self, table: Ints, start: int) -> None:
        self.constant = int(table[start])
        self.label, count = divmod(int(table[start + 1]), 1 << 16)
        self.pairs = table[start + 2 : start + 2 + 2 * count].reshape(count, 2)  # a view
        words, self.means = self.pairs.T
        self.multipliers, self.lanes, self.shifts = words >> 16, words >> 5 & 2047, words & 31
