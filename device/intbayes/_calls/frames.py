"""Sets up a stream for version 2 of the recipe, and then leaves RAM."""

from .._machine import TARGET
from ..kernels.layout import FRAMES_BANDS, FRAMES_END, FRAMES_SIZE
from ..kernels.records import NamedTuple
from .framing import Framing, far, fft_area, zeros
from .stream_kernels import kernel_for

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


def new_signal(
    model: "Model", features: "Words", trial: "Words", predict: "Function", weigh: "Function"
) -> Signal:
    framing = Framing(model._recipe or b"", model._width)
    state, trigger = framing.state, framing.trigger
    size, bands = state[FRAMES_SIZE], state[FRAMES_BANDS]
    frames = zeros(state[FRAMES_END])  # the largest, so first
    describe = kernel_for(model, "recipe2", "describe")  # which needs an ESP8266's room most
    return Signal(
        state=state,
        samples=zeros(size * len(framing.scales)),
        frames=frames,
        area=fft_area(size, framing.edges) if bands else None,
        features=features,
        trial=trial,
        describe=describe,
        measure=kernel_for(model, "recipe2", "measure"),
        store=kernel_for(model, "recipe2", "recipe2") if TARGET == "xtensa" else predict,
        summarize=kernel_for(model, "recipe2", "summarize"),
        spectrum=kernel_for(model, "recipe2_bands", "spectrum") if bands else None,
        trigger=kernel_for(model, "recipe2_events" if trigger else "recipe2", _TRIGGERS[trigger]),
        predict=predict,
        weigh=weigh,
        answer=[0],
        far=far(model._width),
        threshold=model._threshold,
    )
