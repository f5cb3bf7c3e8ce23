"""A model and its methods. docs/board.md describes them, and _open.py fills in its fields."""

import json

from ._parts import part

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ._calls.learn import Learner
    from ._calls.names import Names
    from ._calls.stream import Stream
    from .kernels.records import Call, Label, Readings, Words


class Model:
    """A classifier. Only `predict` is in RAM at first: the rest loads when it is first called."""

    # Machine code, or its bytecode. Each takes a reading for each feature.
    predict: "Callable[[Readings], Label]"
    classify: "Callable[[Readings], Label | None]"
    distance: "Callable[[Readings], int | None]"
    predict_proba: "Callable[[Readings], list[int]]"
    scores: "Callable[[Readings], list[int | None]]"

    kind: str
    labels: "list[Label]"
    kernel: str
    kernel_reason: str

    _features: bytes  # as JSON; empty if it leaves readings out or fills them in
    _fills: bool  # whether it does the latter
    _names: "Names | None"
    _width: int
    _threshold: "list[float]"  # holds one, and is shared with the plans
    _table: "Words"
    _coarseness: int
    _offsets: "list[int] | None"
    _projection: "Words | None"
    _recipe: "bytes | None"
    _rate: "bytes | None"
    _origin: "tuple[str | bytes, bytes] | None"  # its file and digest, if sections are left there
    _learner: "Learner | None"
    _saving: "list[str] | None"  # the path being saved, and those that handlers have asked for
    _stale: int  # not 0 while the table lacks something that has been learned

    @property
    def features(self) -> "list[str]":
        return json.loads(self._features or part("_calls.names").features(self))

    @property
    def threshold(self) -> float:
        """The distance past which `classify` gives None."""
        return self._threshold[0]

    @threshold.setter
    def threshold(self, value: float) -> None:
        self._threshold[0] = value + 0  # which refuses anything but a number

    def bind(self, buffer: "Readings") -> "Callable[[], int]":
        """Return a function that gives the label's index for what the buffer holds then."""
        return part("_calls.plans").bind(self, buffer)

    def learn(self, x: "Readings", label: "Label", half_life: "int | None" = None) -> None:
        """Add a row of readings to what the model knows of a label."""
        (self._learner or part("_calls.teach").load(self).learner(self)).learn(x, label, half_life)

    def learn_csv(
        self,
        path: object,
        progress: "Callable[[int], object] | None" = None,
        half_life: "int | None" = None,
    ) -> int:
        """Learn every row of a file or none, and return their number."""
        return part("_calls.teach").load(self).learn_csv(self, str(path), progress, half_life)

    def save(self, path: object) -> None:
        """Write the model's file, safely against a power cut."""
        if self._learner:
            return self._learner.save(str(path))
        part("_calls.save").save(self, str(path))

    def stream(self) -> "Stream":
        """Return what takes one sensor's samples, and gives a label for each window."""
        return part("_calls.stream").Stream(self)


def rescue(call: "Call", x: object) -> object:
    """Takes over from a method's first plan."""
    if isinstance(x, dict):
        return part("_calls.names").adopt(call, x)
    plans, served = part("_calls.plans"), False
    try:
        x, served = plans.adopt(call).rescue(call, x), True
        return x
    finally:
        plans.leave(served)  # readings that raise may well come again
