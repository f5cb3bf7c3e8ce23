"""Learns the rows of a CSV file, a line at a time."""

from .._parts import LOCK
from ..kernels.layout import TABLE_WIDTH
from .learn import learner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from typing import BinaryIO, TypeAlias

    from .._model import Model
    from ..kernels.records import Label
    from .learn import Learner

    Progress: TypeAlias = Callable[[int], object] | None

_MISSING = ("", "?", "-", "na", "n/a", "#n/a", "<na>", "nan", "-nan", "null", "none")
_LABEL_NAMES = ("label", "class", "target", "species")


def learn_csv(model: "Model", path: str, progress: "Progress", half_life: "int | None") -> int:
    with LOCK:
        pupil = learner(model)
        table, stale, learned = model._table, model._stale, pupil.learned
        tallies = [tally.copy() for tally in pupil.tallies]
        try:
            with open(path, "rb") as file:
                return _learn_lines(pupil, _lines(file, model, progress), path, half_life)
        except BaseException:  # all or nothing, so that the corrected file can be learned again
            del model.labels[len(tallies) :]
            pupil.tallies, pupil.learned = tallies, learned
            pupil.outdate()
            if model._table is table and not stale:
                table[TABLE_WIDTH], model._stale = model._width, 0
            raise


def _lines(file: "BinaryIO", model: "Model", progress: "Progress") -> "Iterator[bytes | None]":
    """Yield each line, or None for one that is too long to be a row."""
    longest = 1024 + 64 * model._width + len(model._features)
    size = file.seek(0, 2)
    file.seek(0)
    if file.read(3) != b"\xef\xbb\xbf":  # a byte order mark
        file.seek(0)
    shown = 0
    while line := file.readline(128):  # MicroPython allocates all that is asked for
        while line[-1] != 10 and len(line) < longest and (more := file.readline(128)):
            line += more
        yield line if len(line) < longest else None
        if progress and (percent := 100 * file.tell() // size) > shown:
            progress(percent)
            shown = percent


def _learn_lines(
    learner: "Learner", lines: "Iterator[bytes | None]", path: str, half_life: "int | None"
) -> int:
    model, rows = learner.model, 0
    first: list[str] = []
    for number, line in enumerate(lines, 1):
        try:
            if line is None:
                raise ValueError("it is too long")
            text = line.decode()
            if "\r" in text.strip():
                raise ValueError("its lines end in CR alone; save it with LF or CR LF")
            if not text.strip(",; \t\r\n"):
                continue
            if not first:
                mark = max(",;\t", key=lambda mark: len(_split(text, mark)))  # noqa: B023
                first = _split(text, mark)
                named = first[:]
                while len(named) > model._width + 1 and not named[-1]:  # trailing separators
                    named.pop()
                columns, label, header = _layout(named, model.features, mark)
            cells = _split(text, mark)
            if header and cells == first:  # a logger may write it again at every start
                continue
            if len(cells) != len(first):
                raise ValueError("it has %d cells, not %d" % (len(cells), len(first)))
            x = [_number(cells[at], mark) for at in columns]
            learner.learn(x, _label(cells[label], model.labels), half_life)
            rows += 1
        except ValueError as error:
            cause = "it is not UTF-8" if isinstance(error, UnicodeError) else error
            raise ValueError("%s, line %d: %s" % (path, number, cause))  # noqa: B904
    if not rows:
        raise ValueError("%s has no rows of readings" % path)
    return rows


def _split(text: str, mark: str) -> "list[str]":
    if '"' not in text:
        return [cell.strip() for cell in text.split(mark)]
    cells: list[str] = []
    for piece in text.split(mark):
        if cells and cells[-1].lstrip()[:1] == '"' and cells[-1].count('"') % 2:
            cells[-1] += mark + piece
        else:
            cells.append(piece)
    cells = [cell.strip() for cell in cells]
    return [
        cell[1:-1].replace('""', '"') if cell[:1] == cell[-1:] == '"' else cell for cell in cells
    ]


def _layout(
    cells: "list[str]", features: "list[str]", mark: str
) -> "tuple[Sequence[int], int, bool]":
    """Return the readings' columns and the label's, and whether these cells are a header."""
    others = [at for at, name in enumerate(cells) if name not in features]
    if others and all(cells.count(name) == 1 for name in features):
        labels = [at for at in others if cells[at].lower() in _LABEL_NAMES] or others
        if len(labels) > 1:
            raise ValueError("several columns could hold the label; call just one of them 'label'")
        return [cells.index(name) for name in features], labels[0], True
    width = len(features)
    if len(cells) != width + 1:
        raise ValueError("it needs %d readings and a label, or the features' names" % width)
    for at, name in enumerate(cells[:width]):
        if name in features and name != features[at] and not _is_number(name, mark):
            raise ValueError("column '%s' is out of place, and some feature has no column" % name)
    names = [cell for cell in cells[:width] if cell]
    return range(width), width, bool(names) and not any(_is_number(name, mark) for name in names)


def _is_number(text: str, mark: str) -> bool:
    try:
        _number(text, mark)
    except ValueError:
        return False
    return True


def _number(text: str, mark: str) -> "float | None":
    if text.lower() in _MISSING:
        return None
    if mark == ";":  # which goes with decimal commas
        text = text.replace(",", ".")
    whole = text.rstrip("0")[:-1] if text.rstrip("0")[-1:] == "." else text
    try:  # a float would round a long whole number
        return int(whole) if whole.lstrip("+-").isdigit() else float(text)
    except ValueError:
        raise ValueError("'%s' is not a number" % text)  # noqa: B904


def _label(text: str, labels: "list[Label]") -> "Label":
    if not text:
        raise ValueError("it has no label")
    for label in labels:
        if str(label) == text:
            return label
    for label in labels:  # Red and red are one class, but A and a are two
        if len(text) > 1 and str(label).lower() == text.lower():
            return label
    if text[-2:] == ".0" and text[:-2].isdigit():
        return int(text[:-2])
    digits = text[text[0] == "-" :]
    return int(text) if digits.isdigit() and str(int(text)) == text else text
