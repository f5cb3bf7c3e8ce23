"""WAV files as recordings, with a column for each channel.

Whatever the file's depth, a reading is in the units of 16-bit sound: full scale is 32,768.
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from ..errors import InputError
from ..limits import MAX_FILE_BYTES
from ..progress import progress
from .notes import Notes, listing, quote

SUFFIX = ".wav"
FULL_SCALE = 2**15
_FRACTION = 2**8  # a board keeps 24 bits of a reading
_MOST_READINGS = MAX_FILE_BYTES // 8  # in all the files, as floats
_CLIPPED = 0.01  # of a file's readings at full scale are worth a remark


@dataclass(frozen=True)
class Sounds:
    paths: list[str]  # of the files that hold any
    channels: list[str]
    X: Floats
    starts: list[int]
    rates: dict[str, float]

    @property
    def name(self) -> str:
        return self.paths[0] + f" and {len(self.paths) - 1} more" * (len(self.paths) > 1)

    def only(self, names: Sequence[str]) -> "Sounds":
        """Return those channels. A file's only channel stands in for any one name."""
        if list(names) == self.channels or len(names) == len(self.channels) == 1:
            return replace(self, channels=list(names))
        if absent := [name for name in names if name not in self.channels]:
            raise InputError(
                f"{self.name}: no channel {quote(absent[0])}; it has {listing(self.channels)}."
            )
        places = [self.channels.index(name) for name in names]
        return replace(self, channels=list(names), X=self.X[:, places])

    def file_indexes(self) -> NDArray[np.intp]:
        """Return each row's index into `paths`."""
        return np.repeat(np.arange(len(self.paths)), np.diff([*self.starts, len(self.X)]))


def read_sounds(found: Sequence[str], notes: Notes, rate: float | None) -> Sounds | None:
    """Return None if the files hold tables instead."""
    paths = [path for path in found if path.lower().endswith(SUFFIX)]
    if not paths:
        return None
    if others := sorted(set(found) - set(paths)):
        raise InputError(
            f"{others[0]} is a table, but {paths[0]} is sound. Name the files of one sort."
        )
    parts: dict[str, Floats] = {}
    rates, room = {}, _MOST_READINGS
    with progress("Reading", len(paths), "file") as bar:
        for path in paths:
            samples, stated = _read(path, room, notes)
            room -= samples.size
            first = next(iter(parts), None)
            if first and samples.shape[1] != parts[first].shape[1]:
                raise InputError(
                    f"{path} has {samples.shape[1]} channels, but {first} has "
                    f"{parts[first].shape[1]}. Convert the files to one number of channels."
                )
            if len(samples):
                parts[path], rates[path] = samples, rate or stated
            else:
                notes.add("files skipped", f"{path}: skipped, as it has no readings")
            bar.update()
    if not parts:
        raise InputError(f"{paths[0]}: holds no sound. Record it again.")
    X, sizes = np.concatenate(list(parts.values())), [len(part) for part in parts.values()]
    names = ["sound"] if X.shape[1] == 1 else [f"channel{at + 1}" for at in range(X.shape[1])]
    return Sounds(list(parts), names, X, (np.cumsum(sizes) - sizes).tolist(), rates)


def _read(path: str, room: int, notes: Notes) -> tuple[Floats, float]:
    import soundfile

    try:
        with open(path, "rb") as file:
            head = file.read(8)
            file.seek(0)
            with soundfile.SoundFile(file) as sound:
                if sound.frames * sound.channels > room:
                    raise InputError(
                        f"{path}: past the limit of {_MOST_READINGS:,} readings of sound in all. "
                        "Use fewer or shorter files."
                    )
                samples, rate = sound.read(sound.frames, always_2d=True), sound.samplerate
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from error
    except soundfile.LibsndfileError as error:
        raise InputError(
            f"{path}: not a readable WAV file: {error.error_string} Copy or export it again."
        ) from error
    # A program that writes as it records may leave the largest size there.
    if (
        head[:4] == b"RIFF"
        and os.path.getsize(path) < int.from_bytes(head[4:], "little") < 2**31 - 1
    ):
        notes.add("files cut short", f"{path}: cut short; using its {len(samples):,} samples")
    if len(samples) and np.mean(np.abs(samples) >= 127 / 128) > _CLIPPED:
        notes.add("files clipped", f"{path}: clipped, so its bands are distorted")
    samples[~np.isfinite(samples)] = np.nan
    return np.floor(samples.clip(-1e30, 1e30) * (FULL_SCALE * _FRACTION)) / _FRACTION, float(rate)
