"""Serial logs, by one rule: a line is numbers, each with an optional name and unit."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from ..errors import InputError
from .lines import lines_of
from .names import is_label_name, is_sensor_name
from .notation import KNOWN_UNIT, Hints, is_reading
from .notes import listing, quote
from .splitting import is_remark, split

_Key = tuple[str, int]  # a name, or "", and how often the line has had it before
_Kind = tuple[str, frozenset[_Key]]  # a line's sensor, if that tells it from others, and its keys

_WORD = r"[^\W\d][\w./^-]{0,40}"
_LOGLIKE = re.compile(
    r"""(?<![\w:.+-])[^\W\d]\w{0,40}( \d+| ?[(\[].{1,9}[)\]])?['"]? *[:=]\s*[(\[]? *[-+]?\.?\d+"""
    r"(?![\d:])|[(\[<{] *[-+]?[\d.]+[,; ] *[-+.\d]|^[(\[<].*[)\]>]"
)
_FIELD = re.compile(
    rf"""(?P<clock>(\d{{2,4}}[-/.]\d\d?[-/.]\d{{2,4}}[T ])?\d\d?:\d\d:\d\d[\d:.+Z-]*)
    |((?:^|(?<=[,;|\t]))\ *(?P<phrase>({_WORD}\ ){{1,3}})(?=[^:=]*[:=][^:=]*([,;|\t]|$)))?['"]?
        (?P<name>{_WORD}(\ \d+(?!:\d\d:))?(\ ?[(\[][^\d\s)\]][^)\]]{{0,8}}[)\]])?)['"]?\ *[:=]
    |(?P<gap>(?<=[,:=])\ *,)
    |'(?P<single>[^']*)'|"(?P<double>[^"]*)"
    |(?<=[,:=)\]])\ *(?P<words>[^\W\d][^,;:=|\t()\[\]{{}}<>]*)(?=[,;)\]>}}]|$)
    |(?P<cell>[^\s,;|()\[\]{{}}<>:=]+((?<=\d)\ (?![A-Z]\b)({KNOWN_UNIT})(?![^\s,;|]|\ *[:=]))?)""",
    re.VERBOSE,
)
_DECORATION = re.compile(r'[-=]+>|"(?=[(\[])|(?<=[)\]])"')
_COMMA_IN_NUMBER = re.compile(r"(?<=\d),(?=\d)")
_ONE_OR_TWO = re.compile(r"[:=] ?-?\d+,\d+(?![\d,]*,-?\d)|[(\[]-?\d+,\d+;")


def log_table(
    head: list[str], blocks: Iterable[str], name: str, hints: Hints
) -> tuple[list[str] | None, Iterator[Sequence[str]]] | None:
    """Return the header and a row for each line, or None if the lines in `head` are not a log."""
    if not re.search(r"[:=(\[<{]", "".join(head[-20:])):
        return None
    lines = [line for line in head[-400:] if re.search(r"\d|[:=]", line) and not is_remark(line)]
    if sum(bool(_LOGLIKE.search(line)) for line in lines[-20:]) <= len(lines[-20:]) / 2:
        return None
    sample = [_fields(line, hints.decimal) for line in lines]
    shapes = Counter(frozenset(cells) for _, cells in sample if cells)
    usual = max(shapes.values(), default=0)
    sample = [line for line in sample if shapes[frozenset(line[1])] > min(usual - 1, usual / 4 + 1)]
    if not sample or _is_table(head[0], lines[-1], sample[-1][1]):
        return None
    doubtful = [line for line in lines if _ONE_OR_TWO.search(line) and "." not in line]
    if not hints.decimal and len(doubtful) > len(lines) / 4:
        raise InputError(
            f"{name}: a comma in {quote(doubtful[0])} could be within a number or between two. "
            "Give --decimal ',' for one number, or --decimal '.' for two."
        )
    by_sensor = _names_sensors([start for start, _ in sample], name, hints)
    if not by_sensor and not any(key for _, cells in sample for key, _ in cells):
        return None, (_plain(line, hints) for block in blocks for line in lines_of(block))
    kinds: dict[_Kind, list[_Key]] = {}
    for start, cells in sample:
        kind, cells = _kind(start, cells, by_sensor)
        kinds.setdefault(kind, list(cells))
    kinds = {kind: keys for kind, keys in kinds.items() if _fullest(kind, kinds) == kind}
    turns = [_fullest(_kind(*line, by_sensor)[0], kinds) for line in sample]
    if len(kinds) > 1 and sum(a != b for a, b in pairwise(turns)) < len(turns) / 4:
        raise InputError(
            f"{name}: the lines name different readings, such as "
            f"{listing(keys[0][0] for keys in kinds.values())}. Name the same ones all through."
        )
    header = [
        f"{sensor} {key or n + 1}" if sensor else key
        for (sensor, _), keys in kinds.items()
        for key, n in keys
    ]
    return header, _rows(blocks, kinds, by_sensor, hints)


def _fields(line: str, decimal: str | None) -> tuple[str, dict[_Key, str]]:
    """Return the line's cells, and the name before them all, as in `Accel: 1, 2, 3`."""
    line = _DECORATION.sub(" ", _COMMA_IN_NUMBER.sub("\0", line) if decimal == "," else line)
    pairs: list[tuple[str, str]] = []
    start = group = name = ""
    for match in _FIELD.finditer(line):
        if match["name"]:
            if name:  # two names in a row: the first is for all that follow
                start, group = (start, f"{name} ") if pairs else (name, "")
            name = group + (match["phrase"] or "") + match["name"]
        else:
            cell = "" if match["gap"] else match[match.lastgroup or 0]
            pairs.append((name, cell.strip().replace("\0", ",")))
            name = ""
    names = [name for name, _ in pairs]
    if len(pairs) > 1 and names[0] and not names[1] and is_reading(pairs[1][1]):
        if not any(names[1:]):
            start, names[0] = names[0], ""
        else:  # Accel: 1, 2, 3 Gyro: 4, 5, 6
            first = 0
            for at, (name, cell) in enumerate(pairs):
                first = at if name else first
                names[at] = f"{pairs[first][0]} {at - first + 1}" if is_reading(cell) else name
    elif pairs and not names[0] and is_sensor_name(pairs[0][1]):
        start, names, pairs = pairs[0][1], names[1:], pairs[1:]
    seen: Counter[str] = Counter()
    cells = {}
    for name, (_, cell) in zip(names, pairs, strict=True):
        cells[name, seen[name]] = cell
        seen[name] += 1
    return start, cells


def _is_table(header: str, line: str, cells: dict[_Key, str]) -> bool:
    """Whether names occur only within some cell of text, such as a label `speed=2`."""
    named = [at for at, (name, _) in enumerate(cells) if name]
    if named and sum(map(is_reading, list(cells.values())[: named[0]])) > 1:
        return True
    mark = max(",;\t", key=header.count)
    titles, parts = split(header, mark), split(line, mark)
    over = [title for title, part in zip(titles, parts, strict=False) if _LOGLIKE.search(part)]
    return (
        len(titles) == len(parts) > 1
        and len(over) == 1
        and not _LOGLIKE.search(header)
        and is_label_name(over[0])
    )


def _names_sensors(starts: list[str], name: str, hints: Hints) -> bool:
    """Whether what the lines start with tells the parts of a row apart, and not the classes."""
    distinct = [start for start in dict.fromkeys(starts) if start]
    period = len(set(starts))
    if period > 1 and hints.label != "1" and any(map(is_sensor_name, distinct)):
        return True
    if (
        len(distinct) > 1
        and hints.label != "1"
        and 2 * period <= len(starts)
        and starts[period:] == starts[:-period]
    ):
        raise InputError(
            f"{name}: lines that start with {listing(distinct)} take turns. Give --label 1 if "
            "those are classes. If they are parts of one sample, print them on one line."
        )
    return False


def _kind(start: str, cells: dict[_Key, str], by_sensor: bool) -> tuple[_Kind, dict[_Key, str]]:
    if start and not by_sensor:
        cells = {("", -1): start, **cells}
    return (start if by_sensor else "", frozenset(cells)), cells


def _fullest(kind: _Kind, kinds: Iterable[_Kind]) -> _Kind | None:
    """Return the kind of line that this is, perhaps with some named readings left out."""
    named = any(name for name, _ in kind[1])
    fits = [k for k in kinds if k == kind or named and k[0] == kind[0] and k[1] > kind[1]]
    return max(fits, key=lambda k: len(k[1]), default=None)


def _plain(line: str, hints: Hints) -> Sequence[str]:
    if is_remark(line) or not _LOGLIKE.search(line) and ("," in line or not line.strip()):
        return line
    return list(_kind(*_fields(line, hints.decimal), False)[1].values())


def _rows(
    blocks: Iterable[str], kinds: dict[_Kind, list[_Key]], by_sensor: bool, hints: Hints
) -> Iterator[Sequence[str]]:
    """Yield a row on the first of its lines, and then a blank line for each of the others."""
    row: dict[_Kind, dict[_Key, str]] = {}
    after: list[Sequence[str]] = []

    def finished() -> Iterator[Sequence[str]]:
        if row:
            parts = [(row.get(kind, {}), keys) for kind, keys in kinds.items()]
            yield [cells.get(key, "") for cells, keys in parts for key in keys]
        yield from after
        row.clear()
        after.clear()

    for block in blocks:
        lines = lines_of(block)
        for number, line in enumerate(lines, 1):
            own, cells = _kind(*_fields(line, hints.decimal), by_sensor)
            cut = number == len(lines) and not block.endswith("\n")
            kind = own if own in kinds else None if cut else _fullest(own, kinds)
            if kind is None or is_remark(line):
                after.append([line] if line.strip() and not is_remark(line) else line)
                continue
            if kind in row or not row:
                yield from finished()
            else:
                after.append("")
            row[kind] = cells
    yield from finished()
