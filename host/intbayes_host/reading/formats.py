"""Every format as the same thing: blocks of delimited lines, with what the format says of them."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import IO

from ..errors import InputError
from .clocks import stated_rate
from .jsonrows import is_json_lines, json_lines, json_table
from .lines import BLOCK_CHARACTERS, lines_of, read_blocks
from .logs import log_table
from .notation import Hints, is_number
from .sources import WORKBOOKS, as_text, display_name, open_bytes, require_size, suffix_of
from .splitting import split, trimmed

_JSON = re.compile(r'\s*(\[\s*[\[{]|\{\s*\n|\{\s*"(protected|payload)")')
_ARFF = re.compile(r"^@relation\s", re.IGNORECASE | re.MULTILINE)
_ORANGE_MARK = re.compile(r"(?<![^\t,;])(?=\w)([cmi]?)[CDST]?#(\w[^\t,;]*)(?=[\t,;]|$)")
_ORANGE_TYPES = {"c", "d", "s", "t", "continuous", "discrete", "string", "time"}
_ORANGE_ROLES = {"c", "m", "i", "w", "class", "meta", "ignore", "weight"}


@dataclass(frozen=True)
class Document:
    path: str
    blocks: Iterator[str]
    header: list[str] | None = None  # if the format names the columns; commas then part them
    rate: float | None = None  # in hertz
    roles: dict[str, str] = field(default_factory=dict)  # by column: "class", "meta" and so on


def documents(path: str, hints: Hints) -> Iterator[Document]:
    """Yield the file's tables: one, or each sheet of a workbook."""
    name, suffix = display_name(path), suffix_of(path)
    with open_bytes(path) as raw:
        if suffix in WORKBOOKS:
            yield from _sheets(raw, path, hints)
            return
        if suffix == ".parquet":
            yield _parquet(raw, path, hints)
            return
        file = as_text(raw)
        start = file.read(2**16)
        file.seek(0)
        header: list[str] | None
        if is_json_lines(start, suffix):
            header, rows = json_lines(file, name)
            yield Document(path, _blocks(rows, name, hints), header)
        elif suffix == ".json" or _JSON.match(start):
            header, rows, rate = json_table(file, name)
            yield Document(path, _blocks(rows, name, hints), header, rate)
        elif "@" in start and _ARFF.search(start):
            yield _arff(file, path, hints)
        else:
            yield _text(read_blocks(file, name), path, hints)


def _text(blocks: Iterator[str], path: str, hints: Hints) -> Document:
    first, name = next(blocks, ""), display_name(path)
    head, rate = lines_of(first), stated_rate(first)
    if log := log_table(head, chain([first], blocks), name, hints):
        return Document(path, _blocks(log[1], name, hints), log[0], rate)
    roles: dict[str, str] = {}
    if found := _orange_roles(head[:20]):
        places, roles = found
        first = "\n".join("" if at in places else line for at, line in enumerate(first.split("\n")))
    elif (marked := _ORANGE_MARK.findall(head[0])) and not re.search(
        r"[\t,;]-?\d", head[0]
    ):  # its short form: cD#surface
        roles = {name.strip(): role for role, name in marked if role}
        first = _ORANGE_MARK.sub(r"\2", head[0]) + first[len(head[0]) :]
    return Document(path, chain([first], blocks), None, rate, roles)


def _orange_roles(lines: list[str]) -> tuple[tuple[int, int], dict[str, str]] | None:
    """Find the row of types and the row of roles that Orange puts under its header."""
    filled = [at for at, line in enumerate(lines) if line.strip(" \t,;")]
    for above, at, below in zip(filled, filled[1:], filled[2:], strict=False):
        if not lines[at].lstrip('"')[:1].isalpha():
            continue
        mark = max("\t,;", key=lines[at].count)
        names, types, roles = (trimmed(split(lines[n], mark)) for n in (above, at, below))
        typed = [cell for cell in types if cell in _ORANGE_TYPES]
        no_header = "continuous" in typed or len(set(typed)) < len(typed)  # as time,s,d could be
        if no_header and len(typed) >= len(types) / 2 and not any(map(is_number, types)):
            if any(map(is_number, roles)):  # no column has a role, so that row was blank
                return (at, at), {}
            pairs = zip(names, roles, strict=False)
            return (at, below), {name: role for name, role in pairs if role in _ORANGE_ROLES}
    return None


def _sheets(raw: IO[bytes], path: str, hints: Hints) -> Iterator[Document]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if suffix_of(path) != ".xls":
            require_size(sum(part.file_size for part in zipfile.ZipFile(raw).infolist()), path)
            raw.seek(0)
        book = CalamineWorkbook.from_filelike(raw)
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        with warnings.catch_warnings():  # about an argument that its release for Python 3.10 lacks
            warnings.simplefilter("ignore", DeprecationWarning)
            sheets = [book.get_sheet_by_name(name) for name in shown]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"{path}: not a readable workbook: {error}. Save it as CSV.") from error
    sheets = [sheet for sheet in sheets if sheet.height]
    for sheet in sheets:
        name = f"{path}/{sheet.name}" if len(sheets) > 1 else path
        # A log pasted into one column is still to be split.
        rows = (str(row[0]) if len(row) == 1 else row for row in sheet.iter_rows())
        yield _text(_blocks(rows, name, hints), name, hints)


def _parquet(raw: IO[bytes], path: str, hints: Hints) -> Document:
    try:
        from pyarrow import ArrowException, parquet
    except ModuleNotFoundError as error:
        raise InputError(
            f"{path}: Parquet needs pyarrow. Install it with: pip install 'intbayes[all]'"
        ) from error

    def rows() -> Iterator[Sequence[object]]:
        try:
            file = parquet.ParquetFile(raw)
            require_size(8 * file.metadata.num_rows * file.metadata.num_columns, path)
            yield file.schema_arrow.names
            for batch in file.iter_batches(2**12):
                yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)
        except (ArrowException, OSError) as error:
            raise InputError(f"{path}: not readable as Parquet: {error}") from error

    table = rows()
    header = [str(name).replace("__index_level_0__", "row id") for name in next(table)]
    return Document(path, _blocks(table, path, hints), header)


def _arff(file: IO[str], path: str, hints: Hints) -> Document:
    import arff

    def rows() -> Iterator[Sequence[object]]:
        lines = chain.from_iterable(map(lines_of, read_blocks(file, path)))
        decoder = arff.ArffDecoder()
        try:
            table = decoder.decode(lines, return_type=arff.DENSE_GEN)
            yield [name for name, _ in table["attributes"]]
            yield from table["data"]
        except (arff.ArffException, ValueError) as error:
            raise InputError(
                f"{path}: not valid ARFF ({type(error).__name__}), at or after line "
                f"{decoder._current_line}. Correct it, or delete the lines that start with @."
            ) from error

    table = rows()
    return Document(path, _blocks(table, path, hints), list(map(str, next(table))))


def _blocks(rows: Iterable[Sequence[object]], name: str, hints: Hints) -> Iterator[str]:
    """Write each row as one line of CSV. A row that is a string is a line already."""
    text, written = io.StringIO(), 0
    writer = csv.writer(text, lineterminator="\n")
    for row in rows:
        if isinstance(row, str):
            text.write(row + "\n")
        else:
            writer.writerow([_cell(value, hints.decimal) for value in row])
        if text.tell() > BLOCK_CHARACTERS:
            require_size(written := written + text.tell(), name)
            yield text.getvalue()
            text.truncate(text.seek(0))
    if text.tell():
        yield text.getvalue()


def _cell(value: object, decimal: str | None) -> object:
    if isinstance(value, float):
        return repr(value).replace(".", ",") if decimal == "," else value
    return " ".join(value.splitlines()) if isinstance(value, str) else value
