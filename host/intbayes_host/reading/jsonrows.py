"""The rows in JSON: a record on each line, a list of records, or Edge Impulse's samples."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import IO

from ..errors import InputError
from ..limits import MAX_COLUMNS, MAX_JSON_CHARACTERS, MAX_NESTING
from .lines import lines_of, read_blocks

Rows = Iterable[Sequence[object]]


def is_json_lines(start: str, suffix: str) -> bool:
    if '{"' not in start.replace("{ ", "{"):
        return False
    lines = [line.strip() for line in start.splitlines()[-20:] if line.strip()]
    records = sum(line.endswith("}") and '{"' in line.replace("{ ", "{") for line in lines)
    if suffix in (".jsonl", ".ndjson") or records > max(1, len(lines) / 2):
        return not start.lstrip().startswith("[") and "," not in lines[-1].partition("{")[0]
    return False


def json_lines(file: IO[str], name: str) -> tuple[list[str], Rows]:
    def records() -> Iterator[object]:
        file.seek(0)
        for line in chain.from_iterable(map(lines_of, read_blocks(file, name))):
            try:
                yield _parsed(line, name) if line.lstrip().startswith("{") else line
            except json.JSONDecodeError:
                yield line

    return _from_records(records, name)


def json_table(file: IO[str], name: str) -> tuple[list[str] | None, Rows, float | None]:
    """Return the header, the rows and the rate in hertz. JSON that is no table has no rows."""
    text = file.read(MAX_JSON_CHARACTERS + 1)
    if len(text) > MAX_JSON_CHARACTERS:
        raise InputError(
            f"{name}: over the limit of {MAX_JSON_CHARACTERS:,} characters of JSON. "
            "Save it as JSON lines or CSV."
        )
    try:
        found = _parsed(text, name)
    except json.JSONDecodeError as error:
        raise InputError(f"{name}: not valid JSON: {error}.") from error
    if isinstance(found, dict) and isinstance(found.get("payload"), dict):
        found = found["payload"]
    match found:
        case {"sensors": list(sensors), "values": list(values), **others}:
            names = [str(each.get("name") if isinstance(each, dict) else each) for each in sensors]
            step = others.get("interval_ms")
            rate = 1000 / step if isinstance(step, int | float) and step > 0 else None
            return names, (row if isinstance(row, list) else [row] for row in values), rate
        case {"columns": list(names), "data": list(values)}:  # pandas, with orient="split"
            return list(map(str, names)), (row for row in values if isinstance(row, list)), None
        case dict():
            return *_from_object(found, name), None
        case [dict(), *_]:
            return *_from_records(lambda: found, name), None
        case [list(), *_]:
            return None, (list(_flat(row, "", name).values()) for row in found), None
    return None, [], None


def _from_object(found: dict[str, object], name: str) -> tuple[list[str], Rows]:
    """Read an object of columns, or one that has the rows beside what is true of them all."""
    lists = {
        key: value if isinstance(value, list) else list(value.values())
        for key, value in found.items()
        if isinstance(value, list) or isinstance(value, dict) and all(map(str.isdecimal, value))
    }
    tables = [rows for rows in lists.values() if rows and isinstance(rows[0], dict | list)]
    if not tables and len(lists) == len(found) and len(set(map(len, lists.values()))) == 1:
        return list(lists), zip(*lists.values(), strict=True)
    shared = {key: value for key, value in found.items() if isinstance(value, str)}
    rows = (
        [row if isinstance(row, dict) else {"x": row} for row in tables[0]]
        if len(tables) == 1
        else []
    )
    return _from_records(lambda: (shared | row for row in rows), name)


def _parsed(text: str, name: str) -> object:
    try:
        return json.loads(text, parse_int=lambda digits: int(digits[:400]))
    except RecursionError:
        raise _too_deep(name) from None


def _too_deep(name: str) -> InputError:
    return InputError(f"{name}: JSON nested past the limit of {MAX_NESTING} levels. Flatten it.")


def _from_records(records: Callable[[], Iterable[object]], name: str) -> tuple[list[str], Rows]:
    """Go through the records twice, as the last may be the first to have some key."""
    keys: dict[str, object] = {}
    for record in records():
        keys |= _flat(record, "", name) if isinstance(record, dict) else {}
        if len(keys) > MAX_COLUMNS:
            break  # the layout refuses it
    # What is no record becomes a row of one cell, which is reported with its line.
    return list(keys), (
        list(map(_flat(record, "", name).get, keys)) if isinstance(record, dict) else [record]
        for record in records()
    )


def _flat(value: object, key: str, name: str, depth: int = 0) -> dict[str, object]:
    """Turn {"a": {"x": 1}, "b": [2, 3]} into the cells a.x, b.1 and b.2."""
    if not isinstance(value, dict | list):
        return {key: value}
    if depth == MAX_NESTING:
        raise _too_deep(name)
    cells: dict[str, object] = {}
    for part, inner in value.items() if isinstance(value, dict) else enumerate(value, 1):
        cells |= _flat(inner, f"{key}.{part}" if key else str(part), name, depth + 1)
    return cells
