"""Tables, plans and readings for the cases."""

import struct
from array import array

import intbayes_host
from intbayes import _open, _read
from intbayes._calls.plans import Route
from intbayes.kernels.layout import FIRST_LANE, HALF, LANE_SHIFT, POINT_BIAS
from tools.emulation.plans import plan_of

METHODS = "predict", "bind", "classify", "distance", "predict_proba", "scores"
INT_RANGES = {
    "b": (-(2**7), 2**7 - 1),
    "B": (0, 2**8 - 1),
    "h": (-(2**15), 2**15 - 1),
    "H": (0, 2**16 - 1),
    "i": (-(2**31), 2**31 - 1),
    "list": (-(2**30), 2**30 - 1),
}


def bare_model(width, lanes, rows, guess=1 << 24, offsets=None, coarseness=0):
    """Return a model of (point, position) lanes and (constant, [(lane, shift, w, mean)]) rows."""
    words = [POINT_BIAS - point << HALF | position for point, position in lanes]
    for label, (constant, terms) in enumerate(rows):
        words += constant, label << HALF | len(terms)
        for lane, shift, w, mean in terms:
            words += w << HALF | FIRST_LANE + lane << LANE_SHIFT | shift, mean
    first = FIRST_LANE + len(lanes)
    header = [width, first, FIRST_LANE + len(words), first, first + len(rows), guess]
    model = _open.new_model(None)
    model._width = width
    model._table, model.labels = array("i", header + words), list(range(len(rows)))
    model._offsets, model._coarseness, model.threshold = offsets, coarseness, 3000
    _read.check_table(model._table, len(rows))
    return model


def on_board(X, y, kind):
    return intbayes_host.fit(X, y, kind).on_board


def fixed_plan(table, *orders):
    """Return the plan of a call that is not one of the model's answers."""
    return plan_of(Route(_open.new_model(None), "push", fixed=(table, 0, list(orders))))


def in_30_bits(value):
    """Return the float that an ESP8266 would hold."""
    [bits] = struct.unpack("<I", array("f", [value]))
    return struct.unpack("<f", struct.pack("<I", bits & ~3))[0]


def every_container(floats, ints):
    """Return the readings in each container that machine code reads, clipped to its range."""
    clipped = {
        code: [min(max(x, low), high) for x in ints] for code, (low, high) in INT_RANGES.items()
    }
    small = clipped.pop("list")
    short = [in_30_bits(value) for value in floats]
    mixed = [pair[at % 2] for at, pair in enumerate(zip(short, small, strict=True))]
    arrays = [array(code, values) for code, values in clipped.items()]
    sequences = [kind(items) for kind in (list, tuple) for items in (short, small, mixed)]
    return [array("f", floats), bytearray(clipped["B"]), *arrays, *sequences]
