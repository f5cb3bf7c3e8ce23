"""Writing verified drafts into a board's work folder.

They travel as one archive, as the package's files have much in common for deflate to find.
"""

import posixpath
from collections.abc import Mapping

from ..progress import progress
from . import wire
from .errors import BoardError
from .link import Board, digest
from .literals import deflated
from .plan import define_scripts

_LEAST_PIECE = 512  # Bytes: the smallest window that zlib has.
_LARGEST_CHUNK = 8192
_SPARE_BLOCKS = 12  # littlefs takes two for each of five new folders, and copies on write.


def stage(board: Board, work: str, drafts: Mapping[str, bytes], copies: Mapping[str, str]) -> None:
    """Fill the empty folder `work`. `copies` has a source on the board for some of the drafts."""
    try:
        _stage(board, work, drafts, copies, board.facts.free_heap // 4)
    except BoardError as error:
        if "MemoryError" not in error.traceback:
            raise
        board.soft_reset()  # Its heap is in small pieces.
        _stage(board, work, drafts, copies, _LEAST_PIECE)
    digests = "".join(digest(drafts[path]) for path in sorted(drafts)).encode()
    if board.call("hash_drafts", work, timeout=wire.flash_patience()) != digest(digests):
        raise BoardError(f"{board.port}: a file reads back wrong. The board's flash may be worn.")


def _stage(
    board: Board, work: str, drafts: Mapping[str, bytes], copies: Mapping[str, str], piece: int
) -> None:
    """`piece` is how many bytes of the board's heap we count on finding side by side."""
    entries = [
        b"%d %s\n%s" % (len(data), path.removeprefix(work).encode(), data)
        for path, data in drafts.items()
        if path not in copies
    ]
    archive, window_bits = b"".join(entries), 0
    if board.facts.inflates:
        window_bits = min(max(min(piece, len(archive)), _LEAST_PIECE).bit_length() - 1, 15)
        archive = deflated(archive, window_bits)
    define_scripts(board)
    _require_room(board, [archive, *drafts.values()])
    patience, path = wire.flash_patience(), f"{work}/archive"
    for draft, source in copies.items():
        board.call("stage_copy", source, draft, timeout=patience)
    _send(board, path, archive, min(max(piece // 4, _LEAST_PIECE), _LARGEST_CHUNK))
    with progress("Installing", len(entries), "files") as bar:
        arguments = path, work, window_bits
        board.stream("unpack", *arguments, on_line=lambda _: bar.update(), silence=patience)


def _send(board: Board, path: str, archive: bytes, size: int) -> None:
    patience = wire.flash_patience()
    board.call("begin_archive", path, timeout=patience)
    with progress("Sending", len(archive), "B") as bar:
        for start in range(0, len(archive), size):
            chunk = archive[start : start + size]
            board.call("archive.write", chunk, timeout=patience)
            bar.update(len(chunk))
    board.call("archive.close", timeout=patience)
    if board.call("hash_file", path, timeout=patience) != digest(archive):
        raise board.garbled("a file")


def _require_room(board: Board, files: list[bytes]) -> None:
    _, block, _, _, free, *_ = board.call("os.statvfs", posixpath.dirname(board.facts.lib) or "/")
    needed = _SPARE_BLOCKS + sum(-(-len(data) // block) for data in files)
    if needed > free:
        raise BoardError(
            f"{board.port}: the flash is too full: {free * block:,} bytes are free, and a safe "
            f"install needs {needed * block:,}. Remove files that you do not need."
        )
