"""The wheel is complete by itself."""

import json
import os
import subprocess
import sys
from pathlib import Path

import intbayes

ROOT = Path(__file__).parents[2]


def test_the_demo_runs_from_a_wheel_outside_the_checkout(tmp_path):
    site = tmp_path / "site"
    install = ["install", "--quiet", "--no-deps", "--no-build-isolation", "--target", site, ROOT]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    assert (site / f"intbayes-{intbayes.__version__}.dist-info").is_dir()

    def output(*arguments):
        environment = os.environ | {"PYTHONPATH": str(site)}
        return subprocess.check_output(arguments, cwd=tmp_path, env=environment, text=True)

    where = "import intbayes, intbayes_host; print(intbayes.__file__, intbayes_host.__file__)"
    assert output(sys.executable, "-c", where).count(str(site)) == 2
    results = json.loads(output(site / "bin" / "intbayes", "demo", "--json"))
    assert [facts["kernel"] for facts in results.values()] == ["native"] * 3
    assert len(list(site.glob("intbayes_host/selftest/*.ib"))) == 8
