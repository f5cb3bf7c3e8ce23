"""Invents recordings, to try the guides without a sensor: python examples/invent.py motion

The folder invented/motion is then to train on, and invented/motion_later.csv to ask about.
They are sine waves and noise, so a model's accuracy on them says nothing about real sensors.
"""

import argparse
import csv
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import soundfile
from numpy.random import Generator, default_rng

MOTIONS = {"shake": (9000, 6.1), "still": (0, 1), "wave": (3000, 1.3)}  # counts, Hz
TURNS = {"clockwise": 1, "anticlockwise": -1}
PITCHES = {"yes": (400, 1800), "no": (1800, 400)}  # hertz: the same sounds in another order
ROOMS = {"hall": 0, "kitchen": 4, "study": 8}  # the nearest of the access points
ACCESS_POINTS = [f"ap_0200000000{at:02x}" for at in range(12)]  # along one corridor


def motion(label: str, count: int, seed: int = 0) -> np.ndarray:
    """Return an accelerometer's counts at 100 Hz."""
    rng = default_rng([seed, len(label), ord(label[1])])
    size, hertz = MOTIONS[label]
    phase = np.cumsum(2 * np.pi * hertz / 100 * rng.normal(1, 0.2, count))[:, None] + [0, 1, 2]
    swing = size * np.sin(phase) * [1, 0.5, 0.2]
    return np.rint(swing + [-300, 500, 8192] + rng.normal(0, 40, (count, 3)))


def gesture(label: str, rng: Generator, count: int = 200) -> np.ndarray:
    """Return six axes at 100 Hz: a circle, or for any other label handling."""
    rest = np.array([100, -200, 4096, 0, 0, 0]) + rng.normal(0, 25, (count, 6))
    if label not in TURNS:
        hertz, phases = rng.uniform(0.2, 1.5, (2, 3, 1, 6))
        waves = np.sin(2 * np.pi * (hertz * np.arange(count)[:, None] / 100 + phases))
        return np.rint(rest + 250 * waves.sum(axis=0))
    turn = 2 * np.pi * ((np.arange(count) - rng.uniform(35, 55)) / rng.uniform(95, 115)).clip(0, 1)
    x, y = np.sin(turn), TURNS[label] * (1 - np.cos(turn))
    return np.rint(rest + rng.normal(2500, 250) * np.c_[x, y, x / 5, y / 2, -x, TURNS[label] * x])


def word(label: str, rng: Generator, count: int = 16_000) -> np.ndarray:
    """Return one axis at 16 kHz: a glide between pauses, or for any other label only noise."""
    sound = rng.normal(0, 6, count)
    if label in PITCHES:
        start, size = rng.integers(2000, 4000), rng.integers(4500, 7000)
        hertz = np.geomspace(*PITCHES[label], size) * rng.normal(1, 0.03)
        voice = np.sin(2 * np.pi * np.cumsum(hertz) / 16_000) + rng.normal(0, 0.05, size)
        sound[start : start + size] += rng.uniform(2000, 6000) * voice * np.hanning(size) ** 0.3
    return np.rint(sound)[:, None]


def scan(room: str, rng: Generator) -> np.ndarray:
    """Return the strength in dBm of each access point, or NaN for one that is not heard."""
    away = np.abs(np.arange(len(ACCESS_POINTS)) - ROOMS[room])
    strengths = -45 - 9 * away + rng.integers(-5, 6, len(away))
    return np.where(strengths > -85, strengths, np.nan)


def in_turn(make: Callable[..., np.ndarray], labels: Iterable[str], rng: Generator) -> np.ndarray:
    """Return one recording of these gestures or words, with idle time around each."""
    names = [name for label in labels for name in ("idle", label)]
    return np.vstack([make(name, rng) for name in [*names, "idle"]])


def save_csv(path: str, columns: Iterable[str], rows: Iterable[np.ndarray]) -> None:
    with open(path, "w", newline="") as file:
        cells = (["" if np.isnan(value) else int(value) for value in row] for row in rows)
        csv.writer(file).writerows([columns, *cells])


def save_wav(path: str, sound: np.ndarray) -> None:
    soundfile.write(path, sound.astype(np.int16), 16_000)


def write_motion(folder: str, rng: Generator) -> None:
    for label in MOTIONS:
        for take in range(1, 4):
            save_csv(f"{folder}/{label}_100Hz_{take:03}.csv", "xyz", motion(label, 2000, take))
    save_csv(f"{folder}_later.csv", "xyz", motion("wave", 320))


def write_gestures(folder: str, rng: Generator) -> None:
    axes = ["ax", "ay", "az", "gx", "gy", "gz"]
    for label in TURNS:
        for take in range(1, 21):
            save_csv(f"{folder}/{label}_100Hz_{take:03}.csv", axes, gesture(label, rng))
    save_csv(f"{folder}/idle_100Hz_001.csv", axes, gesture("idle", rng, 6000))
    save_csv(f"{folder}_later.csv", axes, in_turn(gesture, TURNS, rng))


def write_words(folder: str, rng: Generator) -> None:
    for label in PITCHES:
        for take in range(1, 21):
            save_wav(f"{folder}/{label}_{take:03}.wav", word(label, rng))
    save_wav(f"{folder}_later.wav", in_turn(word, PITCHES, rng))


def write_wifi(folder: str, rng: Generator) -> None:
    for room in ROOMS:
        for take in range(1, 4):
            scans = [scan(room, rng) for _ in range(30)]
            save_csv(f"{folder}/{room}_{take:03}.csv", ACCESS_POINTS, scans)
    save_csv(f"{folder}_later.csv", ACCESS_POINTS, [scan(room, rng) for room in ROOMS])


if __name__ == "__main__":
    writers = dict(motion=write_motion, gestures=write_gestures, words=write_words, wifi=write_wifi)
    parser = argparse.ArgumentParser(description="Writes invented recordings to invented/.")
    parser.add_argument("guide", choices=writers)
    guide = parser.parse_args().guide
    folder = f"invented/{guide}"
    Path(folder).mkdir(parents=True, exist_ok=True)
    writers[guide](folder, default_rng(0))
    [later] = Path("invented").glob(f"{guide}_later.*")
    print(f"Wrote {len(list(Path(folder).iterdir()))} recordings in {folder}, and {later}")
