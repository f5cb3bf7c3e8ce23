"""Connecting to a board and running code on it."""

import ast
import base64
import hashlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from ..progress import progress
from ..sim import simulated_board
from . import wire
from .errors import BoardError
from .facts import read_facts
from .literals import call_source, deflated, shortened
from .ports import open_port

REMOTE = Path(__file__).with_name("remote")  # Scripts that run on the board.
_CHUNK = 1024  # Bytes read per round trip; in transit they take about 4 kB of heap.
_VALUE = "\x1e"  # Sets a result apart from whatever else the board prints.
_ROOM_TO_INFLATE = 30_000  # Bytes of free heap, for the text and its syntax tree at once.
_INFLATE = b"import deflate,io\nexec(deflate.DeflateIO(%s,deflate.RAW,%d).read())"
_WINDOW_BITS = 11


def digest(data: bytes) -> str:
    """Return what remote/read.py's `hash_file` gives for a file that holds `data`."""
    return hashlib.sha256(data).hexdigest()[:16]


class Board:
    """A connected board, whose globals last from one command to the next.

    A timeout is in seconds. After a command that did not end, the next begins with a soft reset.
    """

    def __init__(self, link: wire.Wire) -> None:
        self._wire = link
        self._defined: set[Path] = set()
        self.port = link.name
        self.define(REMOTE / "facts.py")
        self.facts = read_facts(self.port, self.call("report_facts"))

    @property
    def answering(self) -> bool:
        """Whether the last command came to an end, be it with an exception."""
        return self._wire.ready

    def soft_reset(self) -> None:
        """Clear the heap, the imports and the space for machine code. boot.py runs again."""
        self._defined.clear()
        self._wire.soft_reset()

    def run(self, code: str | bytes, timeout: float | None = None) -> list[str]:
        """Run `code` and return the lines it printed. Send data with `call`, not inside code."""
        lines: list[str] = []
        self._recover()
        self._wire.execute(code, lines.append, timeout or wire.PATIENCE)
        return lines

    def define(self, *scripts: Path, packed: bool = False) -> None:
        """Run files of definitions, unless that is done. `packed` saves time, but takes heap."""
        self._recover()
        new = [script for script in scripts if script not in self._defined]
        if packed and new and self.facts.inflates and self.facts.free_heap > _ROOM_TO_INFLATE:
            code = "\n".join(shortened(script.read_bytes()) for script in new)
            source = call_source("io.BytesIO", [deflated(code.encode(), _WINDOW_BITS)])
            self.run(_INFLATE % (source, _WINDOW_BITS))
        else:
            for script in new:
                self.run(shortened(script.read_bytes()))
        self._defined.update(new)

    def call(self, function: str, *args: object, timeout: float | None = None) -> Any:
        """Return `function(*args)`. The arguments and the result are plain literals.

        The result's type is whatever the script on the board says, which cannot be checked here.
        """
        code = b"print('%s',repr(%s))" % (_VALUE.encode(), call_source(function, args))
        lines = self.run(code, timeout)
        try:
            [value] = [line.partition(_VALUE)[2] for line in lines if _VALUE in line][-1:]
            return ast.literal_eval(value.strip())
        except (ValueError, SyntaxError) as error:
            raise self.garbled(f"the result of {function}") from error

    def stream(
        self,
        function: str,
        *args: object,
        on_line: Callable[[str], None],
        silence: float | None = None,
    ) -> None:
        """Pass each whole line that `function(*args)` prints to `on_line`, as it arrives.

        There is no limit on the total time, only on the `silence` between lines.
        """
        self._recover()
        code = call_source(function, args)
        self._wire.execute(code, on_line, silence or wire.PATIENCE, per_line=True)

    def read_file(self, path: str) -> bytes | None:
        """Return a file's verified contents, or None if there is no such file."""
        self.define(REMOTE / "read.py")
        expected = self.call("hash_file", path, timeout=3 * wire.PATIENCE)
        if not expected:
            return None
        data = bytearray()
        with progress(f"Reading {path}", None, "B") as bar:
            while text := self.call("read_chunk", path, len(data), _CHUNK):
                try:
                    data += base64.b64decode(text)
                except ValueError as error:
                    raise self.garbled(path) from error
                bar.update(len(data) - bar.n)
        if digest(bytes(data)) != expected:
            raise self.garbled(path)
        return bytes(data)

    def garbled(self, what: str) -> BoardError:
        return BoardError(
            f"{self.port}: {what} was damaged on the way. Close any other program that uses "
            "the port, or change the cable, and try again."
        )

    def _recover(self) -> None:
        if not self._wire.ready:
            self.soft_reset()


@contextmanager
def connect(port: str | None = None) -> Iterator[Board]:
    """Give the board at `port`, freshly soft-reset.

    `port` is whatever mpremote takes, "sim", "sim:FOLDER", or None for the only USB port.
    """
    with ExitStack() as stack:
        if port is not None and (port == "sim" or port.startswith("sim:")):
            transport, name = open_port(stack.enter_context(simulated_board(port[4:]))), port
        else:
            transport = open_port(port)
            name = transport.device_name
        yield Board(stack.enter_context(closing(wire.Wire(transport, name))))
