"""Chooses between machine code and bytecode, for the kernels that a stream calls itself."""

from .._machine import TARGET, refusal
from .._parts import part

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._model import Model
    from ..kernels.records import Function

# Those for which it may have room beside a stream's steps: two with frames, or else one feed.
ON_ESP8266 = "describe", "measure", "feed_bytes", "feed_items"


def kernel_for(model: "Model", home: str, name: str) -> "Function":
    if TARGET != "xtensa":
        return part("_calls.plans").best_kernel(model, home, name)
    # To ask `plans` would bring that into an ESP8266's heap, which has no room for it by now.
    if name in ON_ESP8266 and model.kernel == "native":
        try:
            return getattr(part("kernels.native." + name), name)
        except (ImportError, MemoryError, ValueError) as error:
            model.kernel_reason += "; %s runs as bytecode (%s)" % (name, refusal(error))
    return getattr(part("kernels." + home), name)
