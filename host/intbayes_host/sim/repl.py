"""The simulated board's REPLs, after MicroPython's shared/runtime/pyexec.c."""

import os
import select
from collections import deque
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from .processor import Processor, Reset

_RAW, _FRIENDLY, _INTERRUPT, _END, _PASTE = 1, 2, 3, 4, 5  # Ctrl-A to Ctrl-E
_RETURN, _BACKSPACES = 13, (8, 127)
_PASTE_WINDOW = 128


class _PowerOff(Exception):
    pass


class Repl:
    """Answers on the descriptor `port` until the descriptor `power_off` can be read."""

    def __init__(
        self, port: int, power_off: int, flash: Path, new_processor: Callable[[], Processor]
    ) -> None:
        self._port, self._power_off, self._flash = port, power_off, flash
        self._new_processor = new_processor
        self._processor = new_processor()  # Here, so that the caller sees a failure to start.
        self._received: deque[int] = deque()
        self._raw = False

    def serve(self) -> None:
        with suppress(_PowerOff):
            while True:
                with closing(self._processor), suppress(Reset):
                    self._boot()
                    while True:
                        self._raw_repl() if self._raw else self._friendly_repl()
                self._processor = self._new_processor()

    def _boot(self) -> None:
        for name in ["boot.py"] if self._raw else ["boot.py", "main.py"]:
            if (self._flash / name).is_file():
                traceback = self._run(f"execfile({name!r})".encode())
                self._print(traceback)
                if traceback:
                    break

    def _raw_repl(self) -> None:
        self._print(b"raw REPL; CTRL-B to exit\n>")
        script = bytearray()
        while True:
            key = self._read()
            if key == _RAW and script == bytes([_PASTE]) + b"A":
                self._raw_paste()
            elif key in (_RAW, _FRIENDLY):
                self._raw = key == _RAW
                return
            elif key == _END:
                self._print(b"OK")
                if not script:
                    self._soft_reset()
                self._report(self._run(bytes(script)))
            elif key != _INTERRUPT:
                script.append(key)
                continue
            script.clear()

    def _raw_paste(self) -> None:
        self._print(b"R\1" + _PASTE_WINDOW.to_bytes(2, "little") + b"\1")
        script = bytearray()
        while (key := self._read()) not in (_INTERRUPT, _END):
            script.append(key)
            if len(script) % _PASTE_WINDOW == 0:
                self._print(b"\1")
        self._print(b"\4")
        self._report(self._run(bytes(script)) if key == _END else b"KeyboardInterrupt: \n")

    def _report(self, traceback: bytes) -> None:
        self._print(b"\4" + traceback + b"\4>")

    def _friendly_repl(self) -> None:
        """Run one statement of one line; there is no history or completion."""
        self._print(b"\n>>> ")
        line = bytearray()
        while (key := self._read()) != _RETURN:
            if key in (_RAW, _INTERRUPT):
                self._raw = key == _RAW
                return
            if key == _END:
                self._soft_reset()
            elif key in _BACKSPACES:
                self._print(b"\b \b" if line else b"")
                del line[-1:]
            elif key >= ord(" "):
                line.append(key)
                self._print(bytes([key]))
        if line:
            self._print(b"\n")
            self._print(self._run(b"exec(compile(%r, '<stdin>', 'single'))" % bytes(line)))

    def _soft_reset(self) -> None:
        self._print(b"\nMPY: soft reboot\n")
        raise Reset

    def _run(self, script: bytes) -> bytes:
        """Connect the port to a script until it ends, and return its traceback."""
        processor, raw = self._processor, self._raw
        self._raw = False  # A board that crashes comes back in the friendly REPL.
        processor.start(script)
        ready: list[int] = []
        while processor.status not in ready:
            keys = bytes(self._received)
            self._received.clear()
            if _INTERRUPT in keys:
                processor.interrupt()
            processor.write_input(keys.rpartition(bytes([_INTERRUPT]))[2])
            ready = self._wait(processor.output, processor.status)
            self._print(processor.read_output())
        traceback = processor.finish()
        self._received.extendleft(reversed(processor.take_back_input()))
        self._raw = raw
        return traceback

    def _read(self) -> int:
        while not self._received:
            self._wait()
        return self._received.popleft()

    def _wait(self, *descriptors: int) -> list[int]:
        ready = select.select([self._power_off, self._port, *descriptors], [], [])[0]
        if self._power_off in ready:
            raise _PowerOff
        if self._port in ready:
            self._received.extend(os.read(self._port, 4096))
        return ready

    def _print(self, text: bytes) -> None:
        text = text.replace(b"\n", b"\r\n")
        while text:
            if select.select([self._power_off], [self._port], [])[0]:
                raise _PowerOff
            with suppress(BlockingIOError):
                text = text[os.write(self._port, text) :]
