"""Runs the scripts of on_board/ under a MicroPython, through a command like `mpremote run`."""

import json
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from intbayes_host.board import Facts, package_files
from intbayes_host.modelfile import Model

from .tasks import Fitted

FLOAT_LOOP_TERMS = 100  # an ESP8266 has no room for many more as lists
_SCRIPTS = Path(__file__).with_name("on_board")
_HOMES = {"start": "start", "learn": "learning"}  # the other ways are in answers.py


@dataclass(frozen=True)
class Timing:
    cost: float
    in_bytecode: bool  # some of the model's kernels were


Timings = dict[tuple[str, str], Timing]  # by model and way of calling; none if RAM ran out


@dataclass(frozen=True)
class Board:
    """`command` + [script] must reset the board, and run the script among the folder's files."""

    architecture: str
    command: Sequence[str]

    def time(self, models: Mapping[str, Fitted], ways: Sequence[str]) -> Timings:
        """Time these ways of calling each model, all after one reset."""
        names = {f"m{at}": title for at, title in enumerate(models)}
        files = {}
        for name, title in names.items():
            fitted = models[title]
            files[f"{name}.ib"] = fitted.model.data
            files[f"{name}.rows"] = fitted.rows.astype("<f4").tobytes()
            if "float" in ways:
                files[f"{name}.json"] = _in_floats(fitted)
        found = self._run(files, _HOMES.get(ways[0], "answers"), list(names), list(ways))
        return {(names[name], way): timing for (name, way), timing in found.items()}

    def time_stream(self, model: Model, way: str) -> Timings:
        """Return the "mean" for a sample, and the "longest" call."""
        return self._run({"m.ib": model.data}, "streams", ["m"], [way])

    def package(self) -> dict[str, bytes]:
        return package_files(
            Facts("", "", (1, 27), (6, 3), self.architecture, None, 0, 0, "lib", ())
        )

    def _run(self, files: dict[str, bytes], script: str, *arguments: list[str]) -> Timings:
        source = "".join((_SCRIPTS / f"{name}.py").read_text() for name in ("timing", script))
        with tempfile.TemporaryDirectory() as name:
            folder, path = Path(name, "files"), Path(name, "script.py")
            for file, data in (self.package() | files).items():
                (folder / file).parent.mkdir(parents=True, exist_ok=True)
                (folder / file).write_bytes(data)
            path.write_text(f"{source}main{arguments}\n")
            done = subprocess.run([*self.command, path], cwd=folder, capture_output=True, text=True)
        if done.returncode and "MemoryError" not in done.stdout + done.stderr:
            raise RuntimeError(f"{self.command[0]} failed:\n{done.stdout}{done.stderr}")
        lines = [json.loads(line) for line in done.stdout.splitlines() if line.startswith("[")]
        return {(name, way): Timing(cost, bool(slow)) for name, way, cost, slow in lines}


def _in_floats(fitted: Fitted) -> bytes:
    floats = fitted.gaussians
    terms = np.dstack([floats.means, 1 / floats.variances]).tolist()
    return json.dumps(list(zip(floats.constants().tolist(), terms, strict=True))).encode()
