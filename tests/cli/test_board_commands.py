"""The commands that use a board, through the real mpremote on the simulated one."""

import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest

import intbayes_host
from intbayes_host import selftest
from intbayes_host.board import BoardError, connect
from intbayes_host.deploying import verify
from intbayes_host.sim import simulated_board

ROOT = Path(__file__).parents[2]


@pytest.fixture
def port(cli, flash):
    """A port for `flash`, with model.ib and other.ib trained on this side."""
    cli("train", "iris.csv")
    cli("train", "iris.csv", "-o", "other.ib", "--priors", "1,2,3")
    return f"--port=sim:{flash}"


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def mpremote(port, *arguments):
    command = [sys.executable, "-m", "mpremote", "connect", port, *arguments]
    return subprocess.check_output(command, cwd=ROOT, text=True, timeout=120)


def test_deploy_verifies_and_then_sends_only_what_changed(cli, flash, port):
    first = cli.json("deploy", "model.ib", port)
    assert (first["kernel"], first["verified_samples"], first["unchanged"]) == ("native", 12, 0)
    assert cli.json("deploy", "model.ib", port)["sent"] == []
    third = cli.json("deploy", "other.ib", port)
    assert (third["sent"], third["kept"]) == (["/model.ib"], None)
    assert (flash / "model.ib").read_bytes() == Path("other.ib").read_bytes()


def test_deploy_needs_telling_before_it_replaces_the_users_files(cli, flash, port):
    for name in "main.py", "boot.py":
        (flash / name).write_text("mine = 1")
    Path("app.py").write_text("app = 1")
    cli("deploy", "model.ib", port)
    before = files_in(flash)
    assert before[flash / "main.py"] == before[flash / "boot.py"] == b"mine = 1"
    assert "--force" in cli.error("deploy", "other.ib", port, "--main", "app.py")
    assert "--force" in cli.error("deploy", "other.ib", port, "--name", "boot.py")
    assert files_in(flash) == before
    cli("deploy", "other.ib", port, "--main", "app.py", "--force")
    assert (flash / "main.py").read_text() == "app = 1"


def test_what_a_board_learned_is_pulled_and_never_destroyed(cli, flash, port):
    cli("deploy", "model.ib", port)
    with simulated_board(flash) as device:
        teach = "m = intbayes.load('model.ib'); m.learn([9, 9, 9, 9], 'rose'); m.save('model.ib')"
        mpremote(device, "exec", f"import intbayes; {teach}")
    learned = (flash / "model.ib").read_bytes()
    assert "differs" in cli.error("pull", port, "-o", "model.ib")
    assert cli.json("pull", port)["output"] == cli.json("pull", port)["output"] == "model-1.ib"
    assert Path("model-1.ib").read_bytes() == learned
    assert "rose" in cli.json("inspect", "model-1.ib")["labels"]
    assert "learned" in cli.error("train", "iris.csv", "-o", "model-1.ib")
    assert cli.json("deploy", "other.ib", port, "--force")["kept"] == "/model-kept-1.ib"
    assert (flash / "model-kept-1.ib").read_bytes() == learned


@pytest.mark.parametrize("command", [["pull", "-o", "got.ib"], ["deploy", "model.ib"]])
def test_a_save_that_was_cut_short_still_counts(cli, flash, port, command):
    saved = Path("other.ib").read_bytes()
    (flash / "model.ib.saving").write_bytes(saved)
    (flash / "model.ib").write_bytes(saved[:100])
    cli(*command, port)
    assert (
        Path("got.ib") if "pull" in command else flash / "model-kept-1.ib"
    ).read_bytes() == saved


@pytest.mark.parametrize("empty", [False, True])
def test_a_model_that_fails_verification_changes_nothing(cli, flash, port, monkeypatch, empty):
    if not empty:
        cli("deploy", "model.ib", port)
    before = files_in(flash)
    other = intbayes_host.load("model.ib").on_board
    fingerprint = verify.fingerprint
    monkeypatch.setattr(verify, "fingerprint", lambda _: fingerprint(other))
    message = cli.error("deploy", "other.ib", port)
    assert "scores differ" in message and "Nothing was changed" in message
    assert files_in(flash) == before


@pytest.mark.parametrize("name", ["nb", "windows", "lda"])
def test_the_hint_runs_and_a_model_brings_only_its_own_code(cli, flash, port, name):
    output = cli("deploy", selftest.FOLDER / f"{name}.ib", port)
    snippet = textwrap.dedent(output.partition("On the board:\n")[2].partition("Next:")[0])
    model = intbayes_host.load(selftest.FOLDER / f"{name}.ib")
    with connect(f"sim:{flash}") as board:
        assert board.run(snippet) == (["None"] if name == "windows" else model.predict([[0] * 4]))
    cli("deploy", "model.ib", "--name", "second.ib", port)
    assert (flash / "lib/intbayes/_calls/stream.mpy").exists() == (name == "windows")
    assert (flash / "lib/intbayes/_calls/means.mpy").exists() == (name == "lda")


def test_a_copied_model_says_that_the_package_lacks_its_code(cli, flash, port):
    cli("deploy", "model.ib", port)
    (flash / "lda.ib").write_bytes((selftest.FOLDER / "lda.ib").read_bytes())
    with connect(f"sim:{flash}") as board, pytest.raises(BoardError) as caught:
        board.run("import intbayes; intbayes.load('lda.ib')")
    assert "install it with `intbayes deploy`" in caught.value.traceback


def test_a_program_is_told_what_the_board_lacks(cli, flash, port):
    (flash / "driver.py").write_text("raise SystemError")
    imports = "import time, driver, intbayes\nfrom mpu6050 import MPU\n"
    Path("program.py").write_text(imports + "try: import other\nexcept ImportError: pass")
    cli("deploy", "model.ib", "--main", "program.py", port)
    assert re.findall(r"imports (\w+)", cli.err) == ["mpu6050"]


def test_a_board_without_hashlib_is_told_so(cli, flash, port):
    (flash / "hashlib.py").write_text("import no_hashlib")
    assert "has no hashlib" in cli.error("deploy", "model.ib", port)


def test_a_model_too_large_for_the_heap_is_refused(cli, flash):
    X = np.random.default_rng(0).normal(size=(200, 200))
    intbayes_host.fit(X, np.arange(200) % 50).save("large.ib")
    with simulated_board(flash, heap=70_000) as device:
        assert "--budget" in cli.error("deploy", "large.ib", "--port", device)
    assert not files_in(flash)


def test_no_port_never_means_the_simulated_board(cli, port, monkeypatch):
    monkeypatch.setattr("serial.tools.list_ports.comports", list)
    assert "No board is on any USB port" in cli.error("deploy", "model.ib")


def test_demo_runs_three_models_and_leaves_a_deployed_one_alone(cli, flash, port):
    cli("deploy", "model.ib", port)
    before = files_in(flash)
    results = cli.json("demo", port)
    assert [len(facts["features"]) for facts in results.values()] == [4, 20, 30]
    for facts in results.values():
        assert facts["kernel"] == "native" and facts["accuracy"] > 0.9
        assert facts["timings"]["bound"]["allocated_bytes"] == 0
    assert files_in(flash) == before


def test_bench_times_forms_that_give_the_models_answers(cli, port):
    timings = cli.json("bench", "model.ib", "iris.csv", "--compare", port)["timings"]
    assert len(timings) == 11
    for timing in timings.values():
        assert timing["agreement"] >= 0.95 and 0 < timing["median_us"] <= timing["worst_us"]


@pytest.mark.parametrize("kind", ["mixture", "lda", "qda"])
def test_every_kind_is_verified_and_timed(cli, port, kind):
    cli("train", "iris.csv", "--model", kind)
    timings = cli.json("bench", "model.ib", "iris.csv", port)["timings"]
    assert [timing["agreement"] for timing in timings.values()] == [1, 1, 1]


def test_predict_on_a_board_is_predict_on_the_host(cli, port):
    Path("gaps.csv").write_text(Path("iris.csv").read_text().replace("3.2,", "?,"))
    command = "predict", "model.ib", "gaps.csv", "--proba"
    assert cli(*command, port) == cli(*command)


def test_check_passes_every_case_and_reports_one_that_fails(cli, flash, port, monkeypatch):
    faults = cli.json("check", port)["faults"]
    assert len(faults) == 11 and faults["QDA"] == {"native": "", "bytecode": ""}
    assert not any(fault for by_kernel in faults.values() for fault in by_kernel.values())
    assert [path.name for path in flash.iterdir()] == ["lib"]

    monkeypatch.setattr(selftest, "_CASES", {"sums": ("scoring", "nb")})
    monkeypatch.setattr(selftest, "_on_host", lambda *_: "other answers")
    assert cli("check", port, status=1).count("FAILED") == 2 and "2 of 3 checks" in cli.err


def test_plain_mpremote_installs_the_package_and_runs_main(cli, flash, port):
    serving = [sys.executable, "-m", "intbayes_host", "sim", flash]
    with subprocess.Popen(serving, stdout=subprocess.PIPE, text=True) as server:
        try:
            device = server.stdout.readline().strip()
            assert "mip install" in mpremote(device, "run", "boot.py", "run", "main.py")
            mpremote(device, "mip", "install", "./package.json")
            assert "intbayes deploy" in mpremote(device, "run", "main.py")
            mpremote(device, "cp", os.path.abspath("model.ib"), ":")
            output = mpremote(device, "run", "main.py")
            assert "kernel: native" in output and output.count("virginica in") >= 1
            cli("deploy", "model.ib", "--port", device)
            assert {path.suffix for path in (flash / "lib/intbayes").rglob("*.*")} == {".mpy"}
        finally:
            server.terminate()
