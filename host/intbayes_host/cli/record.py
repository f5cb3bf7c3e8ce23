"""Record labelled readings from a sensor on the board.

SENSOR is a MicroPython file like this. It is run on the board, and not stored there.

  from machine import ADC, Pin
  AXES = ["light"]            # optional names
  adc = ADC(Pin(34))
  def read():
      return [adc.read_u16()]

example:
  intbayes record sensor.py walk --rate 100 --seconds 20
"""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from . import options
from .output import command, note, show, some

if TYPE_CHECKING:
    from ..board.recording import Recording


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sensor", metavar="SENSOR", type=Path, help="a file that defines read()")
    parser.add_argument("label", metavar="LABEL", help="the class of what is being recorded")
    parser.add_argument(
        "-o",
        "--output",
        metavar="FOLDER",
        type=Path,
        default="recordings",
        help="where to add the recording (default: %(default)s)",
    )
    parser.add_argument(
        "--rate", type=float, default=100, metavar="HZ", help="samples a second (default: 100)"
    )
    parser.add_argument(
        "--seconds", type=float, default=10, help="how long; Ctrl-C stops sooner (default: 10)"
    )
    options.add_port(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    from ..board import connect
    from ..board.recording import Take, record

    take = Take(args.sensor, args.label, args.output, args.rate, args.seconds)
    with connect(args.port) as board:
        note(f"recording {take.label} for {take.seconds:g} s. Ctrl-C stops and keeps it.")
        recording = record(board, take)
    _report(args, recording)
    if recording.stopped_by:
        raise recording.stopped_by


def _report(args: argparse.Namespace, recording: "Recording") -> None:
    take = recording.take
    gaps = [{"at": gap.start / take.rate, "samples": len(gap)} for gap in recording.gaps]
    facts = {
        "output": str(recording.path),
        "label": take.label,
        "features": recording.axes,
        "samples": recording.samples,
        "rate": recording.rate,
        "gaps": gaps,
        "complete": recording.stopped_by is None,
    }
    lines = [
        f"Saved {recording.path}: {recording.samples:,} samples of {some(recording.axes)}.",
        f"Rate: {recording.rate:.4g} Hz, of {take.rate:g} asked for.",
        "Gaps: " + (some([f"{g['samples']} at {g['at']:.2f} s" for g in gaps], 5) or "none"),
        f"Next: record each class, then {command('train', str(take.folder))}"
        " (add --window 128 for motion or vibration)",
    ]
    show(args, facts, lines)
    if gaps:
        note(
            "samples were lost, and no window will span a gap. If it happens often, read() or "
            "the serial link is too slow for this --rate.",
            "warning",
        )
