"""What a model costs on a board, worked out from its table.

The constants were measured with MicroPython on QEMU's lx106, the ESP8266's core, not on a chip.
"""

from intbayes.kernels import layout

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
_OFFSET = 80  # and converts again those that have one

# Bytes of heap that stay taken, on whichever of ESP8266 and ESP32 needs more.
_PACKAGE = 4_500
_PROJECTION_CODE = 4_650
_OFFSET_CODE = 5_500
_BLOCK = 16  # the heap's unit
_WINDOW_CODE = 8_500
_LOADING = 9_200  # more, for a moment: the code that reads the file, or that verifies a deploy
_SAMPLE = 32  # for each feature of the check samples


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


def heap_bytes(model: Model) -> int:
    """Estimate the heap that the package and this model keep on a 32-bit board.

    That is for `predict`, or for one stream if the model has windows.
    """
    sections, table = model.sections, model.sections.table
    work = 4 * table.scores_end
    texts = [label.encode() for label in model.labels if isinstance(label, str)]
    sizes = [_PACKAGE, coefficient_bytes(model), work, sections.size(layout.TAG_FEATURES) + 1]
    sizes += [_list_bytes(len(model.labels)), sections.size(layout.TAG_WINDOW)]
    sizes += [_BLOCK + len(text) + 1 for text in texts]
    sizes += [_BLOCK for label in model.labels if isinstance(label, float)]
    if sections.projection:
        sizes += [_PROJECTION_CODE, 4 * table.rows_start]  # with a copy of the lanes
    if table.offsets:
        sizes += [_OFFSET_CODE, work, _list_bytes(len(table.offsets)), 8 * len(model.features)]
    if window := sections.window:
        sizes += [_WINDOW_CODE, 4 * window.length * len(window.axes)]
    return sum(-(-size // _BLOCK) * _BLOCK for size in sizes)


def peak_heap_bytes(model: Model) -> int:
    """Estimate the free heap that a board needs to load this model and verify it."""
    return heap_bytes(model) + _LOADING + _SAMPLE * len(model.features)


def _list_bytes(items: int) -> int:
    """A list that was read from JSON has doubled in size until its items fitted."""
    return 4 << max(items - 1, 3).bit_length()
