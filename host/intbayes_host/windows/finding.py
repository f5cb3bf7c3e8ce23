"""The events in a table of raw samples."""

from dataclasses import replace

import numpy as np

from ..modelfile import Model
from ..modelfile.events import Event, find_events
from ..modelfile.window_section import Framed
from ..reading import Table
from .cutting import runs
from .rates import require_rate


def events_in(model: Model, table: Table) -> list[Event]:
    """Return the events that a board would give if it were reset at every file, pause and gap.

    After each run the last reading is held, so that an event at its very end is given too.
    """
    recipe = model.sections.window
    assert isinstance(recipe, Framed)
    require_rate(table.rates, model.sections.rate)
    held = recipe.size + recipe.hop + (recipe.spans.wait + 2) * recipe.step
    events = []
    for start, size in zip(*(part.tolist() for part in runs(replace(table, y=None))), strict=True):
        samples = table.X[start : start + size]
        if not np.isnan(samples[0]).any():
            events += [
                replace(event, start=start + event.start, end=start + min(event.end, size))
                for event in find_events(model, np.pad(samples, ((0, held), (0, 0)), "edge"))
                if event.start + event.end < 2 * size + recipe.size
            ]
    return events
