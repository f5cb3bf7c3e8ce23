"""Sets up a stream for version 2 of the recipe, and then leaves RAM."""

from .._machine import TARGET, refusal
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
)
from ..kernels.records import NamedTuple
from .framing import Framing, active_part, far, fft_area, zeros

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._model import Model
    from ..kernels.records import Function, Number, Words  # noqa: F401
    from .steps import Order

Signal = NamedTuple(
    "Signal",
    [
        ("state", "Words"),
        ("samples", "Words"),
        ("frames", "Words"),
        ("area", "Words | None"),  # for the FFT
        ("features", "Words"),  # of the last window or event
        ("trial", "Words"),  # those of a span that may be an event
        ("store", "Function"),  # for `relay`
        ("measure", "Function"),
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


def kernel_for(model: "Model", home: str, name: str) -> "Function":
    if TARGET != "xtensa":
        return part("_calls.plans").best_kernel(model, home, name)
    # An ESP8266 has room for two. To ask `plans` for more in vain would keep that in its heap.
    if name in ("describe", "measure") and model.kernel == "native":
        try:
            return getattr(part("kernels.native." + name), name)
        except (ImportError, MemoryError, ValueError) as error:
            model.kernel_reason += "; %s runs as bytecode (%s)" % (name, refusal(error))
    return getattr(part("kernels." + home), name)


def first_step(model: "Model", features: "Words") -> "Order":
    """Return the step that takes each sample. Its data is the stream's Signal."""
    framing = Framing(model._window or b"", model._width)
    state, trigger, plans = framing.state, framing.trigger, part("_calls.plans")
    size, bands = state[FRAMES_SIZE], state[FRAMES_BANDS]
    # The largest array comes first, while the heap is in one piece.
    frames, trial = zeros(state[FRAMES_END]), zeros(len(features)) if trigger else features
    predict = weigh = plans.prepared(plans.Route(model, "predict", True, features))
    if trigger:
        weigh = plans.prepared(plans.Route(model, "weigh", True, trial))
    relayed = TARGET == "xtensa"
    if relayed and model.kernel == "native":  # there, room goes to the kernels that ask first
        plans.kernel(model, True, "recipe2", "relay")
    describe = kernel_for(model, "recipe2", "describe")
    signal = Signal(
        state=state,
        samples=zeros(size * len(framing.scales)),
        frames=frames,
        area=fft_area(size, framing.edges) if bands else None,
        features=features,
        trial=trial,
        describe=describe,
        measure=kernel_for(model, "recipe2", "measure"),
        store=kernel_for(model, "recipe2", "recipe2") if relayed else predict,
        summarize=kernel_for(model, "recipe2", "summarize"),
        spectrum=kernel_for(model, "recipe2_bands", "spectrum") if bands else None,
        trigger=kernel_for(model, "recipe2_events" if trigger else "recipe2", _TRIGGERS[trigger]),
        predict=predict,
        weigh=weigh,
        answer=[0],
        far=far(model._width),
        threshold=model._threshold,
    )
    return "recipe2", "relay" if relayed else "recipe2", signal, True


def take(model: "Model", signal: Signal) -> None:
    """Describe the frames since the last reset, as training describes a take."""
    state = signal.state
    seen, width = min(state[RUN_SEEN], MAX_SPAN), state[FRAMES_WIDTH]
    if not seen:
        raise ValueError("a take needs at least %d samples" % state[FRAMES_SIZE])
    first, count = 0, seen
    if Framing(model._window or b"", model._width).trigger == AFTER_PAUSE:
        rows = range(state[FRAMES_NEWEST] - (seen - 1) * width, state[FRAMES_NEWEST] + 1, width)
        levels = [signal.frames[row + FRAME_LEVEL] for row in rows]
        first, count, _ = active_part(levels, state[FRAMES_WAIT])
    signal.describe(state, signal.frames, signal.features, seen - 1 - first, count)
