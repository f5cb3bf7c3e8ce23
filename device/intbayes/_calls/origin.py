"""Going back to a model's file, for the sections that loading left there."""

from io import BytesIO
from struct import unpack

from .._file import require, sections, verify
from ..kernels.layout import (
    FIXED_PRIORS,
    LEARNED,
    LEAST_PRECISION,
    LOADED_TAGS,
    MOST_PRECISION,
    OWN_THRESHOLD,
    SAVED_CELL_SIZE,
    SAVED_LABEL,
    SAVED_LABEL_SIZE,
    SPARE_SUFFIX,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

    from .._file import Places
    from .._model import Model


def whole_one(path: str) -> str:
    """Return the spare's path if it is whole and the model's own file is not, or else `path`."""
    spare = path + SPARE_SUFFIX
    return spare if _is_whole(spare) and not _is_whole(path) else path


def _is_whole(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            return bool(verify(file))
    except (OSError, ValueError):
        return False


def reopen(origin: "tuple[str | bytes, bytes] | None") -> "tuple[BinaryIO, Places, int]":
    """Return the open file, the sections that loading left, and the threshold that it has."""
    if not origin:
        return BytesIO(), {}, 0
    source, digests = origin  # during a save, the old file and the new will both do
    file: BinaryIO = BytesIO()
    try:
        file = BytesIO(source) if isinstance(source, bytes) else open(whole_one(source), "rb")
        (_, _, threshold), places, found = sections(file)
        if found in digests:
            for tag in LOADED_TAGS:
                places.pop(tag, None)
            return file, places, threshold
    except (OSError, ValueError):
        pass
    file.close()
    raise ValueError(str(source) + " has changed or gone since it was loaded; load it again")


def other_sections(
    model: "Model", file: "BinaryIO", places: "Places"
) -> "list[tuple[bytes, bytes]]":
    """Return what a learner must hold for saving. A model whose names are there keeps its file."""
    found = []
    for tag, (at, size) in places.items() if model._features else ():
        file.seek(at)
        found.append((tag, file.read(size)))
    return found


def statistics_head(
    file: "BinaryIO", place: "tuple[int, int]", width: int, count: int
) -> "tuple[int, bytes, list[tuple[int, int]]]":
    """Return the flags, each feature's precision, and each label's (rows, prior)."""
    require(place[1] == 1 + width + count * (SAVED_LABEL_SIZE + SAVED_CELL_SIZE * width))
    file.seek(place[0])
    flags = file.read(1)[0]
    precisions = file.read(width)
    labels = [unpack(SAVED_LABEL, file.read(SAVED_LABEL_SIZE)) for _ in range(count)]
    require(flags <= LEARNED | FIXED_PRIORS | OWN_THRESHOLD)
    require(min(precisions) >= LEAST_PRECISION and max(precisions) <= MOST_PRECISION)
    require(any(prior if flags & FIXED_PRIORS else rows for rows, prior in labels))
    return flags, precisions, labels


def check_statistics(model: "Model", section: bytes, width: int) -> None:
    """For the host: raise ValueError unless a board could learn on from this section."""
    require(model.kind == "nb")
    statistics_head(BytesIO(section), (0, len(section)), width, len(model.labels))
