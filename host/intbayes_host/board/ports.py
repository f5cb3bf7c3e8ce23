"""From what a user gives as --port to an open serial port."""

import errno
import re

import serial
from mpremote.transport import TransportError
from mpremote.transport_serial import SerialTransport
from serial.tools import list_ports

from .errors import BoardError

_SHORTCUTS = {"a": "/dev/ttyACM", "u": "/dev/ttyUSB", "c": "COM"}
_POLL_SECONDS = 0.05
_IN_USE = "Close the program that is using it, such as Thonny, mpremote or a serial monitor."
_REMEDIES = {
    errno.EAGAIN: f"The port is busy. {_IN_USE}",
    errno.EBUSY: f"The port is busy. {_IN_USE}",
    errno.EACCES: "You lack permission. On Linux, join the group dialout and log in again.",
    errno.ENOENT: "Check the cable and the name; `mpremote devs` lists the ports.",
}


def open_port(port: str | None) -> SerialTransport:
    """Open `port` as mpremote would. None stands for the only USB port."""
    *others, last = _devices(port)
    for device in others:
        try:
            return _open(device)
        except BoardError:
            continue
    return _open(last)


def _devices(port: str | None) -> list[str]:
    if port is None or port == "auto":
        return _usb_devices(only_one=port is None)
    if port.startswith("id:"):
        if found := [p.device for p in list_ports.comports() if p.serial_number == port[3:]]:
            return found
        raise BoardError(f"{port}: no port has that serial number. `mpremote devs` lists them.")
    if re.fullmatch(r"[auc]\d+", port):
        return [_SHORTCUTS[port[0]] + port[1:]]
    return [port.removeprefix("port:")]


def _usb_devices(only_one: bool) -> list[str]:
    found = sorted(p.device for p in list_ports.comports() if p.vid is not None)
    if not found:
        raise BoardError(
            "No board is on any USB port. Plug one in with a cable that carries data, "
            "name its port with --port, or use the simulated board with --port sim."
        )
    if only_one and len(found) > 1:
        raise BoardError(f"There are several USB ports: {', '.join(found)}. Name one with --port.")
    return found


def _open(device: str) -> SerialTransport:
    try:
        try:
            return SerialTransport(device, timeout=_POLL_SECONDS)
        except TransportError:  # mpremote drops the reason, so ask pyserial for it.
            serial.serial_for_url(device, exclusive=True).close()
            return SerialTransport(device, timeout=_POLL_SECONDS)
    except (OSError, ValueError, TransportError) as error:
        reason = getattr(error, "strerror", None) or error
        remedy = _REMEDIES.get(getattr(error, "errno", 0), f"Check the name. {_IN_USE}")
        raise BoardError(f"{device}: cannot be opened ({reason}). {remedy}") from error
