"""The manual's examples run, and its links lead somewhere.

tests/windows/test_tutorial.py runs the guides' steps that need a sensor.
"""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from intbayes_host.board import connect

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
GUIDES = ["table", "motion", "gestures", "words", "wifi", "anomalies", "teaching"]


def blocks(page, language):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def promises(code):
    return re.findall(r"^print\(.*  # ([^:\n]*)", code, re.MULTILINE)


@pytest.fixture(autouse=True)
def examples(cli):
    shutil.copytree(ROOT / "examples", "examples")


@pytest.mark.parametrize("page", ["README.md", "docs/cli.md"])
def test_commands(cli, page):
    lines = [shlex.split(line, comments=True) for line in "".join(blocks(page, "sh")).splitlines()]
    commands = [words[1:] for words in lines if words[:1] == ["intbayes"]]
    assert len(commands) >= 3
    for words in commands:
        needs_port = words[0] in ("deploy", "bench") and "--port" not in words
        assert cli(*words, *["--port", "sim"] * needs_port)


@pytest.mark.parametrize("page", ["README.md", "docs/board.md", "docs/learning.md"])
def test_board_examples_print_what_their_comments_say(cli, flash, page):
    cli("train", "examples/fruit.csv")
    cli("deploy", "model.ib", "--port", f"sim:{flash}")
    code = "".join(blocks(page, "python"))
    with connect(f"sim:{flash}") as board:
        printed = board.run("import intbayes\n" + code)
    assert printed == promises(code) != []


def test_the_host_example(capsys):
    [code] = blocks("docs/cli.md", "python")
    exec(code, {})
    assert capsys.readouterr().out.strip() == code.rpartition("# ")[2].strip()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def output(cli, command):
    program, *words = shlex.split(command)
    if program == "intbayes":
        return cli(*words)
    assert program == "python"
    return subprocess.check_output([sys.executable, *words], text=True, timeout=60)


@pytest.mark.parametrize("guide", GUIDES)
def test_a_guide_gives_the_output_that_it_shows(cli, guide):
    text = (ROOT / f"docs/{guide}.md").read_text(encoding="utf-8")
    found = re.findall(r"^```(\w+)\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    assert found[0][0] == "console" and found[0][1].startswith("$ ")
    for language, block in found:
        if language == "python" and promises(block):  # the others are excerpts that need a sensor
            with connect("sim:flash") as board:
                assert board.run(block) == promises(block)
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
            pattern = ".*".join(re.escape(part.strip("\n")) for part in shown.split("..."))
            printed = output(cli, command).strip("\n")
            assert re.fullmatch(pattern, printed, re.DOTALL), f"$ {command}\n{printed}"
