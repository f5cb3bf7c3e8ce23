"""What a CSV file's cells mean. It reads them as the host does, or else refuses them."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..kernels.records import Label

# Split when the module loads, as the words of a tuple would stay in RAM after it has left.
MISSING_TEXTS = " ? - na n/a #n/a <na> nan -nan null none".split(" ")  # noqa: SIM905
_LABEL_NAMES = "label class target species gesture activity".split()  # noqa: SIM905
_TIME_NAMES = "timestamp datetime date millis uptime epoch ticks".split()  # noqa: SIM905
MAY_GROUP = 1  # a flag: the point could stand between thousands
_DECIMAL = 2  # another: it could not


def split(text: str, mark: str) -> "list[str]":
    if '"' not in text:
        return [cell.strip() for cell in text.split(mark)]
    cells: list[str] = []
    for piece in text.split(mark):
        if cells and cells[-1].lstrip()[:1] == '"' and cells[-1].count('"') % 2:
            cells[-1] += mark + piece
        else:
            cells.append(piece)
    cells = [cell.strip() for cell in cells]
    return [
        cell[1:-1].replace('""', '"') if cell[:1] == cell[-1:] == '"' else cell for cell in cells
    ]


def layout(
    cells: "list[str]", features: "list[str]", mark: str
) -> "tuple[Sequence[int], int, bool]":
    """Return the readings' columns and the label's, and whether these cells are a header."""
    width = len(features)
    while len(cells) > width + 1 and not cells[-1]:  # trailing separators
        cells.pop()
    keys, wanted = list(map(_key, cells)), list(map(_key, features))
    if len(set(wanted)) < width:  # only their letter case tells some apart
        keys, wanted = cells, features
    if all(keys.count(name) == 1 for name in wanted):
        others = [at for at, name in enumerate(keys) if name not in wanted]
        others = [at for at in others if not (_names_time(keys[at]) or keys[at] in ("t", "time"))]
        labels = [at for at in others if keys[at].lower() in _LABEL_NAMES] or others
        if len(labels) > 1:
            raise ValueError("several columns could hold the label; call just one of them 'label'")
        if not labels:
            raise ValueError("it has no column for the label")
        return [keys.index(name) for name in wanted], labels[0], True
    first = int(_names_time(keys[0]) or len(cells) > width + 1 and is_time(cells[0]))
    if len(cells) != first + width + 1:
        raise ValueError("it needs %d readings and a label, or the features' names" % width)
    columns, header = range(first, first + width), True
    for at in columns:
        if cells[at] and is_number(cells[at], mark):
            header = False
        elif keys[at] in wanted and keys[at] != wanted[at - first] or keys[at] in _LABEL_NAMES:
            raise ValueError("column '%s' is out of place, and a feature has none" % cells[at])
    return columns, first + width, header and any(cells[first:-1])


def _key(name: str) -> str:
    return " ".join(name.lower().split())


def _names_time(name: str) -> bool:
    return name.replace("_", " ").split(" ")[0] in _TIME_NAMES


def is_time(text: str) -> bool:
    """Say whether this is a date, a clock time, or a Unix time in seconds or less."""
    whole = text.split(".")[0]
    if whole.isdigit():
        return len(whole) in (10, 13, 16, 19) and whole[0] in "12"
    return text[:1].isdigit() and (":" in text or text.count("-") + text.count("/") == 2)


def is_number(text: str, mark: str) -> bool:
    try:
        number_of(text, mark)
    except ValueError:
        return False
    return True


def number_of(text: str, mark: str) -> "float | None":
    if text.lower() in MISSING_TEXTS:
        return None
    if mark == ";":  # which goes with decimal commas
        text = text.replace(",", ".")
    whole = text.rstrip("0")[:-1] if text.rstrip("0")[-1:] == "." else text
    try:  # a float would round a long whole number
        return int(whole) if whole.lstrip("+-").isdigit() else float(text)
    except ValueError:
        raise ValueError("'%s' is not a number" % text)  # noqa: B904


def _around_point(text: str) -> "list[str]":
    return (text.lstrip("+-") + ".").split(".")[:2]


def point_kind(text: str) -> int:
    """Return what a number's point shows: MAY_GROUP, _DECIMAL, or 0 if it has none."""
    whole, fraction = _around_point(text)
    if len(fraction) == 3 and 0 < len(whole) < 4 and whole[0] != "0":
        return MAY_GROUP
    return _DECIMAL if fraction else 0


def label_of(text: str, labels: "list[Label]") -> "Label":
    if text in ("", "?"):
        raise ValueError("it has no label")
    for label in labels:
        if str(label) == text:
            return label
    for label in labels:  # Red and red are one class, but A and a are two
        if len(text) > 1 and _key(str(label)) == _key(text):
            return label
    if text.lower() in MISSING_TEXTS or not is_number(text, ";"):
        return text
    whole, fraction = _around_point(text)
    if (whole + fraction).isdigit():
        if whole[:1] == "0" and whole[1:] or fraction.strip("0") and fraction[-1] == "0":
            return text  # 007 is not 7, and 1.10 is not 1.1
        number = float(text) if fraction.strip("0") else int(text.split(".")[0] or 0)
        if isinstance(number, int) or str(number) == text:
            return number
    raise ValueError("the label '%s' cannot be kept as it is written" % text)
