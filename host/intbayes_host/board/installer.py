"""Carrying out a plan so that a cut at any step leaves each file, and the package, old or new.

Everything is first written to a work folder and verified there. Renames then put it in place.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from . import wire
from .errors import BoardError
from .link import Board
from .package import PACKAGE
from .plan import Layout, Plan, define_switch, tidy_up
from .staging import stage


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
    try:
        stage(board, steps.work, steps.drafts, steps.copies)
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
    define_switch(board)
    board.call("move_files", [pair[::-1] for pair in names], timeout=wire.flash_patience())


@contextmanager
def scratch_files(board: Board, contents: Sequence[bytes]) -> Iterator[list[str]]:
    """Give the paths of temporary files on the board. If the link fails, the next run tidies up."""
    layout = Layout.of(board)
    drafts = {f"{layout.work}/{number}": data for number, data in enumerate(contents)}
    tidy_up(board, layout)
    try:
        stage(board, layout.work, drafts, {})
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
