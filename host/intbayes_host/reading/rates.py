"""Each file's sample rate: from its header, or else its clock, or else its name."""

import numpy as np

from ..arrays import Floats
from .cells import word_indexes
from .clocks import TIME_OF_DAY, clock_rate, named_rate, time_unit
from .column import Column
from .leaks import INTERVAL, TIME, leak_reason
from .sheet import Sheet
from .sources import display_name

_ROWS = 2000  # of each file


def file_rates(sheet: Sheet, spare: list[Column], given: float | None) -> dict[str, float]:
    """Return the rate in hertz of each file that tells it, or the one `given` for all."""
    reasons = {column: leak_reason(column, sheet.has_header) for column in spare}
    clocks = [(c, time_unit(c.name)) for c, why in reasons.items() if why in (TIME, INTERVAL)]
    clocks.sort(key=lambda clock: not clock[1])  # a stated unit first
    ends, rates = [*sheet.starts[1:], len(sheet.cells)], {}
    for path, stated, start, end in zip(sheet.paths, sheet.rates, sheet.starts, ends, strict=True):
        rate = given or stated
        for column, unit in clocks:
            cells = column.cells[start : min(end, start + _ROWS)]
            if not rate and column.is_text:
                rate = clock_rate(_seconds(cells, column), 1)
            elif not rate:
                times = cells[np.isfinite(cells)]
                rate = clock_rate(times.cumsum() if reasons[column] == INTERVAL else times, unit)
        if rate := rate or named_rate(path):
            rates[display_name(path)] = rate
    return rates


def _seconds(cells: Floats, column: Column) -> Floats:
    texts = (column.vocabulary.texts[at] for at in word_indexes(cells).tolist() if at >= 0)
    times = filter(None, map(TIME_OF_DAY.search, texts))
    return np.array([3600 * int(time[1]) + 60 * int(time[2]) + float(time[3]) for time in times])
