"""Putting a model on a board, for good or for one command, and fetching it back."""

import ast
import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count

from intbayes.kernels.layout import MAGIC, SPARE_SUFFIX

from ..board import (
    Board,
    BoardError,
    Drafts,
    has_frozen_package,
    install,
    package_files,
    plan_install,
    scratch_files,
)
from ..board.link import REMOTE, digest
from ..board.package import CORE, MARKS, PACKAGE, PROJECTIONS, STREAMS
from ..board.plan import define_scripts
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
    lacking: list[str]  # what the program imports and the board has not


def board_path(board: Board, name: str) -> str:
    """Return where `intbayes.load(name)` looks."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(board.facts.lib), name))


def deploy(
    board: Board, model: Model, name: str, program: bytes | None = None, force: bool = False
) -> Deployment:
    """Send what has changed, verify it, and only then put it in place."""
    require_heap(board, model)
    path = board_path(board, name)
    files = _package(board, model) | {path: model.data}
    if program is not None:
        files[board_path(board, "main.py")] = program
    _finish_saving(board, path)
    plan = plan_install(board, files)
    replace = set(plan.conflicts) if force else set()
    earlier = board.read_file(path) if path in plan.conflicts else None
    kept = None
    if earlier and earlier.startswith(MAGIC):  # it may hold what the board has learned
        replace.add(path)
        kept = _free_name(board, path, earlier)
        plan = plan_install(board, {kept: earlier} | files)
    proofs: list[Proof] = []

    def check(drafts: Drafts) -> None:
        try:
            proofs.append(verify(board, model, drafts.paths.get(path, path), drafts.lib))
        except BoardError as error:
            raise BoardError(f"{error} Nothing was changed.", error.traceback) from error

    install(board, plan, replace, check)
    sent = [changed for changed in plan.changed if changed != kept]
    sent_bytes = sum(len(files[changed]) for changed in sent)
    lacking = _lacking(board, program) if program else []
    return Deployment(path, sent, sent_bytes, len(files) - len(sent), kept, proofs[0], lacking)


def _lacking(board: Board, program: bytes) -> list[str]:
    """Return the modules that a program imports, outside any `try`, and the board has not."""
    try:
        tree = ast.parse(program)
    except (SyntaxError, ValueError):  # MicroPython will say so itself
        return []
    tries = [node for node in ast.walk(tree) if isinstance(node, ast.Try)]
    guarded = {inner for node in tries for inner in ast.walk(node)}
    names: list[str] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import) and node not in guarded:
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node not in guarded and node.module:
            names.append(node.module)
    board.define(REMOTE / "read.py", REMOTE / "imports.py")
    tops = dict.fromkeys(name.partition(".")[0] for name in names)
    return [name for name in tops if not board.call("can_import", name)]


def _finish_saving(board: Board, path: str) -> None:
    """Put in place what a `save` on the board had written when the power failed."""
    spare = board.read_file(path + SPARE_SUFFIX)
    if spare and is_whole(spare) and not is_whole(board.read_file(path) or b""):
        define_scripts(board)
        board.call("stage_copy", path + SPARE_SUFFIX, path)
        board.call("os.remove", path + SPARE_SUFFIX)


def _package(board: Board, model: Model | None) -> dict[str, bytes]:
    """Return the parts of the package that this model needs, or that the board has already."""
    if has_frozen_package(board):
        return {}
    if not model:
        return package_files(board.facts)
    folder = f"{board.facts.lib}/{PACKAGE}"
    present = board.call("is_folder", folder)
    has = {part for part in MARKS if present and board.call("hash_file", f"{folder}/{MARKS[part]}")}
    if present and CORE not in has:  # the first release had other files, and all its parts
        return package_files(board.facts)
    needs = {CORE: True, STREAMS: model.sections.window, PROJECTIONS: model.sections.projection}
    return package_files(board.facts, [part for part in MARKS if needs[part] or part in has])


def install_package(board: Board, model: Model | None = None) -> None:
    install(board, plan_install(board, _package(board, model)))


def _free_name(board: Board, path: str, data: bytes) -> str:
    """Return the first numbered name that is free, or that already has this model."""
    stem, suffix = posixpath.splitext(path)
    names = (f"{stem}-kept-{number}{suffix}" for number in count(1))
    return next(name for name in names if board.call("hash_file", name) in (None, digest(data)))


@contextmanager
def visiting(board: Board, model: Model, *others: bytes) -> Iterator[tuple[Proof, list[str]]]:
    """Load a model into the board's global `model`, leaving any deployed one alone.

    Also give the paths of temporary files that hold the model and `others`.
    """
    require_heap(board, model)
    install_package(board, model)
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
