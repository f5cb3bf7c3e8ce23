"""Labelled rows that are fit to train on, and seeded ways to divide them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from .arrays import Floats, Ints, Label, chunks
from .errors import InputError
from .limits import MAX_CLASSES, MAX_FEATURES, MAX_READING, MAX_TERMS
from .modelfile.data_sections import Columns


@dataclass(frozen=True)
class Dataset:
    """A selection of rows. Subsets share `X`, so that a large table is never copied."""

    X: Floats  # NaN is a missing reading
    y: Ints  # an index into `labels`
    labels: list[Label]
    features: list[str]
    rows: Ints  # the rows of X and y that belong to this set
    groups: Ints | None = None  # rows of one group, such as a recording, are never parted
    window: bytes | None = None  # how the rows were made from raw samples, for the model file
    units: str = "whole recordings"  # what the groups are
    independent_rows: bool = False  # the groups have proved not to differ
    columns: Columns | None = None  # of the training file, for the model file
    rate: float | None = None  # of the raw samples, in hertz
    absent: float | None = None  # what missing readings have been replaced by

    def filled(self, absent: float | None) -> "Dataset":
        """Return these rows with that value for every missing reading, if one is given."""
        if absent is None:
            return self
        X = np.where(np.isnan(self.X), absent, self.X) if self.has_gaps else self.X
        return replace(self, X=X, absent=absent)

    def only(self, columns: Ints) -> "Dataset":
        """Return a copy of these rows with only those columns."""
        return replace(
            self,
            X=self.X[np.ix_(self.rows, columns)],
            y=self.y[self.rows],
            features=[self.features[at] for at in columns],
            rows=np.arange(len(self.rows)),
            groups=None if self.groups is None else self.groups[self.rows],
        )

    def subset(self, keep: NDArray[np.bool_]) -> "Dataset":
        return replace(self, rows=self.rows[keep])

    def complete(self, columns: Ints | slice = slice(None)) -> "Dataset":
        """Return the rows that lack no reading in those columns."""
        parts = chunks(self.rows, len(self.features))
        found = (np.isnan(self.X[part])[:, columns].any(axis=1) for part in parts)
        gaps = np.concatenate([[], *found])
        return self.subset(gaps == 0)

    @cached_property
    def has_gaps(self) -> bool:
        return len(self.complete().rows) < len(self.rows)

    def sample(self, most: int, seed: int) -> "Dataset":
        """Return about that many rows at most, thinning the largest classes first."""
        if len(self.rows) <= most:
            return self
        place, _ = replace(self, groups=None)._shuffled(seed)
        return self.subset(place <= np.partition(place, most - 1)[most - 1])

    def independent_count(self) -> int:
        """Count the independent units. Unequal ones count for less, by Kish's formula."""
        if self.groups is None or self.independent_rows:
            return len(self.rows)
        sizes = np.bincount(self._units()[1]).astype(float)
        return round(sizes.sum() ** 2 / (sizes @ sizes))

    def class_counts(self) -> Ints:
        return np.bincount(self.y[self.rows], minlength=len(self.labels))

    def class_rows(self) -> list[Ints]:
        order = _by_class(self.y[self.rows])
        return np.split(self.rows[order], np.cumsum(self.class_counts())[:-1])

    def split(self, test_share: float, seed: int) -> tuple["Dataset", "Dataset"]:
        """Return a stratified (training, test) pair. Every class keeps some training rows."""
        place, size = self._shuffled(seed)
        held_out = place < np.minimum(np.rint(size * test_share), size - 1)
        return self.subset(~held_out), self.subset(held_out)

    def folds(self, count: int, seed: int) -> list[tuple["Dataset", "Dataset"]]:
        """Return stratified (training, test) pairs. A class's only row is never held out."""
        place, size = self._shuffled(seed)
        if self.groups is not None and (size == 1).any():  # a class's only group is cut instead
            classes = self.y[self.rows]
            for label in np.unique(classes[size == 1]):
                mine = np.flatnonzero(classes == label)
                place[mine], size[mine] = np.arange(len(mine)) * count // len(mine), len(mine)
        masks = [(place % count == fold) & (size > 1) for fold in range(count)]
        return [(self.subset(~mask), self.subset(mask)) for mask in masks if mask.any()]

    def _units(self) -> tuple[Ints, Ints]:
        """Return the first row of each class in each group, and each row's index into those."""
        assert self.groups is not None
        pairs = self.groups[self.rows] * len(self.labels) + self.y[self.rows]
        return np.unique(pairs, return_index=True, return_inverse=True)[1:]

    def _shuffled(self, seed: int) -> tuple[Ints, Ints]:
        """Return each row's or group's place in its shuffled class, and that class's size."""
        classes, random = self.y[self.rows], np.random.default_rng(seed)
        units: Ints = np.arange(len(classes))
        if self.groups is None:
            order = random.permutation(len(classes))
        else:  # all classes take the groups in one order, so a file of several goes out whole
            first, units = self._units()
            classes = classes[first]
            groups = np.unique(self.groups[self.rows[first]], return_inverse=True)[1]
            order = np.argsort(np.argsort(random.permutation(groups.max() + 1))[groups])
        order = order[_by_class(classes[order])]
        sizes = np.bincount(classes)
        place = np.empty(len(classes), dtype=np.intp)
        place[order] = np.arange(len(classes)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        return place[units], sizes[classes][units]


def dataset(
    X: Floats, y: Ints, labels: list[Label], features: list[str], groups: Ints | None = None
) -> Dataset:
    """Return all the rows as a Dataset, or say why no model can be made of them."""
    if len(X) != len(y) or not len(X):
        raise InputError(
            f"Training needs a label for each row: got {len(X)} rows, {len(y)} labels."
        )
    check_size(len(features), len(labels))
    rows = np.arange(len(X))
    for part in chunks(rows, len(features)):
        too_large = np.abs(X[part[0] : part[-1] + 1]) > MAX_READING
        if too_large.any():
            row, column = np.argwhere(too_large)[0] + (part[0], 0)
            raise InputError(
                f"Column {features[column]!r}, data row {row + 1}: {X[row, column]:g} is beyond "
                f"the {MAX_READING:g} that a model can hold. Correct it or leave it empty."
            )
    return Dataset(X, y, labels, features, rows, groups)


def check_size(features: int, classes: int) -> None:
    for count, limit, what in (
        (features, MAX_FEATURES, "features"),
        (classes, MAX_CLASSES, "classes"),
        (features * classes, MAX_TERMS, "features times classes"),
    ):
        if count > limit:
            raise InputError(f"{count:,} {what} is past the limit of {limit:,}.")


def _by_class(classes: Ints) -> Ints:
    return np.argsort(classes.astype(np.int16), kind="stable")  # 16 bits get a radix sort
