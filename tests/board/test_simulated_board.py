import json
import os
import select
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import serial
from board_rigs import mpremote

from intbayes_host.board import BoardError, connect
from intbayes_host.errors import InputError
from intbayes_host.sim import find_micropython, interpreter, simulated_board


def test_plain_mpremote_copies_installs_and_runs(sim_port, flash, tmp_path):
    (tmp_path / "answer.py").write_text("VALUE = 42\n")
    (tmp_path / "script.py").write_text("import answer\nprint(answer.VALUE)\n")
    (tmp_path / "package.json").write_text(json.dumps({"urls": [["answer.py", "answer.py"]]}))
    assert mpremote(sim_port, "mip", "install", tmp_path / "package.json").returncode == 0
    assert (flash / "lib/answer.py").exists()
    assert mpremote(sim_port, "run", tmp_path / "script.py").stdout.strip() == "42"
    assert mpremote(sim_port, "cp", tmp_path / "script.py", ":copy.py").returncode == 0
    assert (flash / "copy.py").read_text() == (tmp_path / "script.py").read_text()


def test_plain_mpremote_sees_errors_and_stops_an_endless_script(sim_port):
    assert mpremote(sim_port, "exec", "--no-follow", "while True: pass").returncode == 0
    failed = mpremote(sim_port, "exec", "1 // 0")
    assert failed.returncode == 1
    assert "ZeroDivisionError" in failed.stdout and "worker" not in failed.stdout


def test_only_the_flash_is_visible(flash, tmp_path, monkeypatch):
    (tmp_path / "on_host.py").touch()
    (flash / "on_board.py").touch()
    monkeypatch.setenv("MICROPYPATH", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    with connect(f"sim:{flash}") as board:
        assert board.run("import os, on_board; print(os.listdir('/'))") == ["['on_board.py']"]
        with pytest.raises(BoardError, match="ImportError"):
            board.run("import on_host")


def test_main_runs_at_power_on_and_reads_the_keyboard_then_the_repl_does(flash):
    (flash / "main.py").write_text("import sys\nprint('got', sys.stdin.read(2))\n")
    with simulated_board(flash) as port, serial.Serial(port, timeout=10) as terminal:
        terminal.write(b"hi6 * 7\r")
        assert b"got hi\r\n" in terminal.read_until(b"42\r\n")


def test_heap_size_is_obeyed():
    with simulated_board(heap=64_000) as port, connect(port) as board:
        assert 40_000 < board.facts.free_heap < 64_000
    with pytest.raises(InputError, match="larger heap"), simulated_board(heap=1000):
        pass


@pytest.mark.parametrize("ending", ["", "os.kill(os.getpid(), 9)"])
def test_a_busy_worker_ends_with_its_host(flash, ending):
    os.mkfifo(flash / "alive")  # It reads as end of file once the worker is gone.
    alive = os.open(flash / "alive", os.O_RDONLY | os.O_NONBLOCK)
    (flash / "main.py").write_text("f = open('alive', 'w')\nf.write('!')\nwhile True: pass\n")
    script = f"""
import os, sys
from intbayes_host.sim import simulated_board
with simulated_board(sys.argv[1]):
    sys.stdin.read()
    {ending}
"""
    with subprocess.Popen([sys.executable, "-c", script, flash], stdin=subprocess.PIPE):
        assert select.select([alive], [], [], 20)[0] and os.read(alive, 1) == b"!"
    assert select.select([alive], [], [], 20)[0] and os.read(alive, 1) == b""
    os.close(alive)


@pytest.fixture
def bare_machine(micropython, monkeypatch, tmp_path):
    """No setting, nothing on PATH, an empty cache, and a download that is only counted."""
    downloads = []

    async def fetch(prefix):
        downloads.append(prefix)
        (prefix / "bin").mkdir(parents=True)
        (prefix / "bin/micropython").symlink_to(micropython)

    monkeypatch.delenv(interpreter.SETTING, raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(interpreter.platformdirs, "user_cache_path", lambda name: tmp_path / name)
    monkeypatch.setattr(interpreter, "_fetch", fetch)
    return downloads


def test_setting_comes_before_path(bare_machine, micropython, monkeypatch, tmp_path):
    (tmp_path / "micropython").symlink_to(micropython)
    assert find_micropython() == tmp_path / "micropython"
    monkeypatch.setenv(interpreter.SETTING, str(micropython))
    assert find_micropython() == micropython
    monkeypatch.setenv(interpreter.SETTING, sys.executable)
    with pytest.raises(InputError, match="Correct the setting"):
        find_micropython()
    assert not bare_machine


def test_runs_at_once_share_one_download(bare_machine):
    with ThreadPoolExecutor() as pool:
        [path] = set(pool.map(lambda _: find_micropython(), range(4)))
    assert path.exists() and len(bare_machine) == 1


def test_a_failed_download_is_explained_and_not_trusted(bare_machine, monkeypatch):
    fetch = interpreter._fetch

    async def fail_late(prefix):
        await fetch(prefix)
        raise RuntimeError("no route")

    monkeypatch.setattr(interpreter, "_fetch", fail_late)
    with pytest.raises(InputError, match="no route.*INTBAYES_MICROPYTHON"):
        find_micropython()
    monkeypatch.setattr(interpreter, "_fetch", fetch)
    assert find_micropython().exists() and len(bare_machine) == 2


def test_windows_is_told_what_to_do(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(InputError, match="WSL"), connect("sim"):
        pass
