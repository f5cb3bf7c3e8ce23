"""Wide and sparse tables on the command line."""

import hashlib
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import intbayes_host
from samples import scans


@pytest.fixture
def wide(cli):
    X, y, names = scans()
    pd.DataFrame(X, columns=names).assign(label=y).to_csv("scans.csv", index=False)


def test_train_says_what_it_kept(cli, wide):
    flags = "--absent", "-100", "--model", "lda", "--budget", "1000", "--report", "r.html"
    out = cli("train", "scans.csv", *flags)
    assert re.search(r"^Kept +\d+ of 120 columns, in \d+ of 1,000 bytes", out, re.MULTILINE)
    assert len(out.splitlines()) < 30
    facts = cli.json("inspect", "model.ib")
    assert facts["absent"] == -100 and len(facts["formats"]) == len(facts["kept"]) < 40
    assert all(name in Path("r.html").read_text() for name in facts["kept"])
    assert cli("predict", "model.ib", "scans.csv").split()[1:6] == list("01234")
    assert cli("predict", "model.ib", "scans.csv", "--port", "sim").split()[1:6] == list("01234")
    cli("bench", "model.ib", "--port", "sim")


def test_a_board_sets_a_budget_that_fits_it(cli):
    X, y, names = scans(rooms=20, points=400)
    pd.DataFrame(X, columns=names).assign(label=y).to_csv("scans.csv", index=False)
    for kind in "nb", "lda":
        facts = cli.json("train", "scans.csv", "--absent=-100", "--board=ESP8266", "--model", kind)
        assert 3000 < facts["coefficient_bytes"] <= facts["budget"]
        chip = cli.json("inspect", "model.ib")["chips"]["ESP8266"]
        assert chip["peak"] <= chip["by_name"] <= chip["free"]


def test_wildcards(cli, wide):
    flags = "--ignore", "AP_0*,ap_11?", "--keep", "ap_001"
    features = cli.json("train", "scans.csv", *flags)["features"]
    assert features[0] == "ap_001" and all(name.startswith("ap_10") for name in features[1:])
    assert cli("train", "scans.csv", *flags).count("Left out") < 8
    assert "no column 'x*'" in cli.error("train", "scans.csv", "--ignore", "x*")


def test_the_default_names_a_better_kind(cli):
    assert "quick check" not in cli("train", "iris.csv")
    rows = [f"{at % 97},{at % 97 + 3 * (at % 2) + at % 3 / 2},{'ab'[at % 2]}" for at in range(300)]
    Path("close.csv").write_text("\n".join(["u,v,label", *sorted(rows, key=lambda r: r[::-1][2:])]))
    [kind] = re.findall(
        r"where nb got .*%. Try --model (\w+)", cli("train", "close.csv", "--keep=u,v")
    )
    assert cli.json("train", "close.csv", "--keep=u,v", "--model", kind)["accuracy"] > 0.95


def test_inspect_shows_a_name_with_a_lone_surrogate(cli):
    model = intbayes_host.fit([[1], [2], [8], [9]], ["XXXXXX"] * 2 + ["b"] * 2, features=["YYYYYY"])
    body = model.data[:-8].replace(b"XXXXXX", rb"\ud800").replace(b"YYYYYY", rb"\udc00")
    data = body + hashlib.sha256(body).digest()[:8]
    Path("odd.ib").write_bytes(data)
    out = cli("inspect", "odd.ib")
    assert r"\ud800" in out and r"\udc00" in out and "RP2040" in out


def test_a_board_leaves_room_for_the_stream(cli):
    rows = np.random.default_rng(0).normal(size=(16000, 3)) * np.repeat([[1], [3]], 8000, axis=0)
    np.savetxt("calm.csv", rows[:8000], delimiter=",")
    np.savetxt("rough.csv", rows[8000:], delimiter=",")
    command = "train calm.csv rough.csv --window 500 --features statistics --model qda".split()
    cli(*command)
    assert not cli.json("inspect", "model.ib")["fits"]["ESP8266"]
    cli(*command, "--board", "esp8266")
    assert cli.json("inspect", "model.ib")["fits"]["ESP8266"]
