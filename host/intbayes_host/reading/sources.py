"""Finding the data files behind the user's paths, and opening them as text."""

import gzip
import io
import os
import re
import sys
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import IO, cast

import chardet

from ..errors import InputError
from ..limits import MAX_FILE_BYTES
from .names import is_sensor_name
from .notes import Notes, listing

STDIN = "-"
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_TEXT = (".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".log")
_DATA_SUFFIXES = (*_TEXT, ".arff", ".json", ".jsonl", ".ndjson", ".parquet", ".wav", *WORKBOOKS)
_NOT_TEXT = (".numbers", ".zip", ".tar", ".npy", ".npz", ".ib", ".wav", ".mp3", ".pdf")
# What Sensor Logger and phyphox put beside a recording.
_EXPORT_MARKS = {"Metadata.csv", "meta"}
_METADATA = re.compile(r"meta|(study)?metadata\..*|annotations?\.csv|tags\.csv", re.IGNORECASE)
_PAPERWORK = re.compile(r"(readme|licen[sc]e|requirements|notes)\b", re.IGNORECASE)
_HIDDEN = (".", "~$", "__")
_MEGABYTE = 2**20
_SAMPLE_BYTES = 16 * _MEGABYTE
# A table has too few words to choose well among all the code pages there are.
_ENCODINGS = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 cp932 gb18030".split()


def display_name(path: str) -> str:
    return "standard input" if path == STDIN else path


def suffix_of(path: str) -> str:
    return os.path.splitext(path.lower().removesuffix(".gz"))[1]


def without_suffix(path: str) -> str:
    path = path[:-3] if path.lower().endswith(".gz") else path
    return path if os.path.isfile(os.path.dirname(path)) else os.path.splitext(path)[0]  # a sheet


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
        is_export = bool(_EXPORT_MARKS & {*names, *folders})
        folders[:] = [
            name
            for name in sorted(folders)
            if not name.startswith(_HIDDEN)
            and not (names and name == "meta")
            and os.path.realpath(os.path.join(parent, name)) not in visited
        ]
        texts = {without_suffix(name) for name in names if name.lower().endswith(_TEXT)}
        own = []
        for name in sorted(names):
            path = os.path.join(parent, name)
            if name.startswith(_HIDDEN) or _PAPERWORK.match(name) or _METADATA.fullmatch(name):
                continue
            if suffix_of(name) not in _DATA_SUFFIXES:
                notes.add("files skipped", f"{path}: skipped, as it is not named like a data file")
            elif not name.lower().endswith(_TEXT) and without_suffix(name) in texts:
                notes.add("files skipped", f"{path}: skipped, as a text file has the same name")
            else:
                own.append(path)
        if is_export:
            _require_one_sensor(own, folder)
        files += own
    if not files:
        raise InputError(f"{folder}: no data files ({', '.join(_DATA_SUFFIXES)}) in this folder.")
    return files


def _require_one_sensor(paths: list[str], folder: str) -> None:
    names = [os.path.basename(path) for path in paths if os.path.getsize(path)]
    if len(names) > 1 and any(is_sensor_name(without_suffix(name)) for name in names):
        raise InputError(
            f"{os.path.dirname(paths[0])}: a file for each sensor ({listing(names)}), and their "
            f"rows do not line up. In place of {folder}, name one sensor's file from each export."
        )


def _refuse(error: OSError) -> None:
    raise InputError(f"{error.filename}: cannot be read: {error.strerror}.") from error


@contextmanager
def open_bytes(path: str) -> Iterator[IO[bytes]]:
    """Open a file or standard input, unpacked if it is gzip, so that it can be rewound."""
    name = display_name(path)
    if suffix_of(path) in _NOT_TEXT:
        raise InputError(f"{name}: not a table of readings. Unpack it, or save it as CSV.")
    with ExitStack() as stack:
        try:
            raw: IO[bytes] = (
                sys.stdin.buffer if path == STDIN else stack.enter_context(open(path, "rb"))
            )
        except OSError as error:
            _refuse(error)
        if path == STDIN or not raw.seekable():
            raw = _copy(raw, stack.enter_context(tempfile.TemporaryFile()))
        raw.seek(0)
        if raw.read(2) == b"\x1f\x8b":
            raw.seek(0)
            raw = cast(IO[bytes], gzip.GzipFile(fileobj=raw))
            try:  # to its end, or to the limit, keeping nothing
                while raw.tell() <= MAX_FILE_BYTES and raw.read(_MEGABYTE):
                    pass
            except (OSError, EOFError, zlib.error) as error:
                raise InputError(f"{name}: damaged gzip: {error}. Copy it again.") from error
        else:
            raw.seek(0, os.SEEK_END)
        require_size(raw.tell(), name)
        raw.seek(0)
        yield raw


def require_size(size: int, name: str) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(
            f"{name}: larger than the limit of {MAX_FILE_BYTES // 2**30} GiB, unpacked. "
            "Use fewer rows."
        )


def as_text(raw: IO[bytes]) -> IO[str]:
    """Decode a file, with every kind of line end read as a newline."""
    sample = raw.read(2**16)  # asking for more costs a small file more than reading it
    sample += raw.read(_SAMPLE_BYTES - len(sample)) if len(sample) == 2**16 else b""
    detected = chardet.detect(
        sample.rstrip(b"\0"),  # a power cut can leave zeros at the end
        max_bytes=_SAMPLE_BYTES,
        include_encodings=_ENCODINGS,
        no_match_encoding="utf-8",
    )
    raw.seek(0)
    # chardet calls a short log binary if a board's boot noise is in it.
    encoding = detected["encoding"] or "utf-8"
    return io.TextIOWrapper(raw, encoding.replace("ascii", "utf-8"), errors="replace")


def _copy(pipe: IO[bytes], file: IO[bytes]) -> IO[bytes]:
    """Copy a pipe to a file that can be rewound, stopping just past the size limit."""
    while file.tell() <= MAX_FILE_BYTES and (block := pipe.read(_MEGABYTE)):
        file.write(block)
    return file
