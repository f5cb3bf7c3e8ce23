"""Putting a model on a board, for good or for one command, and fetching it back."""

import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count

from intbayes.kernels.layout import MAGIC, SPARE_SUFFIX

from ..board import (
    Board,
    BoardError,
    has_frozen_package,
    install,
    package_files,
    plan_install,
    scratch_files,
)
from ..board.link import REMOTE, digest
from ..errors import InputError
from ..modelfile import Model
from ..modelfile.board_code import is_whole
from .verify import Proof, require_heap, verify


@dataclass(frozen=True)
class Deployment:
    path: str
    sent: list[str]
    sent_bytes: int
    unchanged: int
    kept: str | None  # where a model that intbayes had not deployed was copied
    proof: Proof


def board_path(board: Board, name: str) -> str:
    """Return where `intbayes.load(name)` looks."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(board.facts.lib), name))


def deploy(
    board: Board, model: Model, name: str, program: bytes | None = None, force: bool = False
) -> Deployment:
    """Install what has changed, and verify it. If that fails, put the earlier model back."""
    require_heap(board, model)
    path = board_path(board, name)
    files = _package(board) | {path: model.data}
    if program is not None:
        files[board_path(board, "main.py")] = program
    _finish_saving(board, path)
    plan = plan_install(board, files)
    replace = set(plan.conflicts) if force else set()
    earlier = board.read_file(path) if path in plan.changed else None
    kept = None
    if earlier and path in plan.conflicts and earlier.startswith(MAGIC):
        replace.add(path)
        if replace >= plan.conflicts.keys():  # it may hold what the board has learned
            kept = _keep(board, path, earlier)
    install(board, plan, replace)
    try:
        proof = verify(board, model, path)
    except BoardError as error:
        if not earlier or not board.answering:
            raise
        board.soft_reset()
        install(board, plan_install(board, {path: earlier}))
        raise BoardError(f"{error} The earlier model is back in place.") from error
    sent_bytes = sum(len(files[changed]) for changed in plan.changed)
    return Deployment(path, plan.changed, sent_bytes, len(files) - len(plan.changed), kept, proof)


def _finish_saving(board: Board, path: str) -> None:
    """Put in place what a `save` on the board had written when the power failed."""
    spare = board.read_file(path + SPARE_SUFFIX)
    if spare and is_whole(spare) and not is_whole(board.read_file(path) or b""):
        board.define(REMOTE / "install.py")
        board.call("stage_copy", path + SPARE_SUFFIX, path)
        board.call("os.remove", path + SPARE_SUFFIX)


def _package(board: Board) -> dict[str, bytes]:
    return {} if has_frozen_package(board) else package_files(board.facts)


def install_package(board: Board) -> None:
    install(board, plan_install(board, _package(board)))


def _keep(board: Board, path: str, data: bytes) -> str:
    """Copy a model to the first numbered name that is free, or that already has it."""
    stem, suffix = posixpath.splitext(path)
    names = (f"{stem}-kept-{number}{suffix}" for number in count(1))
    kept = next(name for name in names if board.call("hash_file", name) in (None, digest(data)))
    install(board, plan_install(board, {kept: data}))
    return kept


@contextmanager
def visiting(board: Board, model: Model, *others: bytes) -> Iterator[tuple[Proof, list[str]]]:
    """Load a model into the board's global `model`, leaving any deployed one alone.

    Also give the paths of temporary files that hold the model and `others`.
    """
    require_heap(board, model)
    install_package(board)
    with scratch_files(board, [model.data, *others]) as paths:
        yield verify(board, model, paths[0]), paths


def pull(board: Board, name: str) -> Model:
    path = board_path(board, name)
    _finish_saving(board, path)
    data = board.read_file(path)
    if data is None:
        raise BoardError(f"{board.port}: there is no {path}. Name the model's file with --name.")
    try:
        return Model(data)
    except ValueError as error:
        raise InputError(f"{board.port}: {path}: {error}.") from error
