import math
import os
import random
from types import SimpleNamespace

import pytest
import serial
from board_rigs import Cable, other_device

from intbayes_host.board import BoardError, connect, ports
from intbayes_host.sim import simulated_board

COUNT = "def count():\n i = 0\n while True:\n  print(i)\n  i += 1"


@pytest.fixture(autouse=True)
def nothing_is_printed(capfd):
    yield
    assert capfd.readouterr() == ("", "")


@pytest.fixture
def board(sim_port):
    with connect(sim_port) as board:
        yield board


@pytest.fixture
def usb(monkeypatch):
    """The machine's list of ports; the serial number of each USB one is its position."""

    def plug_in(*devices):
        found = [SimpleNamespace(device="built-in", vid=None, serial_number=None)]
        for number, device in enumerate(devices):
            found.append(SimpleNamespace(device=device, vid=1, serial_number=str(number)))
        monkeypatch.setattr(ports.list_ports, "comports", lambda: found)

    return plug_in


def refusal(port):
    with pytest.raises(BoardError) as caught, connect(port):
        pass
    return str(caught.value)


def test_facts(board):
    facts = board.facts
    assert facts.simulated and facts.version >= (1, 23) and facts.mpy_version == (6, 3)
    assert (facts.lib, facts.search_path) == ("/lib", ("/", ".frozen", "/lib"))
    assert facts.free_heap > 0 and facts.free_flash > 0


def test_values_make_the_round_trip_and_text_stays_text(board):
    board.run("def echo(*values):\n print('noise', end='')\n return values")
    text = "'); raise SystemExit #\n\"\\ \3\4\x1e é 色 🙂"
    values = (text, bytes(range(256)), None, True, -(2**70), 0.5, [(1,), ()], {"a": [1]})
    assert board.call("echo", *values) == values
    escapes = b"".join(bytes([byte]) + after for byte in range(256) for after in (b"7", b"'", b"n"))
    assert board.call("echo", escapes, b"\\") == (escapes, b"\\")
    assert board.call("str", -math.inf) == "-inf"


def test_soft_reset_forgets_globals(board):
    board.run("x = 1")
    board.soft_reset()
    with pytest.raises(BoardError, match="NameError") as caught:
        board.run("x")
    assert caught.value.traceback.startswith("Traceback")


@pytest.mark.parametrize("code", ["while True: pass", "while True: print('x', end='')"])
def test_endless_code_times_out_and_the_board_recovers(board, code):
    with pytest.raises(BoardError, match="did not answer within 0.2 s"):
        board.run(code, timeout=0.2)
    assert board.call("abs", -1) == 1


def test_a_crash_is_reported_and_the_board_recovers(board):
    with pytest.raises(BoardError, match="restarted"):
        board.run("import uctypes; uctypes.bytearray_at(8, 1)[0] = 0", timeout=0.5)
    assert board.call("abs", -1) == 1


@pytest.mark.parametrize(
    "code, remedy",
    [
        ("bytearray(1 << 28)", "too little free memory"),
        ("raise MemoryError('allocating 96 bytes for native code')", "room left for machine code"),
        ("raise OSError(28)", "flash is full"),
    ],
)
def test_lack_of_room_is_explained(board, code, remedy):
    with pytest.raises(BoardError, match=remedy):
        board.run(code)


@pytest.mark.parametrize("fault", [KeyboardInterrupt, OSError])
def test_a_consumer_can_end_a_stream(board, fault):
    lines = []

    def keep(line):
        lines.append(line)
        if len(lines) == 50:
            raise fault

    board.run(COUNT)
    with pytest.raises(fault):
        board.stream("count", on_line=keep)
    assert lines == [str(i) for i in range(50)]
    assert board.call("abs", -1) == 1


def test_a_pulled_cable_keeps_the_whole_lines_that_arrived():
    power = simulated_board()
    lines = []

    def keep(line):
        lines.append(line)
        if len(lines) == 50:
            power.__exit__(None, None, None)

    with connect(power.__enter__()) as board, pytest.raises(BoardError, match="link was lost"):
        board.run(COUNT)
        board.stream("count", on_line=keep)
    assert len(lines) >= 50 and lines == [str(i) for i in range(len(lines))]


def test_a_silent_stream_ends(board):
    board.run("import time")
    with pytest.raises(BoardError, match="did not answer"):
        board.stream("time.sleep", 60, on_line=print, silence=0.1)


@pytest.mark.parametrize("size", [0, 1024, 5000])
def test_read_file(board, flash, size):
    data = random.Random(size).randbytes(size)
    (flash / "it's é.ib").write_bytes(data)
    assert board.read_file("it's é.ib") == data
    assert board.read_file("absent") is None


def test_a_damaged_read_is_refused(board, flash, monkeypatch):
    (flash / "data").write_bytes(b"0123456789")
    Cable(monkeypatch).damage = lambda data: data.replace(b"'data',0,", b"'data',1,")
    with pytest.raises(BoardError, match="damaged on the way"):
        board.read_file("data")


def test_without_a_port_only_a_lone_usb_port_is_used(usb, sim_port):
    usb()
    assert "--port sim" in refusal(None)
    usb(sim_port, "second")
    assert f"several USB ports: {sim_port}, second" in refusal(None)
    usb(sim_port)
    with connect() as board:
        assert board.port == sim_port


def test_ports_are_named_as_for_mpremote(usb, sim_port):
    usb("/absent", sim_port)
    for name in ("auto", "id:1", f"port:{sim_port}"):
        with connect(name) as board:
            assert board.port == sim_port
    assert "serial number" in refusal("id:7")
    shortcuts = [ports._devices(name) for name in ("u0", "a1", "c3")]
    assert shortcuts == [["/dev/ttyUSB0"], ["/dev/ttyACM1"], ["COM3"]]


def test_ports_that_cannot_be_opened(sim_port, tmp_path):
    assert "Check the cable and the name" in refusal(str(tmp_path / "absent"))
    assert "cannot be opened" in refusal("nonsense://")
    with serial.Serial(sim_port, exclusive=True):
        assert "busy" in refusal(sim_port)


@pytest.mark.parametrize("chatter", [b"", b"$GPGGA,,,\xff\x1b[2J\r\n" * 20])
def test_a_device_that_is_not_micropython(impatient, chatter):
    with other_device(chatter) as port:
        message = refusal(port)
    assert "has MicroPython firmware" in message and message.isprintable()


def test_a_board_that_is_still_booting(sim_port, monkeypatch):
    cable = Cable(monkeypatch)
    cable.damage = lambda data: data if cable.writes > 3 else b""
    with connect(sim_port) as board:
        assert board.call("abs", -1) == 1


@pytest.mark.parametrize("program", ["while True: pass", "while True: print('x' * 70)"])
def test_an_endless_main_is_stopped(flash, program):
    (flash / "main.py").write_text(program)
    with connect(f"sim:{flash}") as board:
        assert board.call("abs", -1) == 1


def test_an_endless_boot_is_stopped(flash, monkeypatch):
    monkeypatch.setattr("intbayes_host.board.wire.PATIENCE", 1.5)
    (flash / "boot.py").write_text("import time\nwhile True: print('.'); time.sleep(0.01)")
    with connect(f"sim:{flash}") as board:
        assert board.call("abs", -1) == 1


def test_a_main_that_ignores_ctrl_c(sim_port, flash, impatient):
    (flash / "main.py").write_text(
        "import time\nwhile True:\n try:\n  print('running')\n  time.sleep(60)\n except: pass"
    )
    with serial.Serial(sim_port, timeout=10) as terminal:
        terminal.write(b"\4")
        terminal.read_until(b"running\r\n")
    assert "cannot be stopped with Ctrl-C" in refusal(sim_port)


@pytest.mark.parametrize(
    "implementation, message",
    [
        ("name, version = 'micropython', (1, 19, 1)", "runs micropython 1.19.1. Flash"),
        ("name, version = 'circuitpython', (9, 0, 0)", "runs circuitpython 9.0.0. Flash"),
        ("name, version = 'micropython', (1, 25, 0)", "cannot load .mpy files"),
    ],
)
def test_unsuitable_firmware(flash, implementation, message):
    (flash / "boot.py").write_text(f"""
import sys
class Firmware:
    platform, path = "esp8266", sys.path
    class implementation:
        {implementation}
sys.modules["sys"] = Firmware
""")
    assert message in refusal(f"sim:{flash}")


def test_closing_unlocks_the_port_although_a_starting_child_has_a_copy(sim_port):
    with connect(sim_port) as board:
        copy = os.dup(board._wire._port.fd)
    with connect(sim_port) as board:
        assert board.run("print(1)") == ["1"]
    os.close(copy)
