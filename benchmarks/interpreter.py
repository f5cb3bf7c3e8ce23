"""Runs whole_call.py under a MicroPython."""

import json
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np

from intbayes_host.board.facts import Facts
from intbayes_host.board.package import package_files
from intbayes_host.sim import find_micropython

from .emulation.function import PACKAGE
from .tasks import Fitted

Times = dict[str, dict[str, float]]  # by model, then by the way of calling
_SCRIPT = Path(__file__).with_name("whole_call.py")
_FLOAT_LOOP_TERMS = 100  # an ESP8266 has no room for many more as lists


def on_esp8266(command: str, models: dict[str, Fitted]) -> Times:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "intbayes").mkdir()
        for platform in "esp32", "esp8266":  # the first adds viper, compiled for this core
            facts = Facts(platform, "", (1, 29), (6, 3), "xtensa", None, 0, 0, folder, ())
            for path, data in package_files(facts).items():
                Path(path).write_bytes(data)
        return _times(shlex.split(command), Path(folder), models)


def on_unix(models: dict[str, Fitted]) -> Times:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(PACKAGE, Path(folder, "intbayes"))
        # The float loop allocates, and is at its fastest on a small heap.
        return _times([str(find_micropython()), "-X", "heapsize=512K"], Path(folder), models)


def _times(command: list[str], folder: Path, models: dict[str, Fitted]) -> Times:
    for name, fitted in models.items():
        fitted.model.save(folder / f"{name}.ib")
        fitted.rows.astype("<f4").tofile(folder / f"{name}.rows")
        floats = fitted.gaussians
        if floats.kind == "nb" and floats.means.size <= _FLOAT_LOOP_TERMS:
            terms = np.dstack([floats.means, 1 / floats.variances]).tolist()
            classes = list(zip(floats.constants().tolist(), terms, strict=True))
            (folder / f"{name}.json").write_text(json.dumps(classes))
    shutil.copy(_SCRIPT, folder)
    output = subprocess.check_output([*command, _SCRIPT.name], cwd=folder, text=True)
    times: Times = defaultdict(dict)
    for line in output.splitlines():
        if line.startswith("["):
            name, kernel, found = json.loads(line)
            times[name] |= {kernel: found["bound"]} if kernel else found
        else:
            print(line, file=sys.stderr)
    return times
