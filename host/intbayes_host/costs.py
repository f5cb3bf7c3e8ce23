"""What a model costs on a board, worked out from its table.

The constants were measured with MicroPython on QEMU's lx106, the ESP8266's core, not on a chip.
"""

from dataclasses import dataclass

from intbayes.kernels import layout

from .arrays import Label
from .modelfile import Model

# Instructions. tests/emulated/test_costs.py holds them to the shipped code.
_CALL = 630
_LANE = 23
_ROW = 12
_TERM = 18
_OUTPUT = 33
_PRODUCT = 18
_OFFSET_CALL = 55  # a model with offsets walks its lanes again,
_OFFSET_LANE = 13
_OFFSET = 64  # and converts again those that have one


@dataclass(frozen=True)
class Chip:
    """Bytes of heap on one family of chips, measured on official firmware in an emulator."""

    name: str
    free: int  # what stock firmware leaves at the least; an ESP32's heap grows on demand
    package: int  # the package's code and an empty model
    planned: int  # more, for a model whose `predict` has more steps than scoring
    stream: int  # more again, for a stream
    passing: int  # more, for a moment: the code that opens a model
    pointer: int = 4


CHIPS = {  # by sys.platform
    "esp8266": Chip("ESP8266", 32_000, 5_050, 3_050, 3_050, 7_700),
    "esp32": Chip("ESP32", 100_000, 5_600, 2_550, 4_100, 8_000),
    "rp2": Chip("RP2040", 180_000, 6_600, 5_300, 2_400, 8_000),  # its machine code is on the heap
}
_PLANNING = 5_000  # more again, for a moment, where there is more to plan
_NAMING = 1_000  # more than that, to take readings by name
_SHORT_HEAP = 50_000  # with less free, a board packs the names
_LEARNING = 6_000  # more than planning, for the code that learns and saves
SIMULATED = Chip("simulated", 0, 9_700, 4_900, 5_900, 12_500, pointer=8)


def coefficient_bytes(model: Model) -> int:
    """Return the RAM that the table and the projection take, which a budget limits."""
    return model.sections.size(layout.TAG_TABLE) + model.sections.size(layout.TAG_PROJECTION)


def worst_instructions(model: Model) -> int:
    """Estimate a whole `predict` of a list on an ESP8266, if no row is dropped early.

    Most readings take fewer. One that is far from every class takes further passes.
    """
    table, projection = model.sections.table, model.sections.projection
    lanes, terms = len(table.lanes), sum(len(row.terms) for row in table.rows)
    total = _CALL + _LANE * lanes + _ROW * len(table.rows) + _TERM * terms
    if projection:
        products = sum(len(output.weights) for output in projection.outputs)
        total += _OUTPUT * len(projection.outputs) + _PRODUCT * products
    if table.offsets:
        total += _OFFSET_CALL + _OFFSET_LANE * lanes + _OFFSET * sum(map(bool, table.offsets))
    return total


def chip_for(platform: str) -> Chip:
    """An unknown board is taken to be like the one that needs most."""
    return SIMULATED if platform in ("linux", "darwin") else CHIPS.get(platform, CHIPS["rp2"])


def heap_bytes(model: Model, chip: Chip = CHIPS["esp32"]) -> int:
    """Estimate the heap that the package and this model keep.

    That is for `predict`, or for one stream if the model has windows.
    """
    sections, table, block = model.sections, model.sections.table, 4 * chip.pointer
    work = 4 * (table.scores_end + len(table.rows))
    texts = [label.encode(errors="replace") for label in model.labels if isinstance(label, str)]
    sizes = [chip.package, coefficient_bytes(model), sections.size(layout.TAG_FEATURES) + 1]
    sizes += [_list_bytes(len(model.labels), chip), sections.size(layout.TAG_WINDOW)]
    sizes += [block + len(text) + 1 for text in texts]
    sizes += [block for label in model.labels if isinstance(label, float)]
    sizes += [work] * chip.name.startswith("ESP")  # the others have it on the stack
    if _is_planned(model):
        sizes.append(chip.planned)
    if table.offsets:
        sizes += [_list_bytes(len(table.offsets), chip), 4 * len(table.offsets)]
    if window := sections.window:
        sizes += [chip.stream, window.heap_bytes, 2 * work]
    return sum(-(-size // block) * block for size in sizes)


def peak_heap_bytes(model: Model, chip: Chip) -> int:
    """Estimate the free heap that a board needs to load this model and predict, or to verify it."""
    passing = chip.passing + _PLANNING * _is_planned(model) + 8 * len(model.features)
    return heap_bytes(model, chip) + passing + coefficient_bytes(model) // 5  # gaps in the heap


def named_heap_bytes(model: Model, chip: Chip) -> int:
    """Estimate the free heap that a board needs to load this model and predict from a dict."""
    names = sum(_name_bytes(name, chip) for name in model.used) + _NAMING
    row = _row_bytes(len(model.features), model.sections.inputs.absent, chip)
    return max(peak_heap_bytes(model, chip), _planning_bytes(model, chip) + names + row)


def learning_heap_bytes(model: Model, chip: Chip) -> int | None:
    """Estimate the same for learning one new label and saving, if the model can learn."""
    sections, table = model.sections, model.sections.size(layout.TAG_TABLE)
    if sections.means:  # a second table, beside the first
        state = max(sections.size(layout.TAG_ROOM), table) + table
    elif sections.statistics:
        state = table + 4 * (layout.CELL_SIZE + 2) * len(model.used) * (len(model.labels) + 1)
    else:
        return None
    return _planning_bytes(model, chip) + _LEARNING + state + 4 * len(model.features)


def _planning_bytes(model: Model, chip: Chip) -> int:
    kept = heap_bytes(model, chip) + chip.planned * (not _is_planned(model))
    return kept + chip.passing + _PLANNING + coefficient_bytes(model) // 5


def _name_bytes(name: str, chip: Chip) -> int:
    size = len(name.encode(errors="replace"))
    return size + (10 if chip.free < _SHORT_HEAP else 12 * chip.pointer)


def budget_for(chip: Chip, features: list[str], labels: list[Label], absent: float | None) -> int:
    """Return the bytes of coefficients with which a model of such rows fits a chip, by name too."""
    width = len(features)
    room = chip.free - chip.package - chip.planned - chip.passing - _PLANNING
    room -= sum(12 * chip.pointer + len(str(label)) for label in labels)
    column = 12 + 4 * min(len(labels) // 2, 8)  # few take fewer bytes of coefficients

    def most(fixed: int, each: float) -> float:
        """Every column that is kept takes `each` more bytes."""
        return max((room - fixed - each * width) / 1.2, (room - fixed) / (1.2 + each / column))

    name = sum(_name_bytes(each, chip) for each in features) / width
    text = 0 if absent is not None else sum(map(len, features)) / width + 3
    by_name = most(_NAMING + _row_bytes(width, absent, chip), name + text + 4)
    return int(min(most(8 * width, text + 4), by_name)) // 100 * 100


def _row_bytes(width: int, absent: float | None, chip: Chip) -> int:
    """A dict becomes a row, of bytes if possible."""
    return 2 * width * (1 if absent in range(-128, 128) else chip.pointer)


def _is_planned(model: Model) -> bool:
    sections = model.sections
    return bool(sections.projection or sections.table.offsets or sections.window)


def _list_bytes(items: int, chip: Chip) -> int:
    """A list that was read from JSON has doubled in size until its items fitted."""
    return chip.pointer << max(items - 1, 3).bit_length()
