"""Record labelled readings from a sensor on the board."""

import argparse

from . import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_port(parser)


def run(args: argparse.Namespace) -> None:
    raise NotImplementedError
