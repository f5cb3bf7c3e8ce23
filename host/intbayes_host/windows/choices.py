"""The features that a recipe may have: naming them, and listing those worth trying."""

import re
from dataclasses import dataclass

import numpy as np

from intbayes.kernels import layout

from ..errors import InputError
from ..reading.notes import quote

SOUND_RATE = 4_000  # hertz, from which mel bands are tried
_MEL_SECONDS = 0.032  # in a frame, as usual for speech
_EVEN_FRAME = 256
_MOST_FRAMES = 128  # to a window or a usual take, unless frames are at their largest
_MOST_TRIED = 200  # features
_PART = re.compile(r"statistics|(bands|mel|segments)=([0-9]{1,6})")


@dataclass(frozen=True)
class Choice:
    statistics: bool = False
    bands: int = 0
    mel: bool = False
    segments: int = 1

    @classmethod
    def named(cls, text: str) -> "Choice":
        """Read the value of --features."""
        parts = [_PART.fullmatch(part.strip()) for part in text.split(",")]
        given = {part[1] or part[0]: int(part[2] or 1) for part in parts if part}
        if len(given) < len(parts) or {"bands", "mel"} <= set(given):
            raise InputError(
                f"--features cannot be {quote(text)}. Give statistics, bands=N or mel=N, and "
                "segments=N, with commas between, as in mel=16,segments=5."
            )
        for name, count in given.items():
            most = layout.MAX_SEGMENTS if name == "segments" else layout.MAX_BANDS
            if not 1 <= count <= most:
                raise InputError(f"--features: {name} is from 1 to {most}, not {count:,}.")
        bands = given.get("bands") or given.get("mel", 0)
        return cls(
            "statistics" in given or not bands, bands, "mel" in given, given.get("segments", 1)
        )

    @property
    def name(self) -> str:
        """As --features takes it."""
        parts = ["statistics"] * self.statistics
        parts += [f"{'mel' if self.mel else 'bands'}={self.bands}"] * bool(self.bands)
        return ",".join(parts + [f"segments={self.segments}"] * (self.segments > 1))

    def width(self, axes: int) -> int:
        return axes * self.segments * (layout.STATISTICS_SIZE * self.statistics + self.bands)

    def frame_size(self, length: int, rate: float | None) -> int:
        """Return the samples in a frame, for windows or takes of about that length."""
        if not self.bands:
            wanted = max(length / max(12, 2 * self.segments), 4)
        else:
            usual = 1.4 * _MEL_SECONDS * rate if self.mel and rate else _EVEN_FRAME
            wanted = min(max(usual, 4 * length / _MOST_FRAMES), length / (1 + self.segments))
            wanted = max(wanted, layout.MIN_BANDS_FRAME, 4 * self.bands)
        return 1 << int(min(wanted, length, layout.MAX_FRAME)).bit_length() - 1

    def edges(self, size: int, rate: float | None) -> tuple[int, ...]:
        """Return the bands' edges in bins. Bin 0, which holds the mean, is in none."""
        if not self.bands:
            return (0,)
        last, numbers = size // 2, np.arange(self.bands + 1)
        if self.bands >= last or size < layout.MIN_BANDS_FRAME:
            raise InputError(
                f"{self.name} needs windows or takes of at least "
                f"{max(2 << self.bands.bit_length(), layout.MIN_BANDS_FRAME):,} samples. "
                "Give --features fewer bands."
            )
        places = numbers * last / self.bands
        if self.mel:
            if not rate:
                raise InputError("Mel bands need the sample rate. Give it with --rate.")
            knee = 700 * size / rate
            places = np.geomspace(knee + 1, knee + last, self.bands + 1) - knee
        spare = np.rint(places).astype(int).clip(1) - numbers  # each band needs a bin
        return tuple((np.maximum.accumulate(spare).clip(max=last - self.bands) + numbers).tolist())


STATISTICS = Choice(statistics=True)


def worth_trying(length: int, axes: int, rate: float | None, events: bool) -> list[Choice]:
    """Return choices for windows or takes of that length, the cheapest on a board first."""
    sound = bool(rate and rate >= SOUND_RATE)
    if events and sound:
        choices = [Choice(False, b, True, s) for b in (8, 12, 16) for s in (1, 2, 3, 4, 5)]
    elif events:
        choices = [Choice(True, segments=s) for s in (1, 3, 4, 6, 8)]
        choices += [Choice(True, b, False, s) for b, s in ((8, 1), (4, 3), (8, 3))]
    else:
        choices = [Choice(True, segments=s) for s in (1, 2, 4)]
        choices += [Choice(both, b) for b in (8, 16, 32) for both in (False, True)]
        choices += [Choice(False, 16, True, s) for s in (1, 3, 5) if sound]
    fitting = [
        choice
        for choice in choices
        if choice.width(axes) <= _MOST_TRIED
        and length >= max(4 * choice.segments, 4 * choice.bands)
    ]
    return sorted(fitting, key=lambda c: (bool(c.bands), c.width(axes))) or [STATISTICS]
