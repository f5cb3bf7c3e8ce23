"""Learns the rows of a CSV file, a line at a time: all of them or none."""

from .._model import Model
from .._parts import LOCK
from ..kernels.layout import RETIRED, TABLE_WIDTH
from .csv_cells import (
    MAY_GROUP,
    MISSING_TEXTS,
    is_number,
    is_time,
    label_of,
    layout,
    number_of,
    point_kind,
    split,
)
from .learn import Learner
from .plans import BLANK

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import BinaryIO, TypeAlias, TypeVar

    from ..kernels.records import Label

    Progress: TypeAlias = Callable[[int], object] | None
    Original = TypeVar("Original")


def learn_csv(learner: Learner, path: str, progress: "Progress", half_life: "int | None") -> int:
    """The rows go to a twin of the learner, as do any that a handler learns meanwhile."""
    with LOCK:
        if learner.twin:
            raise ValueError("this model is in the middle of learning another file")
        try:
            twin = _attach_twin(learner)
            with open(path, "rb") as file:
                rows = learn_lines(twin, file, path, progress, half_life)
            _adopt(learner, twin)
        finally:
            learner.twin = None
    return rows


def _copy(original: "Original", copy: "Original") -> "Original":
    for name, value in list(original.__dict__.items()):
        setattr(copy, name, value)
    return copy


def _attach_twin(learner: Learner) -> Learner:
    while not learner.twin:  # until no handler has learned meanwhile
        changes, twin = learner.changes, _copy(learner, Learner())
        twin.model = model = _copy(learner.model, Model())
        model.labels, model._table, twin.ready = model.labels[:], BLANK, {}
        twin.tallies = [tally.copy() for tally in twin.tallies]
        learner.ready, learner.twin = {}, (None, twin)[learner.changes == changes]
    return twin


def _adopt(learner: Learner, twin: Learner) -> None:
    model, labels = learner.model, twin.model.labels
    while learner.twin:
        changes, old = learner.changes, learner.tallies
        new = [label for label in labels if label not in model.labels]
        tallies = [twin.tallies[labels.index(label)] for label in model.labels + new]
        # No branch from the test to the stores, so no handler can come between them.
        current = learner.changes == changes
        stores = ((learner.tallies, twin), (tallies, None))[current]
        model.labels.extend(new * current)  # the last step that allocates
        learner.tallies, learner.twin = stores
        learner.changes += 1
        model._stale, model._table[TABLE_WIDTH] = 1, RETIRED
    for tally in old:  # for a `learn` that has one in hand
        tally.cells[TABLE_WIDTH] = RETIRED


def _line(file: "BinaryIO", longest: int) -> str:
    line = file.readline(128)  # MicroPython allocates all that is asked for
    while line[-1:] != b"\n" and (more := file.readline(128)):
        line += more
        if len(line) >= longest:
            raise ValueError("it is too long")
    text = line.rstrip(b"\0").decode()  # a power cut can leave zeros
    if "\r" in text.strip():
        raise ValueError("its lines end in CR alone; save it with LF or CR LF")
    return text


def learn_lines(
    learner: Learner, file: "BinaryIO", path: str, progress: "Progress", half_life: "int | None"
) -> int:
    model, labels = learner.model, learner.model.labels
    before, size = learner.rows(), file.seek(0, 2)
    file.seek(0)
    if file.read(3) != b"\xef\xbb\xbf":  # a byte order mark
        file.seek(0)
    first: list[str] = []
    rows = number = shown = points = 0
    while file.tell() < size:
        number += 1
        try:
            text = _line(file, 1024 + 64 * model._width + len(model._features))
            if text.strip(",; \t\r\n"):
                if not first:
                    mark = max(",;\t", key=lambda mark: len(split(text, mark)))  # noqa: B023
                    first = split(text, mark)
                    if text[0] == "#" and not any(map(model.features.count, first)):
                        first = []  # a comment, and no header
                        continue
                    columns, at, header = layout(first[:], model.features, mark)
                cells = split(text, mark)
                cut = rows and text[-1] != "\n" and _is_cut(cells, len(first), at, labels)
                # A logger may write the header again at every start.
                if not (cut or header and cells == first):
                    if len(cells) != len(first):
                        raise ValueError("it has %d cells, not %d" % (len(cells), len(first)))
                    if columns[0] and not header and not is_time(cells[0]):
                        raise ValueError("'%s' is not a time" % cells[0])
                    x = [number_of(cells[column], mark) for column in columns]
                    for column in columns if mark == ";" else ():
                        points |= point_kind(cells[column])
                    learner.add(x, label_of(cells[at], labels), half_life)
                    rows += 1
        except ValueError as error:
            cause = "it is not UTF-8" if isinstance(error, UnicodeError) else error
            raise ValueError("%s, line %d: %s" % (path, number, cause))  # noqa: B904
        if progress and (percent := 100 * file.tell() // size) > shown:
            progress(percent)
            shown = percent
    if not rows:
        raise ValueError("%s has no rows of readings" % path)
    if points == MAY_GROUP:
        raise ValueError("%s: its points may group thousands; use decimal commas" % path)
    counts = learner.rows()
    for at, count in enumerate(before):
        counts[at] -= count
    _refuse_doubtful(counts, labels, len(before), path)
    return rows


def _is_cut(cells: "list[str]", count: int, at: int, labels: "list[Label]") -> bool:
    """Say whether an unfinished line lacks cells, or its label is only the start of another."""
    if len(cells) != count:
        return len(cells) < count
    text = cells[at]
    if text in labels or is_number(text, ","):
        return not text
    return any(isinstance(label, str) and label.startswith(text) for label in labels)


def _refuse_doubtful(rows: "list[int]", labels: "list[Label]", known: int, path: str) -> None:
    """The host takes a rare `NA`, or a rare word among numbers, for a row without a label."""
    words = 0  # less the numbers
    for at, label in enumerate(labels[: len(rows)]):  # a handler may add more
        if str(label).lower() not in MISSING_TEXTS:
            words += -rows[at] if is_number(str(label), ",") else rows[at]
    for at in range(known, len(rows)):
        text, rare = str(labels[at]), 4 * rows[at] < max(rows)
        if text.lower() in MISSING_TEXTS:
            doubtful = rare or words < 0
        else:
            doubtful = rare and words <= 0 and not is_number(text, ",")
        if doubtful and rows[at]:
            raise ValueError("%s: '%s' may mark rows without a label; remove them" % (path, text))
