"""Carrying out a plan so that a cut at any step leaves each file, and the package, old or new.

Everything is first written to a work folder and verified there. Renames then put it in place.
"""

import base64
import posixpath
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from ..progress import progress
from . import wire
from .errors import BoardError
from .link import CHUNK, Board, digest
from .package import PACKAGE
from .plan import Layout, Plan, define_scripts, tidy_up

_SPARE_BLOCKS = 12  # littlefs takes two for each of five new folders, and copies on write.


@dataclass
class _Steps:
    work: str
    drafts: dict[str, bytes] = field(default_factory=dict)  # By path in the work folder.
    copies: dict[str, str] = field(default_factory=dict)  # Drafts that the board has already.
    moves: list[tuple[str, str]] = field(default_factory=list)

    def put(self, path: str, data: bytes) -> None:
        draft = f"{self.work}/{len(self.moves)}"
        self.drafts[draft] = data
        self.moves.append((draft, path))

    def discard(self, path: str) -> None:
        self.moves.append((path, f"{self.work}/{len(self.moves)}"))


@dataclass(frozen=True)
class Drafts:
    """Where the new files are, before any of them is in place."""

    paths: dict[str, str]  # by the path that each will have; an unchanged file has none
    lib: str | None  # the folder from which to import the package, if that changes


def install(
    board: Board,
    plan: Plan,
    replace: Collection[str] = (),
    check: Callable[[Drafts], None] | None = None,
) -> None:
    """Bring the board in line with `plan`. Soft-reset it before importing the new package.

    Each of `plan.conflicts` stops the install unless it is in `replace`. So does an error from
    `check`, which can try the drafts.
    """
    blocked = [f"{path} {why}" for path, why in plan.conflicts.items() if path not in replace]
    if blocked:
        raise BoardError(
            f"{board.port}: {'; '.join(blocked)}. Nothing was changed. Move or remove what is "
            "in the way with mpremote, or give --force to discard it."
        )
    if not plan.changed and not plan.obsolete:
        if check:
            check(Drafts({}, None))
        return
    steps = _list_steps(plan)
    tidy_up(board, plan.layout)
    _require_room(board, steps)
    try:
        _stage(board, steps)
        if check:
            _try_drafts(board, plan.layout, steps, check)
        board.call("move_files", steps.moves, timeout=wire.flash_patience())
    except BoardError:
        if board.answering:  # so give its flash back now
            with suppress(BoardError):
                tidy_up(board, plan.layout)
        raise
    tidy_up(board, plan.layout)


def _try_drafts(
    board: Board, layout: Layout, steps: _Steps, check: Callable[[Drafts], None]
) -> None:
    paths = {path: draft for draft, path in steps.moves}
    # Only for the trial does the package's folder have the name by which it is imported.
    names = [(paths[layout.package], f"{layout.work}/{PACKAGE}")] if layout.package in paths else []
    board.call("move_files", names, timeout=wire.flash_patience())
    try:
        check(Drafts(paths, layout.work if names else None))
    finally:
        if board.answering:
            board.soft_reset()  # What ran may have filled the heap.
    define_scripts(board)
    board.call("move_files", [pair[::-1] for pair in names], timeout=wire.flash_patience())


@contextmanager
def scratch_files(board: Board, contents: Sequence[bytes]) -> Iterator[list[str]]:
    """Give the paths of temporary files on the board. If the link fails, the next run tidies up."""
    layout = Layout.of(board)
    drafts = {f"{layout.work}/{number}": data for number, data in enumerate(contents)}
    steps = _Steps(layout.work, drafts)
    tidy_up(board, layout)
    _require_room(board, steps)
    try:
        _stage(board, steps)
        yield list(drafts)
    finally:
        if board.answering:
            board.soft_reset()  # What ran may have filled the heap.
            tidy_up(board, layout)


def _list_steps(plan: Plan) -> _Steps:
    layout = plan.layout
    steps = _Steps(layout.work)
    steps.put(layout.receipt, plan.receipt)
    # The package goes first: a new one reads an old model, but not always the other way round.
    if any(map(layout.in_package, plan.changed + plan.obsolete)):
        _switch_package(plan, steps)
    for path in plan.obsolete:
        if not layout.in_package(path):
            steps.discard(path)
    for path in plan.changed:
        if not layout.in_package(path):
            steps.put(path, plan.files[path])
    return steps


def _switch_package(plan: Plan, steps: _Steps) -> None:
    layout, new = plan.layout, f"{plan.layout.work}/new"
    for path in filter(layout.in_package, plan.files):
        draft = new + path.removeprefix(layout.package)
        steps.drafts[draft] = plan.files[path]
        if path not in plan.changed:
            steps.copies[draft] = path
    if any(map(layout.in_package, plan.found)):
        steps.put(f"{layout.package}.py", layout.stand_in)
        steps.discard(layout.package)
    steps.moves.append((new, layout.package))


def _require_room(board: Board, steps: _Steps) -> None:
    _, block, _, _, free, *_ = board.call("os.statvfs", posixpath.dirname(board.facts.lib) or "/")
    needed = _SPARE_BLOCKS + sum(-(-len(data) // block) for data in steps.drafts.values())
    if needed > free:
        raise BoardError(
            f"{board.port}: the flash is too full: {free * block:,} bytes are free, and a safe "
            f"install needs {needed * block:,}. Remove files that you do not need."
        )


def _stage(board: Board, steps: _Steps) -> None:
    for draft, source in steps.copies.items():
        board.call("stage_copy", source, draft, timeout=wire.flash_patience())
    to_send = {draft: data for draft, data in steps.drafts.items() if draft not in steps.copies}
    with progress("Installing", sum(map(len, to_send.values())), "B") as bar:
        for draft, data in to_send.items():
            for start in range(0, len(data) or 1, CHUNK):
                chunk, last = data[start : start + CHUNK], start + CHUNK >= len(data)
                # Raw deflate with a window of 1 kB, where the board can undo it.
                packer = zlib.compressobj(9, wbits=-10)
                packed = packer.compress(chunk) + packer.flush()
                use = board.facts.inflates and len(packed) < len(chunk)
                text = base64.b64encode(packed if use else chunk)
                board.call("stage_chunk", draft, text, use, last, timeout=wire.flash_patience())
                bar.update(len(chunk))
    hashes = board.call("hash_files", list(steps.drafts), timeout=wire.flash_patience())
    if hashes != [digest(data) for data in steps.drafts.values()]:
        raise board.garbled("a file")
