"""Comparing what should be on a board with what is there, and telling whose each file is.

A file is intbayes's own if its path and hash stand in a receipt. Every install writes one beside
the package. A mip install brings another inside it, in sha256sum's format, by which any later
release knows its files.
"""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass

from . import wire
from .link import REMOTE, Board, digest
from .package import MIP_RECEIPT, PACKAGE


@dataclass(frozen=True)
class Layout:
    """The paths that installing uses on a board."""

    package: str

    @classmethod
    def of(cls, board: Board) -> "Layout":
        return cls(f"{board.facts.lib}/{PACKAGE}")

    @property
    def receipt(self) -> str:
        return f"{self.package}.sha256"

    @property
    def work(self) -> str:
        """A folder that holds everything temporary."""
        return f"{self.package}.partial"

    @property
    def stand_in(self) -> bytes:
        """A module that completes the package switch if the power fails halfway.

        Swapping two folders takes two renames. MicroPython prefers a folder to a .py file of
        the same name, so it imports this only between the two, when the folder is missing.
        """
        return (
            "import os,sys\n"
            f"os.rename({self.work + '/new'!r},{self.package!r})\n"
            f"os.remove({self.package + '.py'!r})\n"
            "del sys.modules[__name__]\n"
            "_real=__import__(__name__)\n"
            "def __getattr__(name):return getattr(_real,name)\n"
        ).encode()

    def in_package(self, path: str) -> bool:
        return path.startswith(f"{self.package}/")


@dataclass(frozen=True)
class Plan:
    """What `install` would do."""

    layout: Layout
    files: Mapping[str, bytes]
    changed: list[str]  # Files to send.
    obsolete: list[str]  # What must go: extra files in the package, and rivals to it.
    conflicts: dict[str, str]  # Those of both that are the user's, each with an explanation.
    found: dict[str, str]  # The hash of each path of interest that exists; "" for a folder.
    receipt: bytes


def plan_install(board: Board, files: Mapping[str, bytes]) -> Plan:
    """Compare `files`, keyed by path on the board, with the board. Only leftovers are touched.

    If any of them lies in the package's folder, those are taken to be the whole package.
    """
    layout = Layout.of(board)
    tidy_up(board, layout)
    define_scripts(board)
    with_package = any(map(layout.in_package, files))
    rivals = _rivals(board, layout) if with_package else []
    others = [path for path in files if not layout.in_package(path)] + rivals
    hashes = board.call("hash_files", others, timeout=wire.flash_patience())
    found = {path: value for path, value in zip(others, hashes, strict=True) if value is not None}
    if with_package:
        inside = board.call("hash_folder", layout.package, timeout=wire.flash_patience())
        found |= {f"{layout.package}/{name}": value for name, value in inside.items()}

    wanted = {path: digest(data) for path, data in files.items()}
    changed = [path for path in files if found.get(path) != wanted[path]]
    obsolete = [path for path in found if path not in files]
    recorded = _read_receipt(board, layout.receipt, "") if changed or obsolete else set()
    ours = (recorded | _mip_files(board, layout, found)) & found.items()
    conflicts = {
        path: f"would clash with the {PACKAGE} package"
        if path in rivals
        else "was changed on the board, or was not put there by intbayes"
        for path in changed + obsolete
        if path in found and (path, found[path]) not in ours
    }
    # Both the old and the new files are listed, as a cut may leave either.
    entries = ours | wanted.items() | {entry for entry in recorded if entry[0] not in found}
    receipt = "".join(f"{value}  {path}\n" for path, value in sorted(entries)).encode()
    return Plan(layout, files, changed, obsolete, conflicts, found, receipt)


def tidy_up(board: Board, layout: Layout) -> None:
    """Remove whatever an install, cut short or complete, has left behind."""
    define_switch(board)
    arguments = layout.package, layout.work, digest(layout.stand_in)
    board.call("tidy_up", *arguments, timeout=wire.flash_patience())


def has_frozen_package(board: Board) -> bool:
    """Say whether the firmware has the package built in, where it hides any installed one."""
    define_scripts(board)
    return ".frozen" in _before_lib(board) and board.call("is_frozen", PACKAGE)


def define_switch(board: Board) -> None:
    """Define the part of the scripts that moves and removes files."""
    board.define(REMOTE / "read.py", REMOTE / "switch.py", packed=True)


def define_scripts(board: Board) -> None:
    board.define(REMOTE / "read.py", REMOTE / "switch.py", REMOTE / "install.py", packed=True)


def _before_lib(board: Board) -> tuple[str, ...]:
    search_path = board.facts.search_path
    return search_path[: search_path.index(board.facts.lib)]


def _rivals(board: Board, layout: Layout) -> list[str]:
    """Return the paths at which `import` would find something else under the package's name."""
    stems = [posixpath.join(at, PACKAGE) for at in _before_lib(board) if at != ".frozen"]
    return [stem + end for stem in stems for end in ("", ".py", ".mpy")] + [layout.package + ".py"]


def _mip_files(board: Board, layout: Layout, found: dict[str, str]) -> set[tuple[str, str]]:
    folder, receipt = layout.package, f"{layout.package}/{MIP_RECEIPT}"
    if receipt not in found:
        return set()
    return _read_receipt(board, receipt, folder) | {(receipt, found[receipt])}


def _read_receipt(board: Board, path: str, folder: str) -> set[tuple[str, str]]:
    lines = (board.read_file(path) or b"").decode(errors="replace").splitlines()
    entries = (line.partition("  ") for line in lines)
    return {(posixpath.join(folder, name), value[:16]) for value, _, name in entries if name}
