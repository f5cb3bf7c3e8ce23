# Leaves missing readings out of a model, so that the same kernel can score the rest.
from ._logs import constant_as_log, log2_spread, row_starts, set_constants

if False:
    from array import array
    from typing import Any


def table_without(model: "Any", lanes: tuple, whole: "Any" = None) -> "array":
    """Return a copy of the table in which these lanes add nothing, not even to the constants."""
    if model._projection:
        raise ValueError("a model of kind '%s' cannot skip a missing reading" % model.kind)
    table = (whole or model._table)[:]
    rows = row_starts(table)
    coarseness = model._coarseness
    logs = [
        constant_as_log(table[row], coarseness) - log2_spread(table, row, lanes) for row in rows
    ]
    set_constants(table, rows, logs, coarseness)
    at = table[1]
    while at < len(table):  # the watched row too
        next_row = at + 2 + 2 * (table[at + 1] & 0xFFFF)
        for term in range(at + 2, next_row, 2):
            if table[term] >> 5 & 2047 in lanes:
                table[term] = table[term] & 0xFFFF | 31  # w = 0, and a shift that drops no row
        at = next_row
    return table
