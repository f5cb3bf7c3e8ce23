"""Powering the simulated board on and off."""

import os
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ..errors import InputError
from .interpreter import find_micropython
from .processor import Processor
from .repl import Repl


@contextmanager
def simulated_board(
    flash: str | os.PathLike[str] | None = None, heap: int | None = None
) -> Iterator[str]:
    """Serve a board and give the name of its serial port.

    `flash` is the folder that holds its files, a temporary one by default. `heap` is in bytes.
    Like a board, it runs boot.py and main.py when powered on. It is not a sandbox.
    """
    micropython = find_micropython()
    import tty  # Only now, as Windows has none and was just turned away.

    with ExitStack() as stack:
        folder = _make_folder(flash or stack.enter_context(tempfile.TemporaryDirectory()))
        # The host's end stays open here, or the port would vanish between two clients.
        board_end, host_end = os.openpty()
        power_off, switch = os.pipe()
        for descriptor in (board_end, host_end, power_off, switch):
            stack.callback(os.close, descriptor)
        tty.setraw(host_end)
        os.set_blocking(board_end, False)
        repl = Repl(board_end, power_off, folder, lambda: Processor(micropython, folder, heap))
        thread = threading.Thread(target=repl.serve, daemon=True)
        thread.start()
        stack.callback(thread.join)
        stack.callback(os.write, switch, b"!")
        yield os.ttyname(host_end)


def _make_folder(name: str | os.PathLike[str]) -> Path:
    folder = Path(name).expanduser().resolve()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"{name}: cannot be the simulated board's flash ({error.strerror}). Name a folder."
        ) from error
    return folder
