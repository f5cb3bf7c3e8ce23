"""Sampling a sensor on a board into a labelled file, which is whole after every sample."""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO

from ..arrays import default_names
from ..errors import InputError
from ..progress import progress
from ..reading.names import is_label_name, key
from ..reading.notes import listing, quote
from .errors import BoardError
from .link import REMOTE, Board
from .wire import PATIENCE

MIN_RATE, MAX_RATE, MAX_BLOCK_RATE = 0.01, 2_000, 96_000
MAX_SAMPLES = 10**8
_MOST_LATE = 4  # periods; after a shorter pause, as for garbage collection, the board catches up
MARK = "\x1f"  # sets a sample apart from what the sensor's own code prints
_WORDS = {"None": "nan", "True": "1", "False": "0"}
# Safe in a cell without quotes, and no spreadsheet takes it for a formula.
_NAME = re.compile(r"\w[\w .+-]{0,59}(?<! )")
_NAME_RULE = "up to 60 letters, digits, spaces and _ . + -, starting with a letter or digit"
_RATE_IN_NAME = re.compile(r"_([\d.]+)Hz_\d+\.(csv|wav)$")
_REMEDIES = {
    "ImportError": "Copy the modules that it imports to the board, with `mpremote cp`.",
    "OSError": "Check the sensor's wiring, pins and address.",
}


@dataclass(frozen=True)
class Take:
    """What to record."""

    sensor: Path  # a MicroPython file that defines read(), and perhaps AXES
    label: str
    folder: Path
    rate: float  # samples a second
    seconds: float
    in_blocks: bool = False  # whether read() fills a buffer

    def __post_init__(self) -> None:
        if not _NAME.fullmatch(self.label):
            raise InputError(f"{quote(self.label)} cannot be a label. Use {_NAME_RULE}.")
        most = MAX_BLOCK_RATE if self.in_blocks else MAX_RATE
        if not MIN_RATE <= self.rate <= most:
            remedy = "" if self.in_blocks else " For more, write read(buffer), which fills a block."
            raise InputError(
                f"--rate is from {MIN_RATE} to {most:,} Hz, not {self.rate:g}.{remedy}"
            )
        if not 1 <= self.rate * self.seconds <= MAX_SAMPLES:
            raise InputError(
                f"{self.seconds:g} s at {self.rate:g} Hz is not between 1 and {MAX_SAMPLES:,} "
                "samples. Change --seconds."
            )
        for path in self.folder.glob("*Hz_*"):
            if (match := _RATE_IN_NAME.search(path.name)) and match[1] != f"{self.rate:g}":
                raise InputError(
                    f"{path} was recorded at {match[1]} Hz, and one model cannot mix rates. "
                    f"Give --rate {match[1]}, or another folder with -o."
                )

    @property
    def slots(self) -> int:
        return round(self.rate * self.seconds)


@dataclass
class Recording:
    """What was recorded. A slot is one period of the board's clock, and holds one sample."""

    take: Take
    path: Path
    axes: list[str]
    samples: int = 0
    slots: int = 0  # those that have passed
    gaps: list[range] = field(default_factory=list)  # runs of slots without a sample
    stopped_by: BaseException | None = None  # Ctrl-C, a lost link or a fault of the sensor

    @property
    def rate(self) -> float:
        return self.take.rate * self.samples / self.slots

    def skip_to(self, slot: int) -> bool:
        """Say whether there is a gap before `slot`, and note it."""
        gap, self.slots = range(self.slots, slot), slot
        if gap:
            self.gaps.append(gap)
        return bool(gap)


def record(board: Board, take: Take) -> Recording:
    """Record into a new file. Once that holds a sample, a fault is returned in `stopped_by`."""
    return recorder(board, take)()


def recorder(board: Board, take: Take) -> Callable[[], Recording]:
    """Start the sensor, and return a function that records from it as `record` does."""
    board.define(REMOTE / "record.py")
    with blaming(board, take.sensor):
        axes = checked_axes(take.sensor, *board.call("load_sensor", take.sensor.read_bytes()))
    return lambda: _record(board, take, axes)


def _record(board: Board, take: Take, axes: list[str]) -> Recording:
    with new_path(take, ".csv").open("w", buffering=1, encoding="utf-8", newline="") as file:
        recording = Recording(take, Path(file.name), axes)
        try:
            file.write(",".join([*axes, "label"]) + "\n")
            with blaming(board, take.sensor):
                _sample(board, recording, file)
        except (KeyboardInterrupt, InputError) as error:
            recording.stopped_by = error
    if not recording.samples:
        recording.path.unlink()
        raise recording.stopped_by or board.garbled("every sample")
    return recording


def _sample(board: Board, recording: Recording, file: TextIO) -> None:
    take, width = recording.take, len(recording.axes)

    def keep(line: str) -> None:
        slot, cells = _parse(line)
        if len(cells) != width or not recording.slots <= slot < take.slots:
            return  # not a sample, or a damaged one, which the next will show as a gap
        if recording.skip_to(slot):  # no window spans a missing reading
            file.write(",".join(["nan"] * width + [take.label]) + "\n")
        file.write(",".join([*cells, take.label]) + "\n")
        recording.samples, recording.slots = recording.samples + 1, slot + 1
        bar.update(recording.slots - bar.n)

    arguments = MARK, width, round(1e6 / take.rate), take.slots, _MOST_LATE
    with progress(f"Recording {take.label}", take.slots, "sample") as bar:
        board.stream("record_sensor", *arguments, on_line=keep, silence=PATIENCE + 1 / take.rate)
    recording.skip_to(take.slots)


def _parse(line: str) -> tuple[int, list[str]]:
    try:
        slot, *words = line.partition(MARK)[2].split()
        cells = [_WORDS.get(word, word) for word in words]
        return int(slot), [cell if math.isfinite(float(cell)) else "nan" for cell in cells]
    except ValueError:
        return -1, []


def checked_axes(sensor: Path, count: int, names: list[str]) -> list[str]:
    if not count:
        raise InputError(f"{sensor}: read() returned no readings.")
    names = names or default_names(count)
    if len(names) != count or len(set(map(key, names))) != count:
        raise InputError(
            f"{sensor}: read() returns {count} readings, so AXES needs {count} different names, "
            f"not {listing(names)}."
        )
    for name in names:
        if not _NAME.fullmatch(name) or name[0].isdigit() or is_label_name(name):
            raise InputError(
                f"{sensor}: {quote(name)} in AXES would not read back as the name of a reading. "
                "Use a plain word such as 'ax' or 'pressure'."
            )
    return names


def new_path(take: Take, suffix: str) -> Path:
    """Make an empty file with the first free name."""
    take.folder.mkdir(parents=True, exist_ok=True)
    stem = re.sub(r"\W", "_", take.label)  # the reader would pass over `notes 2...` as paperwork
    number = 1
    while True:
        path = take.folder / f"{stem}_{take.rate:g}Hz_{number:03}{suffix}"
        try:
            path.touch(exist_ok=False)
            return path
        except FileExistsError:
            number += 1


@contextmanager
def blaming(board: Board, sensor: Path) -> Iterator[None]:
    """Report an exception on the board as a fault of the sensor's file."""
    try:
        yield
    except BoardError as error:
        if not error.traceback:
            raise
        cause = error.traceback.strip().rpartition("\n")[2]
        remedy = _REMEDIES.get(cause.partition(":")[0], f"Try it with `mpremote run {sensor}`.")
        if board.facts.simulated and re.search("can't import name|'(machine|network)'", cause):
            remedy = "The simulated board has no pins or sensors. Give a real one's --port."
        raise InputError(f"{sensor}: on the board, {cause}. {remedy}") from error
