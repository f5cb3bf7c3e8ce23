"""Writing verified drafts into a board's work folder.

They travel as one archive, as the package's files have much in common for deflate to find.
"""

import hashlib
import posixpath
from collections.abc import Mapping

from ..progress import progress
from . import wire
from .errors import BoardError
from .link import Board, digest
from .literals import deflated
from .plan import define_scripts

_SPARE_BLOCKS = 12  # littlefs takes two for each of five new folders, and copies on write.


def stage(board: Board, work: str, drafts: Mapping[str, bytes], copies: Mapping[str, str]) -> None:
    """Fill the empty folder `work`. `copies` has a source on the board for some of the drafts."""
    entries = [
        b"%d %s\n%s" % (len(data), path.removeprefix(work).encode(), data)
        for path, data in drafts.items()
        if path not in copies
    ]
    archive, window_bits = _packed(board, b"".join(entries))
    _require_room(board, [archive, *drafts.values()])
    define_scripts(board)
    patience, path = wire.flash_patience(), f"{work}/archive"
    for draft, source in copies.items():
        board.call("stage_copy", source, draft, timeout=patience)
    board.call("begin_archive", path, timeout=patience)
    size = min(max(board.facts.free_heap // 16, 1024), 8192)  # in transit, it takes thrice that
    with progress("Sending", len(archive), "B") as bar:
        for start in range(0, len(archive), size):
            chunk = archive[start : start + size]
            board.call("archive.write", chunk, timeout=patience)
            bar.update(len(chunk))
    board.call("archive.close", timeout=patience)
    if board.call("hash_file", path, timeout=patience) != digest(archive):
        raise board.garbled("a file")
    with progress("Installing", len(entries), "files") as bar:
        arguments = path, work, window_bits
        board.stream("unpack", *arguments, on_line=lambda _: bar.update(), silence=patience)
    digests = "".join(digest(drafts[path]) for path in sorted(drafts)).encode()
    if board.call("hash_drafts", work, timeout=patience) != hashlib.sha256(digests).digest()[:8]:
        raise BoardError(f"{board.port}: a file reads back wrong. The board's flash may be worn.")


def _packed(board: Board, data: bytes) -> tuple[bytes, int]:
    """Deflate it if the board can undo that. Also return the bits of the window, or 0."""
    if not board.facts.inflates:
        return data, 0
    # The board needs the window in one piece of its heap.
    bits = min(max(min(board.facts.free_heap // 4, len(data)).bit_length() - 1, 9), 15)
    return deflated(data, bits), bits


def _require_room(board: Board, files: list[bytes]) -> None:
    _, block, _, _, free, *_ = board.call("os.statvfs", posixpath.dirname(board.facts.lib) or "/")
    needed = _SPARE_BLOCKS + sum(-(-len(data) // block) for data in files)
    if needed > free:
        raise BoardError(
            f"{board.port}: the flash is too full: {free * block:,} bytes are free, and a safe "
            f"install needs {needed * block:,}. Remove files that you do not need."
        )
