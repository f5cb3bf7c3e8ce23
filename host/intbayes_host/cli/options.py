"""Options that several commands share, and how their values are spelled."""

import argparse
import math
from collections.abc import Callable

from ..limits import MAX_READING

# The key of each chip's figures in `costs.CHIPS`.
BOARDS = {"esp8266": "esp8266", "esp32": "esp32", "rp2040": "rp2"}


def add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a model file, from `intbayes train`")


def add_port(parser: argparse.ArgumentParser, default: str = "the only USB port") -> None:
    parser.add_argument(
        "--port",
        help="a port as mpremote takes it, `sim` for a simulated board, or `sim:DIR` for one "
        f"whose flash is that folder (default: {default})",
    )


def add_name(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--name", default="model.ib", help="the model's file on the board (default: %(default)s)"
    )


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def add_reading(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--label", metavar="COLUMN", help="the label's column, by name or number")
    parser.add_argument(
        "--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark, . or ,"
    )
    parser.add_argument(
        "--rate", type=rate, metavar="HZ", help="for windows: the samples a second in every file"
    )


def rate(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number above 0")
    return float(text)


def number(text: str) -> float:
    try:
        if abs(float(text)) <= MAX_READING:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number such as -105 or 0")


def board(text: str) -> str:
    """Read a chip's name. The ESP32-C3, S3 and so on count as an ESP32."""
    name = text.lower().replace("pico", "rp2040")
    for chip, key in BOARDS.items():
        if name.startswith(chip) or name == key:
            return key
    raise argparse.ArgumentTypeError(f"{text!r} is not one of {', '.join(BOARDS)}")


def share(text: str) -> float:
    """Read 0.3, 30% or 70/30."""
    kept, slash, rest = text.partition("/")
    try:
        value = float(rest) / (float(kept) + float(rest)) if slash else float(text.rstrip("%"))
    except (ValueError, ZeroDivisionError):
        value = 0
    value /= 100 if text.endswith("%") else 1
    if not 0 < value < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a share such as 0.3 or 30%")
    return value


def whole_number(least: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {least} up")
        return int(text)

    return read


def priors(text: str) -> str | list[float] | dict[str, float]:
    """Read `uniform`, `0.7,0.2,0.1` or `idle=9,alarm=1`."""
    if text in ("learned", "uniform"):
        return text
    try:
        if "=" not in text:
            return [float(item) for item in text.replace(",", " ").split()]
        pairs = (item.rpartition("=") for item in text.split(","))
        return {name.strip(): float(weight) for name, _, weight in pairs}
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"{text!r} is not learned, uniform, 0.7,0.2,0.1 or idle=9,alarm=1"
        ) from None
