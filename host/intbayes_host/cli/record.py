"""Record labelled readings from a sensor on the board.

SENSOR is a MicroPython file like this. It is run on the board, and not stored there.

  from machine import ADC, Pin
  AXES = ["light"]            # optional names
  adc = ADC(Pin(34))
  def read():
      return [adc.read_u16()]

For a microphone or a fast sensor, write read(buffer), which fills the buffer as
machine.I2S.readinto does, and set RATE and BITS (16 or 32) in the file.

examples:
  intbayes record sensor.py walk --rate 100 --seconds 20
  intbayes record microphone.py yes --takes 20 --seconds 1.5
"""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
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
        "--rate",
        type=float,
        metavar="HZ",
        help="samples a second (default: 100, or a block's RATE)",
    )
    parser.add_argument(
        "--seconds", type=float, help="how long; Ctrl-C stops sooner (default: 10, or 2 a take)"
    )
    parser.add_argument(
        "--takes",
        type=options.whole_number(1),
        metavar="N",
        help="record N gestures or words, each when you press Enter",
    )
    options.add_port(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    from ..board import connect
    from ..board.blocks import block_recorder, declared
    from ..board.recording import Take, recorder

    in_blocks, stated = declared(args.sensor)
    if in_blocks and args.rate is None and not stated:
        raise InputError(f"{args.sensor}: give its rate, as RATE = 16000 there or with --rate.")
    if in_blocks and stated and args.rate not in (None, stated):
        raise InputError(f"{args.sensor} sets its own pace, RATE = {stated:g}. Leave out --rate.")
    rate = args.rate if args.rate is not None else stated if in_blocks else 100
    seconds = args.seconds if args.seconds is not None else 2 if args.takes else 10
    take = Take(args.sensor, args.label, args.output, rate, seconds, in_blocks)
    recordings: list[Recording] = []
    try:
        with connect(args.port) as board:
            record = (block_recorder if in_blocks else recorder)(board, take)
            for number in range(1, (args.takes or 1) + 1):
                if args.takes:
                    _prompt(f"{take.label}, take {number} of {args.takes}: Enter, then go")
                else:
                    note(f"recording {take.label} for {seconds:g} s. Ctrl-C stops and keeps it.")
                recordings.append(record())
                if recordings[-1].stopped_by:
                    raise recordings[-1].stopped_by
    finally:
        if recordings:
            _report(args, recordings)


def _prompt(text: str) -> None:
    """Without a terminal, the takes follow each other at once."""
    print(f"{text} ", end="", file=sys.stderr, flush=True)
    if sys.stdin.isatty():
        sys.stdin.readline()
    else:
        print(file=sys.stderr)


def _report(args: argparse.Namespace, recordings: list["Recording"]) -> None:
    recording, take = recordings[-1], recordings[-1].take
    gaps = [{"at": g.start / take.rate, "samples": len(g)} for r in recordings for g in r.gaps]
    samples = sum(each.samples for each in recordings)
    rate = take.rate * samples / sum(each.slots for each in recordings)
    saved = f"{len(recordings)} takes, up to " * bool(args.takes) + str(recording.path)
    advice = "--events" if args.takes else "--window 128 for motion or vibration"
    facts = {
        "output": str(recording.path),
        "label": take.label,
        "features": recording.axes,
        "samples": samples,
        "takes": [str(each.path) for each in recordings],
        "rate": rate,
        "gaps": gaps,
        "complete": recording.stopped_by is None,
    }
    lines = [
        f"Saved {saved}: {samples:,} samples of {some(recording.axes)}.",
        f"Rate: {rate:.{4 + (rate >= 9999)}g} Hz, of {take.rate:g} asked for.",
        "Gaps: " + (some([f"{g['samples']} at {g['at']:.2f} s" for g in gaps], 5) or "none"),
        f"Next: record each class, then {command('train', str(take.folder))} (add {advice})",
    ]
    show(args, facts, lines)
    if gaps:
        note(
            "the samples came more slowly than RATE says, so some may be lost. Check RATE, or give "
            "the sensor a larger buffer."
            if take.in_blocks
            else "samples were lost, and no window will span a gap. If it happens often, read() or "
            "the serial link is too slow for this --rate.",
            "warning",
        )
