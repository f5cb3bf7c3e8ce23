"""The manual's examples run, and its links lead somewhere. tests/windows runs the tutorial."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from intbayes_host.board import connect

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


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


@pytest.mark.parametrize("page", ["docs/table.md", "docs/anomalies.md", "docs/teaching.md"])
def test_a_guide_gives_the_output_that_it_shows(cli, page):
    text = (ROOT / page).read_text(encoding="utf-8")
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        if language == "python":
            with connect("sim:flash") as board:
                assert board.run(block) == promises(block)
            continue
        for command, shown in re.findall(r"^\$ intbayes (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
            pattern = ".*".join(re.escape(part.strip("\n")) for part in shown.split("..."))
            assert re.fullmatch(pattern, cli(*shlex.split(command)).strip("\n"), re.DOTALL)
