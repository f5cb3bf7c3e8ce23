"""One life of the simulated board's MicroPython process, from reset to reset."""

import os
import select
import signal
import subprocess
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

from ..errors import InputError

_IDLE, _RUNNING = b"\0", b"\1"  # What worker.py reports; a traceback comes between the two.


class Reset(Exception):
    """The board restarts: it was asked to, or its process died."""


class Processor:
    """Runs one script at a time. `output` and `status` are descriptors to wait on."""

    def __init__(self, micropython: Path, flash: Path, heap: int | None) -> None:
        with ExitStack() as self._resources:
            self._launch(micropython, flash, heap)
            try:
                self._read_status(_IDLE)
            except Reset:
                said = self.read_output().decode(errors="replace").strip().rpartition("\n")[2]
                raise InputError(
                    f"The simulated board did not start ({said}). Give it a larger heap."
                ) from None
            self._resources = self._resources.pop_all()

    def _launch(self, micropython: Path, flash: Path, heap: int | None) -> None:
        self._script = self._resources.enter_context(tempfile.TemporaryFile(buffering=0))
        self._unread, self._input = self._own(os.pipe())
        os.set_blocking(self._input, False)
        _, lifeline = self._own(os.openpty())
        orders, self._orders = self._own(os.pipe())
        self.output, output = self._own(os.pipe())
        self.status, status = os.pipe()
        self._resources.callback(os.close, self.status)
        shared = (self._script.fileno(), orders, status)
        options = ["-X", f"heapsize={heap}"] if heap else []
        worker = Path(__file__).with_name("worker.py")
        with open(status, "wb"):  # Closed here, so that the worker's death reads as end of file.
            self._process = subprocess.Popen(
                [micropython, *options, worker, flash, os.ttyname(lifeline), *map(str, shared)],
                stdin=self._unread,
                stdout=output,
                stderr=output,
                pass_fds=shared,
                env={k: v for k, v in os.environ.items() if not k.startswith("MICROPY")},
                start_new_session=True,  # The user's Ctrl-C is for the host program.
            )
        self._resources.callback(self._process.wait)
        self._resources.callback(self._process.kill)

    def _own(self, descriptors: tuple[int, int]) -> tuple[int, int]:
        for descriptor in descriptors:
            self._resources.callback(os.close, descriptor)
        return descriptors

    def close(self) -> None:
        self._resources.close()

    def start(self, script: bytes) -> None:
        self._script.truncate(0)
        os.pwrite(self._script.fileno(), script, 0)
        os.write(self._orders, b"!")
        self._read_status(_RUNNING)  # Also skips the report of an interrupt that came too late.

    def finish(self) -> bytes:
        """Return the script's traceback, if any, without the worker's own frame."""
        lines = self._read_status(_IDLE).splitlines(keepends=True)
        return b"".join(line for line in lines if not line.endswith(b", in serve\n"))

    def interrupt(self) -> None:
        self._process.send_signal(signal.SIGINT)

    def write_input(self, data: bytes) -> None:
        with suppress(BlockingIOError):  # A full UART buffer drops bytes too.
            os.write(self._input, data)

    def take_back_input(self) -> bytes:
        """Return what the script left unread, which on a board goes to the REPL."""
        return _read_waiting(self._unread)

    def read_output(self) -> bytes:
        return _read_waiting(self.output)

    def _read_status(self, until: bytes) -> bytes:
        report = bytearray()
        while (byte := os.read(self.status, 1)) != until:
            if not byte:
                raise Reset
            report += byte
        return bytes(report)


def _read_waiting(descriptor: int) -> bytes:
    return os.read(descriptor, 1 << 20) if select.select([descriptor], [], [], 0)[0] else b""
