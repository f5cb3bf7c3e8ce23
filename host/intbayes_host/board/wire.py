"""The raw REPL through mpremote, with a deadline on every wait."""

import io
import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress

import serial
from mpremote.transport import TransportError
from mpremote.transport_serial import SerialTransport

from .errors import BoardError, raised_on_board

PATIENCE = 10.0  # Seconds that a board gets to boot, or to answer a quick command.
_NUDGE_SECONDS = 0.25
_BANNER = b"raw REPL; CTRL-B to exit\r\n"


def flash_patience() -> float:
    """Seconds for a command that works on files. littlefs may first rewrite a whole folder."""
    return 12 * PATIENCE


class _TimedSerial:
    """Stands in for mpremote's serial port, and raises TimeoutError at a deadline.

    mpremote's own limits count only silence, so a board that prints for ever outlasts them.
    """

    def __init__(self, port: serial.SerialBase) -> None:
        self._port = port
        self.heard = b""  # The last few bytes, for messages.
        self.allow(PATIENCE)

    def allow(self, seconds: float, nudge: bytes = b"", after: float = _NUDGE_SECONDS) -> None:
        """Set the deadline. Once `after` seconds have passed, keep sending `nudge`."""
        now = time.monotonic()
        self._deadline, self._nudge = now + seconds, nudge
        self._next_nudge = now + after if nudge else math.inf

    def _keep_time(self) -> None:
        now = time.monotonic()
        if now > self._deadline:
            raise TimeoutError
        if now > self._next_nudge:
            self._next_nudge = now + _NUDGE_SECONDS
            self._port.write(self._nudge)

    def inWaiting(self) -> int:
        self._keep_time()
        return self._port.in_waiting

    def read(self, size: int) -> bytes:
        data = b""
        while len(data) < size:
            self._keep_time()
            data += self._port.read(size - len(data))
        self.heard = (self.heard + data)[-80:]
        return data

    def skip_past(self, ending: bytes) -> None:
        while not (self.read(1) and self.heard.endswith(ending)):
            pass

    def write(self, data: bytes) -> None:
        self._port.write(data)


class Wire:
    """An open port. Whatever the board does, each method ends in time or raises BoardError."""

    def __init__(self, transport: SerialTransport, name: str) -> None:
        self.name = name
        self.ready = False  # Whether the board is known to wait at the raw prompt.
        self._transport, self._port = transport, transport.serial
        self._timed = transport.serial = _TimedSerial(self._port)
        if not transport.device_name.startswith("rfc2217:"):  # That one has its own limit.
            with self._explaining("the port does not answer. Plug the board in again."):
                self._port.write_timeout = PATIENCE

    def soft_reset(self) -> None:
        """Stop whatever runs, and restart MicroPython without its main.py."""
        self.ready = False
        with (
            self._explaining(
                "MicroPython does not answer. Check that this is the right port and that the "
                "board has MicroPython firmware. If its main.py cannot be stopped with Ctrl-C, "
                "press the board's reset button just after starting this command."
            ),
            redirect_stdout(io.StringIO()),
        ):
            # A board that is booting misses the first Ctrl-C and Ctrl-A.
            self._timed.allow(PATIENCE, nudge=b"\r\3\1")
            self._transport.enter_raw_repl(soft_reset=False, timeout_overall=None)
        with self._explaining(
            "the board did not come back from a soft reset. Make sure that its boot.py "
            "ends, or can be stopped with Ctrl-C."
        ):
            self._timed.allow(PATIENCE)
            self._timed.write(b"\4")
            self._timed.skip_past(b"soft reboot\r\n")
            # boot.py runs now. One that waits for ever, say for Wi-Fi, is interrupted.
            self._timed.allow(1.5 * PATIENCE, nudge=b"\3", after=PATIENCE)
            self._timed.skip_past(_BANNER)
        self.ready = True

    def execute(
        self,
        code: str | bytes,
        on_line: Callable[[str], None],
        seconds: float,
        per_line: bool = False,
    ) -> None:
        """Run `code`, passing on each line it prints, within `seconds` in all or per line."""
        silent = (
            f"the board did not answer within {seconds:g} s, or it restarted. "
            "If it is only slow, try again. Otherwise reset it, and check its power and cable."
        )
        self.ready = False
        with self._explaining(silent), redirect_stdout(io.StringIO()):
            self._timed.allow(PATIENCE + len(code) / 1000)  # A tenth of the port's speed.
            self._transport.exec_raw_no_follow(code)
        self._timed.allow(seconds)
        # The consumer runs outside `_explaining`: its own errors are not the link's.
        for line in self._lines(silent):
            on_line(line)
            if per_line:
                self._timed.allow(seconds)
        traceback = "\n".join(self._lines(silent))
        self.ready = True
        if traceback:
            raise raised_on_board(self.name, traceback)

    def _lines(self, silent: str) -> Iterator[str]:
        """Yield lines up to the next Ctrl-D. A line that a fault cuts short is dropped."""
        byte = b""
        while byte != b"\4":
            line = bytearray()
            with self._explaining(silent):
                while (byte := self._timed.read(1)) not in b"\n\4":
                    line += byte
            if line or byte == b"\n":
                yield line.decode(errors="replace").rstrip("\r")

    def close(self) -> None:
        """Leave the board idle in its friendly REPL, if it can still be reached."""
        self._transport.serial = self._port
        with suppress(OSError):
            self._port.write(b"\r\3")
            self._transport.exit_raw_repl()
        with suppress(OSError):
            # Closing alone would leave it locked while a child process that is starting has a copy.
            self._port.exclusive = False
        with suppress(OSError):
            self._transport.close()
        self._port.close()  # mpremote does not get this far on a port that has gone.

    @contextmanager
    def _explaining(self, silent: str) -> Iterator[None]:
        try:
            yield
        except (TimeoutError, TransportError, serial.SerialTimeoutException) as error:
            heard = self._timed.heard.decode(errors="replace")
            last_words = f" Its last output was {heard!a}." if heard else ""
            raise BoardError(f"{self.name}: {silent}{last_words}") from error
        except OSError as error:
            raise BoardError(
                f"{self.name}: the link was lost ({error}). Check the cable, close any other "
                "program that uses the port, and try again."
            ) from error
