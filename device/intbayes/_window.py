# From raw samples to a label for each window. Models without windows never load this.
from array import array
from struct import unpack_from

from . import Model, _module, const
from ._job import reader

if False:
    from typing import Any, Callable

VERSION = const(1)
HEADER = "<BBHH"  # version, axes, length, hop
AXIS = "<bi"  # binary point, centre in counts
FEATURES = const(5)  # for each axis
MAX_AXES = const(64)
MIN_LENGTH = const(4)
MAX_LENGTH = const(4096)
_HEADER_SIZE = const(6)
_AXIS_SIZE = const(5)

_DUE = const(5)  # see _window_kernel.py
_SCALES = const(6)
_FIRST_LANE = const(6)
_BIAS = const(1 << 29)


def recipe(model: "Any") -> "tuple[int, int, list]":
    """Return a model's window length, its hop, and (point, centre) for each axis."""
    data = model._window
    if not data:
        raise ValueError("this model has no windows; train it with --window, or use predict")
    if data[0] > VERSION:
        raise ValueError("this model's windows are newer than this intbayes; upgrade the package")
    axes, rest = divmod(len(data) - _HEADER_SIZE, _AXIS_SIZE)
    if 0 < axes <= MAX_AXES and not rest and axes * FEATURES == model._width:
        version, stated, length, hop = unpack_from(HEADER, data)
        scales = [unpack_from(AXIS, data, _HEADER_SIZE + _AXIS_SIZE * at) for at in range(axes)]
        if (
            (version, stated) == (VERSION, axes)
            and MIN_LENGTH <= length <= MAX_LENGTH
            and hop
            and all(-98 <= point <= 126 and abs(centre) < _BIAS for point, centre in scales)
        ):
            return length, hop, scales
    raise ValueError("this model's window recipe does not fit it; train it again")


def state_header(length: int, scales: list) -> list:
    """Return the words of an empty window's state that come before its samples."""
    ring = _SCALES + 3 * len(scales)
    words = [len(scales), length, ring, ring + length * len(scales), ring, length]
    for point, centre in scales:
        words += min(max(point, 0), 29), min(max(-point, 0), 16), centre + _BIAS
    return words


def _converter(model: "Any", scales: list) -> "Any":
    """Return a model with a lane for each axis, and one row that costs nothing to score."""
    converter: "Any" = Model()
    converter.kernel, converter._blank_job = model.kernel, model._blank_job
    converter._width, converter._coarseness = len(scales), 0
    row = _FIRST_LANE + len(scales)
    lanes = [128 - scale[0] << 16 | at for at, scale in enumerate(scales)]
    header = [len(scales), row, row + 4, row, row + 1, 1]
    converter._table = array("i", header + lanes + [0, 1, _FIRST_LANE << 5 | 31, 0])
    return converter


class Stream:
    """One sensor's latest samples. docs/windows.md describes the methods."""

    _blocks: "Any" = None

    def __init__(self, model: "Any") -> None:
        self.length, self.hop, scales = recipe(model)
        self.axes = len(scales)
        self.features = array("i", bytes(4 * model._width))
        self._model = model
        self._predict = model.bind(self.features)
        self._sample = [0] * self.axes
        header = state_header(self.length, scales)
        self._state = array("i", range(len(header) + self.length * self.axes))
        self._state[: len(header)] = array("i", header)
        viper = _module("_viper")
        load = viper.plain if model.kernel == "bytecode" else viper.fastest
        self._kernel = load("_window_kernel")
        self._convert, job = reader(_converter(model, scales), (None,))
        self._job = job
        # What the kernel's `push` needs, led by the type of sample that the job is set up for.
        self._parts = [list, job.box, job.run, self._kernel["store"], self._state, job.work]
        Stream._push = self._kernel["push"]  # type: ignore[attr-defined]
        self.push = self._push  # type: ignore[attr-defined]

    def reset(self) -> None:
        self._state[_DUE] = self.length

    def push_block(self, block: "Any", byteorder: "str | None" = None, each: "Any" = None) -> "Any":
        if not self._blocks:
            self._blocks = _module("_window_blocks").Blocks(self)
        return self._blocks.push(block, byteorder, each)

    def _listed(self, values: "Any", start: int) -> list:
        sample = self._sample
        for axis in range(self.axes):
            sample[axis] = values[start + axis]
        return sample

    def _switch(self, sample: "Any") -> None:
        """Convert a sample of another type than the last."""
        if sample.__class__ is tuple and len(sample) == self.axes:
            sample = self._listed(sample, 0)
        self._parts[0] = None  # in case the sample is refused
        self._convert(sample)
        self._parts[0] = self._job.box[0].__class__

    def _pushed(self) -> "Any":
        if self._job.work[0]:  # _exact.py has converted the sample
            spare = self._job.spare
            if spare.missing:  # as in training, no window spans a missing reading
                self.reset()
                return None
            if not self._kernel["store"](self._state, spare.work):
                return None
        return self._label()

    def _label(self) -> "Any":
        self._state[_DUE] = self.hop
        for axis in range(self.axes):
            self._kernel["describe"](self._state, axis, self.features)
        return self._model.labels[self._predict()]


def stream(model: "Any") -> "Callable[[], Stream]":
    recipe(model)
    return lambda: Stream(model)
