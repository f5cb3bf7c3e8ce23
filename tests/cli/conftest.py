import json
import shutil
from pathlib import Path

import pytest

from intbayes_host import demo
from intbayes_host.cli import main


class Cli:
    """Runs `intbayes` in a folder that holds iris.csv."""

    def __init__(self, capsys):
        self.capsys = capsys

    def __call__(self, *arguments, status=0):
        found = main(list(map(str, arguments)))
        self.out, self.err = self.capsys.readouterr()
        assert found == status, self.err
        return self.out

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json"))

    def error(self, *arguments):
        assert self(*arguments, status=1) == ""
        [message] = [line for line in self.err.splitlines() if not line.startswith("note: ")]
        return message


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.copy(Path(demo.__file__).with_name("iris.csv"), tmp_path)
    return Cli(capsys)
