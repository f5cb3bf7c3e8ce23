"""The host's layers import only downward, and only modelfile/ knows the board's private parts."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

from intbayes_host.kinds import TITLES

HOST = Path(__file__).parents[2] / "host" / "intbayes_host"
# Each may import those on earlier lines, and none on its own line.
LAYERS = [
    "errors limits progress files",
    "arrays",
    "modelfile",
    "reading dataset costs sim",
    "independence windows demo fitting board",
    "quantizing",
    "kinds",
    "training",
    "api deploying",
    "selftest report",
    "cli",
    "__init__ __main__",
]
HEIGHTS = {name: height for height, line in enumerate(LAYERS) for name in line.split()}
GATE = "modelfile/board_code.py"
PUBLIC = {"__version__", "Model", "load", "loads", "new", "check", "kernels.layout"}
BOARD_FIELDS = set("_table _offsets _projection _window _width _coarseness _features".split())
SOURCES = {
    path.relative_to(HOST).as_posix(): ast.parse(path.read_bytes()) for path in HOST.rglob("*.py")
}


def imports(path, tree):
    """Yield the full name of everything imported, even inside a function or only for types."""
    package = ".".join([HOST.name, *Path(path).parent.parts])
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def within(package, names):
    return [name.removeprefix(f"{package}.") for name in names if name.startswith(f"{package}.")]


def upward_imports(path, tree):
    layer = Path(path).parts[0].removesuffix(".py")
    others = {name.split(".")[0] for name in within(HOST.name, imports(path, tree))} - {layer}
    # What is not a layer is a name of the top package, which is above them all.
    return [other for other in others if HEIGHTS.get(other, len(LAYERS)) >= HEIGHTS[layer]]


def private_uses(path, tree):
    if path == GATE:
        return []
    attributes = [node for node in ast.walk(tree) if isinstance(node, ast.Attribute)]
    spelled = [ast.unparse(node) for node in attributes]
    found = [
        name
        for name in within("intbayes", [*imports(path, tree), *spelled])
        if not any(f"{name}.".startswith(f"{public}.") for public in PUBLIC)
    ]
    return found + [
        node.attr
        for node in attributes
        if (node.attr in BOARD_FIELDS and ast.unparse(node.value) != "self")
        or (node.attr.startswith("_") and ast.unparse(node.value).endswith("on_board"))
    ]


def kinds_named(path, tree):
    # The self-test's models are files that happen to be named after their kinds.
    if path.startswith(("kinds/", "selftest/")):
        return []
    texts = [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    modules = within(f"{HOST.name}.kinds", imports(path, tree))
    return [name for name in texts + [name.split(".")[0] for name in modules] if name in TITLES]


@pytest.mark.parametrize("rule", [upward_imports, private_uses, kinds_named])
def test_the_host_keeps_to(rule):
    assert {path: found for path, tree in SOURCES.items() if (found := rule(path, tree))} == {}


def test_every_layer_exists():
    assert set(HEIGHTS) == {Path(path).parts[0].removesuffix(".py") for path in SOURCES}


@pytest.mark.parametrize(
    "rule, code",
    [
        (upward_imports, "def run():\n from ..training import train"),
        (upward_imports, "from .. import board"),
        (upward_imports, "from intbayes_host import fit"),
        (private_uses, "from intbayes import _file"),
        (private_uses, "import intbayes._file"),
        (private_uses, "intbayes._module('_file')"),
        (private_uses, "from intbayes.kernels import score"),
        (private_uses, "model._table"),
        (private_uses, "model.on_board._anything"),
        (kinds_named, "model.kind == 'lda'"),
        (kinds_named, "from ..kinds.lda import linear"),
    ],
)
def test_a_breach_is_seen(rule, code):
    assert rule("fitting/new.py", ast.parse(code))
