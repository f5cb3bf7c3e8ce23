import hashlib
import itertools
import json
import random
import re
from functools import cache

import pytest
from board_rigs import Cable, files_in, format_flash, mpremote

from intbayes_host.board import BoardError, connect, install, plan, plan_install
from intbayes_host.sim import simulated_board
from tools import mpy

OLD_MODEL, NEW_MODEL = (random.Random(seed).randbytes(2500) for seed in (1, 2))
USER_FILES = {"main.py": b"print('mine')", "lib/driver.py": b"PIN = 4"}


@pytest.fixture
def board(sim_port, sources):
    with connect(sim_port) as board:
        yield board


@pytest.fixture
def release(sources):
    @cache
    def compiled(name, text):
        return mpy.compiled(text.decode(), name)

    def files(model):
        package = {f"/lib/intbayes/{n}.mpy": compiled(n, text) for n, text in sources.items()}
        return package | {"model.ib": model}

    return files


def deploy(board, files, force=False):
    planned = plan_install(board, files)
    install(board, planned, planned.conflicts if force else ())
    return planned


def upgrade(sources):
    sources["__init__"] = b"from .inner.part import PART\nVERSION = 2\n"
    sources["inner/part"] = b"PART = 2\n"


def state(board):
    """Return the version of the package that a program would get, and of the model."""
    board.soft_reset()
    board.run("import intbayes.constant; from intbayes import VERSION, PART")
    version, part = board.call("(lambda: (VERSION, PART))")
    assert version == part
    return version, {OLD_MODEL: 1, NEW_MODEL: 2}[board.read_file("model.ib")]


def write_files(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def assert_no_leftovers(board):
    board.run("import os")
    names = set(board.call("os.listdir", "/lib")) - {"driver.py"}
    assert names == {"intbayes", "intbayes.sha256"}


def test_only_changes_are_sent_and_dropped_modules_go(board, sources, flash, release):
    sources["dropped"] = b""
    deploy(board, release(OLD_MODEL))
    assert deploy(board, release(OLD_MODEL)).changed == []
    upgrade(sources)
    del sources["dropped"]
    changed = deploy(board, release(OLD_MODEL)).changed
    assert changed == ["/lib/intbayes/__init__.mpy", "/lib/intbayes/inner/part.mpy"]
    assert state(board) == (2, 1)
    assert not (flash / "lib/intbayes/dropped.mpy").exists()
    assert_no_leftovers(board)


def test_a_new_model_takes_little_of_the_link(sim_port, sources, monkeypatch, release):
    sources.update({f"module_{i}": b"X = %d" % i for i in range(17)})
    with connect(sim_port) as board:
        deploy(board, release(OLD_MODEL))
    cable = Cable(monkeypatch)
    with connect(sim_port) as board:
        deploy(board, release(NEW_MODEL))
    # Ten bits a byte, as if only one end could talk at a time, and 30 ms a round trip.
    assert cable.bytes * 10 / 115200 + cable.round_trips * 0.03 < 2.2


def test_a_large_file_passes_through_a_small_heap(flash):
    data = random.Random(0).randbytes(100_000)
    with simulated_board(flash, heap=38 * 1024) as port, connect(port) as board:
        deploy(board, {"data/large": data, "empty": b""})
        assert board.read_file("data/large") == data and board.read_file("empty") == b""


@pytest.mark.parametrize(
    "path",
    [
        "model.ib",
        "intbayes.py",
        "intbayes.mpy",
        "intbayes/__init__.py",
        "lib/intbayes.py",
        "lib/intbayes/part.py",
        "lib/intbayes/inner/part.mpy",
        "lib/intbayes/notes/today.txt",
    ],
)
def test_a_file_of_the_users_stops_the_install_unless_forced(board, flash, sources, path, release):
    deploy(board, release(OLD_MODEL))
    write_files(flash, {path: b"PART = 'mine'"})
    before = files_in(flash)
    upgrade(sources)
    with pytest.raises(BoardError, match="Nothing was changed.*--force"):
        deploy(board, release(NEW_MODEL))
    assert files_in(flash) == before
    deploy(board, release(NEW_MODEL), force=True)
    assert state(board) == (2, 2)
    assert_no_leftovers(board)


def test_a_model_that_learned_can_be_kept_and_then_replaced(board, flash):
    deploy(board, {"model.ib": OLD_MODEL})
    deploy(board, {"other.ib": OLD_MODEL})
    assert not plan_install(board, {"model.ib": NEW_MODEL}).conflicts
    (flash / "model.ib").write_bytes(b"learned")
    planned = plan_install(board, {"model.ib": NEW_MODEL})
    assert list(planned.conflicts) == ["model.ib"] and board.read_file("model.ib") == b"learned"
    install(board, planned, replace=["model.ib"])
    assert (flash / "model.ib").read_bytes() == NEW_MODEL


@pytest.mark.parametrize("older", [False, True])
def test_an_unmodified_mip_install_is_replaced(sim_port, flash, sources, tmp_path, older, release):
    files = {f"{name}.py": text for name, text in sources.items()}
    sums = (f"{hashlib.sha256(text).hexdigest()}  {name}\n" for name, text in files.items())
    files[plan.MIP_RECEIPT] = "".join(sums).encode()
    if older:
        upgrade(sources)
    manifest = json.dumps({"urls": [[f"intbayes/{name}", name] for name in files]})
    write_files(tmp_path, files | {"package.json": manifest.encode()})
    assert mpremote(sim_port, "mip", "install", tmp_path / "package.json").returncode == 0
    with connect(sim_port) as board:
        deploy(board, release(OLD_MODEL))
        assert state(board) == (1 + older, 1)
    assert {path.suffix for path in (flash / "lib/intbayes").rglob("*.*")} == {".mpy"}


def test_a_frozen_package_is_noticed(board, monkeypatch):
    assert not plan.has_frozen_package(board)
    monkeypatch.setattr(plan, "PACKAGE", "argparse")  # Unix MicroPython has this one frozen in.
    assert plan.has_frozen_package(board)


def test_damage_in_transit_is_caught_before_the_switch(board, monkeypatch, release):
    deploy(board, release(OLD_MODEL))
    Cable(monkeypatch).damage = lambda data: re.sub(rb"(write\(b'.*?)[A-Z]", rb"\1_", data)
    with pytest.raises(BoardError, match="damaged on the way"):
        deploy(board, release(bytes(99)))
    assert state(board) == (1, 1)


def test_a_board_without_deflate(flash, release):
    (flash / "boot.py").write_text("import sys; sys.modules['deflate'] = sys")
    with connect(f"sim:{flash}") as board:
        deploy(board, release(OLD_MODEL))
        assert not board.facts.inflates and state(board) == (1, 1)


def test_a_flash_that_writes_wrongly_is_caught_before_the_switch(board, release):
    deploy(board, release(OLD_MODEL))
    planned = plan_install(board, release(NEW_MODEL))
    board.run(
        "right = write_file\ndef write_file(a, b, path):\n right(a, b, path); right(a, 0, path)"
    )
    with pytest.raises(BoardError, match="reads back wrong"):
        install(board, planned)
    assert state(board) == (1, 1)


@pytest.mark.parametrize("filesystem", ["VfsLfs2", "VfsFat"])
def test_a_full_flash_is_refused_and_the_old_files_work(flash, sources, filesystem, release):
    format_flash(flash, filesystem, blocks=128)
    with connect(f"sim:{flash}") as board:
        deploy(board, release(OLD_MODEL))
        upgrade(sources)
        with pytest.raises(BoardError, match="too full: [\\d,]+ bytes are free"):
            deploy(board, release(bytes(520_000)))
        assert state(board) == (1, 1)
        deploy(board, release(NEW_MODEL))
        assert state(board) == (2, 2)
        assert_no_leftovers(board)


def test_the_link_is_cut_at_every_write(sim_port, flash, sources, monkeypatch, release):
    write_files(flash, USER_FILES)
    with connect(sim_port) as board:
        old = release(OLD_MODEL)
        upgrade(sources)
        new = release(NEW_MODEL)
        deploy(board, old)
    cable, states = Cable(monkeypatch), set()
    for cut in itertools.count():
        cable.break_at = cable.writes + cut
        try:
            with connect(sim_port) as board:
                deploy(board, new)
            break
        except BoardError as error:
            assert "link was lost" in str(error)
        cable.break_at = None
        with connect(sim_port) as board:
            states.add(state(board))
            deploy(board, old)
            assert_no_leftovers(board)
        assert USER_FILES.items() <= files_in(flash).items()
    # Reconnecting may interrupt the renames, between the package and the model.
    assert states - {(2, 1)} == {(1, 1), (2, 2)}


def test_the_power_is_cut_at_every_write_to_littlefs(flash, sources, release):
    format_flash(flash, "VfsLfs2", blocks=64)
    with connect(f"sim:{flash}") as board:
        deploy(board, release(OLD_MODEL) | USER_FILES)
        upgrade(sources)
        new, image = release(NEW_MODEL), (flash / "image").read_bytes()
        states, stood_in = set(), False
        for cut in itertools.count():
            (flash / "image").write_bytes(image)
            board.soft_reset()
            board.run(f"disk.writes_left = {cut}")
            try:
                deploy(board, new)
                break
            except BoardError as error:
                assert "OSError" in error.traceback
            cut_image = (flash / "image").read_bytes()
            board.soft_reset()
            stood_in |= "intbayes" not in board.call("os.listdir", "/lib")
            states.add(state(board))
            assert all(board.read_file(path) == data for path, data in USER_FILES.items())
            (flash / "image").write_bytes(cut_image)  # The next run must cope without an import.
            board.soft_reset()
            deploy(board, new)
            assert_no_leftovers(board)
            assert state(board) == (2, 2)
    assert states == {(1, 1), (2, 1), (2, 2)} and stood_in


def test_a_heap_that_has_no_room_for_the_window_gets_a_smaller_one(board):
    data = random.Random(0).randbytes(40_000)
    planned = plan_install(board, {"large": data})
    board.run("def unpack(*given): raise MemoryError")  # until the next reset
    install(board, planned)
    assert board.read_file("large") == data
