"""Serve a simulated board and print its port, for plain mpremote.

example:
  intbayes sim flash/
  mpremote connect PORT run main.py       in another terminal
"""

import argparse
import signal
import sys
import threading
from contextlib import suppress

from . import options
from .output import note


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", metavar="DIR", help="its flash (default: temporary)")
    parser.add_argument(
        "--heap", type=options.whole_number(16384), metavar="BYTES", help="the size of its heap"
    )


def run(args: argparse.Namespace) -> None:
    from ..sim import simulated_board

    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with simulated_board(args.folder, args.heap) as port, suppress(KeyboardInterrupt):
        print(port, flush=True)
        note(f"Try `mpremote connect {port} ls` in another terminal. Ctrl-C stops the board.")
        threading.Event().wait()
