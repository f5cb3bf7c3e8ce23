"""Finding events in a run of samples, with the board's own triggers."""

import hashlib
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from intbayes.kernels import layout

from ..arrays import Floats, Ints
from . import board_code, scoring
from .model import Model
from .window_section import Framed

_Span = tuple[int, int]  # the first frame, and their number
_NO_EVENT = layout.FARTHEST << layout.LABEL_BITS


@dataclass(frozen=True)
class Event:
    start: int  # the first sample
    end: int  # the one after the last
    given: int  # how many samples the board has taken when it gives the label
    label: int  # an index
    features: Floats


def find_events(model: Model, samples: Floats) -> list[Event]:
    """Return what a board would give for samples without a gap, after a reset."""
    recipe = model.sections.window
    assert isinstance(recipe, Framed)
    ends, rows = _framed(recipe, samples)
    asked: dict[_Span, int] = {}

    def note(span: _Span) -> int:
        asked[span] = len(asked)
        return _NO_EVENT

    # A trigger that finds nothing asks about every span that it could, so all are scored at once.
    if not len(ends) or list(_triggered(recipe, rows, note, 0)) or not asked:
        return []
    features = recipe.averaged(rows, *np.array(list(asked)).T)
    labels, distances = scoring.verdicts(model.sections, features, np.arange(len(features)))
    nearest = distances.clip(max=layout.FARTHEST).astype(np.int64)
    answers = (nearest << layout.LABEL_BITS | labels).tolist()
    found = _triggered(recipe, rows, lambda span: answers[asked[span]], model.threshold)
    return [
        Event(*_samples(recipe, ends, span), int(ends[now]), int(labels[at]), features[at])
        for now, span in found
        for at in [asked[span]]
    ]


def with_threshold(model: Model, threshold: int) -> Model:
    """Return the same model, but for the distance past which nothing is an event."""
    body = bytearray(model.data[: -layout.DIGEST_SIZE])
    *fields, _ = struct.unpack_from(layout.FILE_HEADER, body)
    struct.pack_into(layout.FILE_HEADER, body, 0, *fields, threshold)
    return Model(bytes(body) + hashlib.sha256(body).digest()[: layout.DIGEST_SIZE])


def bursts(recipe: Framed, samples: Floats) -> list[tuple[int, int]]:
    """Return the start and end of each span that a model which accepts anything would give."""
    ends, rows = _framed(recipe, samples)
    anything = recipe.spans.background + 1
    found = _triggered(recipe, rows, lambda span: anything, 0)
    return [_samples(recipe, ends, span) for _, span in found]


def _samples(recipe: Framed, ends: Ints, span: _Span) -> tuple[int, int]:
    first, count = span
    return int(ends[first]) - recipe.size, int(ends[first + count - 1])


def _framed(recipe: Framed, samples: Floats) -> tuple[Ints, Ints]:
    ends = np.arange(recipe.size, len(samples) + 1, recipe.step)
    return ends, recipe.rows(recipe.centred(samples), ends)


def _triggered(
    recipe: Framed, rows: Ints, weigh: Callable[[_Span], int], threshold: int
) -> Iterator[tuple[int, _Span]]:
    """Yield the frame at which each event is given, and its span."""
    width = len(recipe.features)
    state = board_code.Framing(recipe.to_bytes(), width).state
    frames = [0] * state[layout.FRAMES_END]
    now, span = 0, (0, 0)

    def describe(*arguments: int) -> None:
        nonlocal span
        back, count = arguments[-2:]
        span = now - back, count

    signal = board_code.Signal(
        state=state,
        samples=[],
        frames=frames,
        area=None,
        features=[],
        trial=[],
        store=describe,
        measure=describe,
        summarize=describe,
        spectrum=None,
        describe=describe,
        trigger=describe,
        predict=lambda: span,
        weigh=lambda: weigh(span),
        answer=[0],
        far=board_code.far(width),
        threshold=[threshold],
    )
    pauses = recipe.spans.trigger == layout.AFTER_PAUSE
    trigger = board_code.after_pause if pauses else board_code.best_match
    for now, level in enumerate(rows[:, layout.FRAME_LEVEL].tolist()):
        ends_hop = board_code.advance(state)
        frames[state[layout.FRAMES_NEWEST] + layout.FRAME_LEVEL] = level
        if ends_hop and trigger(signal):
            yield now, span
