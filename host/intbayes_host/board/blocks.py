"""Recording from a microphone or a fast sensor, whose read() fills a buffer."""

import ast
import base64
import wave
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..progress import progress
from .link import REMOTE, Board
from .recording import MARK, Recording, Take, blaming, checked_axes, new_path
from .wire import PATIENCE

_BLOCK = 768  # bytes at the most
_BLOCK_SECONDS = 0.05  # and no longer than this, as a sensor's FIFO is small
_LINK = 5_000  # bytes a second that 115,200 baud carries as base64, with time to spare
_SLOW = 1.05  # times as long as its rate says, a recording has lost samples


@dataclass(frozen=True)
class _Format:
    bits: int
    byteorder: str
    axes: list[str]  # none for sound

    @property
    def sample_bytes(self) -> int:
        return self.bits // 8 * max(len(self.axes), 1)


def declared(sensor: Path) -> tuple[bool, float]:
    """Say whether the file's read() takes a buffer, and return its RATE or 0. It is not run."""
    in_blocks, rate = False, 0.0
    with suppress(SyntaxError, ValueError, RecursionError):  # the board will say what is wrong
        for node in ast.parse(sensor.read_bytes()).body:
            match node:
                case ast.FunctionDef("read", arguments):
                    in_blocks = len(arguments.args) > len(arguments.defaults)
                case ast.Assign([ast.Name("read")], ast.Attribute(attr="readinto")):
                    in_blocks = True
                case ast.Assign([ast.Name("RATE")], ast.Constant(int(value) | float(value))):
                    rate = value
    return in_blocks, rate


def block_recorder(board: Board, take: Take) -> Callable[[], Recording]:
    """Start the sensor, and return a function that records from it into a new file."""
    board.define(REMOTE / "record_blocks.py")
    with blaming(board, take.sensor):
        bits, byteorder, names = board.call("load_block_sensor", take.sensor.read_bytes())
    if bits not in ("16", "32") or byteorder not in ("little", "big"):
        raise InputError(f"{take.sensor}: BITS is 16 or 32, and BYTEORDER 'little' or 'big'.")
    form = _Format(int(bits), byteorder, names and checked_axes(take.sensor, len(names), names))
    return lambda: _record(board, take, form)


def _record(board: Board, take: Take, form: _Format) -> Recording:
    samples = max(min(_BLOCK // form.sample_bytes, int(take.rate * _BLOCK_SECONDS)), 1)
    size, count = samples * form.sample_bytes, -(-take.slots // samples)
    blocks: list[bytes] = []
    told: dict[str, int] = {}

    def keep(line: str) -> None:
        with suppress(ValueError):  # a damaged block, after which no other is in its turn
            match line.partition(MARK)[2].split():
                case ["room" | "time" as name, number]:
                    told[name] = int(number)
                case [number, total, text] if int(number) == len(blocks):
                    block = base64.b64decode(text)
                    if (len(block), sum(block)) == (size, int(total)):
                        blocks.append(block)
                        bar.update()

    at_once = take.rate * form.sample_bytes <= _LINK
    arguments = MARK, size, count, round(1e6 * samples / take.rate), at_once
    silence = PATIENCE + (samples / take.rate if at_once else 2 * take.seconds)
    stopped_by: BaseException | None = None
    try:
        with (
            blaming(board, take.sensor),
            progress(f"Recording {take.label}", count, "block") as bar,
        ):
            board.stream("record_blocks", *arguments, on_line=keep, silence=silence)
        if "room" in told:
            raise InputError(
                f"The link is too slow for this sensor, and the board has room for "
                f"{0.9 * told['room'] * samples / take.rate:.2g} s of it. Give fewer --seconds, "
                "and --takes for more."
            )
        if len(blocks) < count:
            raise board.garbled("the recording")
    except (KeyboardInterrupt, InputError) as error:
        if not blocks:
            raise
        stopped_by = error
    data = b"".join(blocks)[: take.slots * form.sample_bytes]
    kept = len(data) // form.sample_bytes
    path = _save(take, form, data)
    recording = Recording(take, path, form.axes or ["sound"], kept, kept, stopped_by=stopped_by)
    slots = round(told.get("time", 0) * take.rate / 1e6)
    if slots > _SLOW * (count + 1) * samples:
        recording.skip_to(slots)
    return recording


def _save(take: Take, form: _Format, data: bytes) -> Path:
    """Write sound as WAV, and named axes as CSV. Either is read in the units of `push_block`."""
    readings = np.frombuffer(data, f"{'>' if form.byteorder == 'big' else '<'}i{form.bits // 8}")
    path = new_path(take, ".csv" if form.axes else ".wav")
    if form.axes:
        values = readings if form.bits == 16 else (readings >> 8) / 256
        rows = values.reshape(-1, len(form.axes)).tolist()
        lines = [[*form.axes, "label"], *([*map(str, row), take.label] for row in rows)]
        path.write_text("".join(",".join(line) + "\n" for line in lines), encoding="utf-8")
    else:
        with wave.open(str(path), "wb") as file:
            file.setparams((1, form.bits // 8, max(round(take.rate), 1), 0, "NONE", ""))
            file.writeframes(readings.astype(readings.dtype.newbyteorder("=")).tobytes())
    return path
