"""The part of a stream that follows version 2 of the recipe."""

from array import array

from .._parts import part
from ..kernels.layout import (
    AFTER_PAUSE,
    FRAME_LEVEL,
    FRAMES_BANDS,
    FRAMES_END,
    FRAMES_NEWEST,
    FRAMES_SIZE,
    FRAMES_WAIT,
    FRAMES_WIDTH,
    MAX_SPAN,
    RUN_SEEN,
    RUN_SIZE,
)
from ..kernels.records import NamedTuple
from .framing import Framing, active_part, far, fft_area, zeros

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._model import Model
    from ..kernels.records import Function, Number, Words  # noqa: F401

Signal = NamedTuple(
    "Signal",
    [
        ("state", "Words"),
        ("samples", "Words"),
        ("frames", "Words"),
        ("area", "Words | None"),  # for the FFT
        ("features", "Words"),  # of the last window or event
        ("trial", "Words"),  # those of a span that may be an event
        ("summarize", "Function"),
        ("spectrum", "Function | None"),
        ("describe", "Function"),
        ("trigger", "Function"),  # runs after each hop, and gives a label or None
        ("predict", "Function"),  # of `features`
        ("weigh", "Function"),  # of `trial`
        ("answer", "list[int]"),  # holds one, which machine code can then read as an int
        ("far", "int"),
        ("threshold", "list[Number]"),
    ],
)

_TRIGGERS = "each_window", "after_pause", "best_match"


class Frames:
    def __init__(self, model: "Model", features: "Words") -> None:
        framing = Framing(model._window or b"", model._width)
        self.length, self.hop, self.scales = framing.length, framing.hop, framing.scales
        self._trigger = trigger = framing.trigger
        state, plans = framing.state, part("_calls.plans")
        size, bands = state[FRAMES_SIZE], state[FRAMES_BANDS]
        # An ESP8266 gives its room for machine code to those who ask first.
        predict = weigh = plans.prepared(plans.Route(model, "predict", True, features))
        trial = zeros(len(features)) if trigger else features
        if trigger:
            weigh = plans.prepared(plans.Route(model, "weigh", True, trial))
        describe = plans.best_kernel(model, "recipe2", "describe")
        self.signal = Signal(
            state=state,
            samples=zeros(size * len(self.scales)),
            frames=zeros(state[FRAMES_END]),
            area=fft_area(size, framing.edges) if bands else None,
            features=features,
            trial=trial,
            summarize=plans.best_kernel(model, "recipe2", "summarize"),
            spectrum=plans.best_kernel(model, "recipe2_bands", "spectrum") if bands else None,
            describe=describe,
            trigger=plans.best_kernel(
                model, "recipe2_events" if trigger else "recipe2", _TRIGGERS[trigger]
            ),
            predict=predict,
            weigh=weigh,
            answer=[0],
            far=far(model._width),
            threshold=model._threshold,
        )

    def reset(self) -> None:
        state = self.signal.state
        for word in range(RUN_SIZE):
            state[word] = state[RUN_SIZE + word]

    def take(self) -> None:
        """Describe the frames since the last reset, as training describes a take."""
        signal = self.signal
        state = signal.state
        seen, width = min(state[RUN_SEEN], MAX_SPAN), state[FRAMES_WIDTH]
        if not seen:
            raise ValueError("a take needs at least %d samples" % state[FRAMES_SIZE])
        first, count = 0, seen
        if self._trigger == AFTER_PAUSE:
            rows = range(state[FRAMES_NEWEST] - (seen - 1) * width, state[FRAMES_NEWEST] + 1, width)
            levels = array("i", (signal.frames[row + FRAME_LEVEL] for row in rows))
            first, count, _ = active_part(levels, state[FRAMES_WAIT])
        signal.describe(state, signal.frames, signal.features, seen - 1 - first, count)
