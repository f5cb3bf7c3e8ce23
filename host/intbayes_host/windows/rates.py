"""Holding recordings to one sample rate, since a window's features change with it."""

from collections.abc import Mapping
from statistics import median_low

from ..errors import InputError

_TOLERANCE = 1.1  # a sensor's own oscillator can be several percent off
_REMEDY = "If the rate is wrong, give the true one with --rate."


def common_rate(rates: Mapping[str, float]) -> float | None:
    """Return the rate in hertz that the files share, or None if none of them tells it."""
    if not rates:
        return None
    slowest, fastest = min(rates, key=rates.__getitem__), max(rates, key=rates.__getitem__)
    usual = median_low(rates.values())
    if _differ(rates[slowest], usual) or _differ(rates[fastest], usual):
        raise InputError(
            f"{slowest} is at {rates[slowest]:g} Hz and {fastest} at {rates[fastest]:g} Hz, but "
            f"one model cannot mix rates. Train on the files of one rate. {_REMEDY}"
        )
    return usual


def require_rate(rates: Mapping[str, float], wanted: float | None) -> None:
    for name, rate in rates.items():
        if wanted and _differ(rate, wanted):
            raise InputError(
                f"{name} is at {rate:g} Hz, but the model is for {wanted:g} Hz. Record at "
                f"{wanted:g} Hz, or train a model at {rate:g}. {_REMEDY}"
            )


def _differ(first: float, second: float) -> bool:
    return max(first, second) > _TOLERANCE * min(first, second)
