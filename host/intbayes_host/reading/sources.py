"""Finding the data files behind the user's paths, and opening them as text."""

import io
import os
import re
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

import chardet

from ..errors import InputError
from ..limits import MAX_FILE_BYTES
from .notes import Notes

STDIN = "-"
_DATA_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".log")
_NOT_TEXT = (".xlsx", ".xls", ".ods", ".numbers", ".zip", ".gz", ".parquet", ".npy", ".ib")
_PAPERWORK = re.compile(r"(readme|licen[sc]e|requirements|notes)\b", re.IGNORECASE)
_HIDDEN = (".", "~$", "__")
_MEGABYTE = 2**20
_SAMPLE_BYTES = 16 * _MEGABYTE
# A table has too few words to choose well among all the code pages there are.
_ENCODINGS = "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 cp932 gb18030".split()


def display_name(path: str) -> str:
    return "standard input" if path == STDIN else path


def find_files(paths: Sequence[str], notes: Notes) -> list[str]:
    """Expand folders, in name order. A file that is named twice is read once."""
    found: dict[str, str] = {}
    for path in map(os.fspath, paths):
        for file in _files_under(path, notes) if os.path.isdir(path) else [path]:
            found.setdefault(os.path.realpath(file), file)
    if not found:
        raise InputError("No data was given. Name a file or a folder, or - for standard input.")
    return list(found.values())


def _files_under(folder: str, notes: Notes) -> list[str]:
    files, visited = [], set()
    for parent, folders, names in os.walk(folder, onerror=_refuse, followlinks=True):
        visited.add(os.path.realpath(parent))
        folders[:] = [
            name
            for name in sorted(folders)
            if not name.startswith(_HIDDEN)
            and os.path.realpath(os.path.join(parent, name)) not in visited
        ]
        for name in sorted(names):
            path = os.path.join(parent, name)
            if name.startswith(_HIDDEN) or _PAPERWORK.match(name):
                continue
            if name.lower().endswith(_DATA_SUFFIXES):
                files.append(path)
            else:
                notes.add("files skipped", f"{path}: skipped, as it is not named like a data file")
    if not files:
        raise InputError(f"{folder}: no data files ({', '.join(_DATA_SUFFIXES)}) in this folder.")
    return files


def _refuse(error: OSError) -> None:
    raise InputError(f"{error.filename}: cannot be read: {error.strerror}.") from error


@contextmanager
def open_text(path: str) -> Iterator[io.TextIOWrapper]:
    """Open a file or standard input, with every kind of line end read as a newline."""
    name = display_name(path)
    if Path(path).suffix.lower() in _NOT_TEXT:
        raise InputError(f"{name}: not a text file. Unpack it, or save it as CSV.")
    with ExitStack() as stack:
        try:
            raw: IO[bytes] = (
                sys.stdin.buffer if path == STDIN else stack.enter_context(open(path, "rb"))
            )
        except OSError as error:
            _refuse(error)
        if path == STDIN or not raw.seekable():
            raw = _copy(raw, stack.enter_context(tempfile.TemporaryFile()))
        if raw.seek(0, os.SEEK_END) > MAX_FILE_BYTES:
            raise InputError(
                f"{name}: larger than the limit of {MAX_FILE_BYTES // 2**30} GiB. Use fewer rows."
            )
        raw.seek(0)
        detected = chardet.detect(
            raw.read(_SAMPLE_BYTES).rstrip(b"\0"),  # a power cut can leave zeros at the end
            max_bytes=_SAMPLE_BYTES,
            include_encodings=_ENCODINGS,
            no_match_encoding="utf-8",
        )
        raw.seek(0)
        # chardet calls a short log binary if a board's boot noise is in it.
        yield io.TextIOWrapper(raw, detected["encoding"] or "utf-8", errors="replace")


def _copy(pipe: IO[bytes], file: IO[bytes]) -> IO[bytes]:
    """Copy a pipe to a file that can be rewound, stopping just past the size limit."""
    while file.tell() <= MAX_FILE_BYTES and (block := pipe.read(_MEGABYTE)):
        file.write(block)
    return file
