"""Joins the board package's source files into the few modules that a board imports.

Each import costs a board about a million instructions, and each name costs RAM. So constants are
written into the code that uses them, and whatever only serves type checkers is left out.
"""

import ast
import copy
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import intbayes

from .records import record_fields
from .short_names import shorten_parameters, shorten_private_names

SOURCE = Path(intbayes.__file__).parent

# In the order of installing: those that share code are neighbours, for deflate's small window.
_CALLS = (
    "csv learn plans used teach names stream frames take blocks means means_csv projection resume "
    "fetch kept start save refit rebuild"
).split()
# A board's modules, and the files that each holds whole. From a file that is in none, a module
# gets its own copy of the definitions that it uses.
_MODULES = {
    "__init__": ["_parts", "_model", "__init__"],
    "_open": ["_open"],
    **{f"_calls.{name}": [f"_calls.{name}"] for name in _CALLS},
    "_calls.plans": ["_calls.inputs", "_calls.steps", "_calls.plans"],
    "check": ["check"],
    "kernels.run": ["kernels.convert", "kernels.objects", "kernels.score", "kernels.run"],
}
# MicroPython looks for these in the filesystem, at every import, unless they begin with a "u".
_OVERRIDABLE = "array binascii collections hashlib io json os struct time".split()
_CALLED_BY_USERS = "__init__", "check", "Model", "Stream", "Learner"  # keep their parameters


def path_of(name: str) -> Path:
    return SOURCE.joinpath(*name.split(".")).with_suffix(".py")


def linked(kernel_homes: list[str]) -> dict[str, str]:
    """Return the source of each module. Those of `kernel_homes` are modules too."""
    modules = dict(_MODULES)
    for home in kernel_homes:
        if not any(home in files for files in modules.values()):
            modules[home] = [home]
    owners = {file: name for name, files in modules.items() for file in files}
    trees = {name: _Module(name, owners).tree(files) for name, files in modules.items()}
    shorten_private_names(trees, public=("__init__", "check", "_calls.stream"))
    return {name: _source(tree) for name, tree in trees.items()}


def _source(tree: ast.Module) -> str:
    for each in ast.walk(tree):
        match each:
            # In the brackets that `unparse` adds, MicroPython would allocate the tuple.
            case ast.Assign([ast.Tuple()], ast.Tuple([_, _, *_] as values)):
                each.value = ast.Name(", ".join(map(ast.unparse, values)))
    return ast.unparse(tree)


class _File:
    """A source file without types, with its constants folded."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.constants: dict[str, object] = {"TYPE_CHECKING": False}
        self.imports: dict[str, str] = {}  # the file from which each of the package's names comes
        self.body: list[ast.stmt] = []
        for node in ast.parse(path_of(name).read_text()).body:
            self._add(node)

    def _add(self, node: ast.stmt) -> None:
        match node:
            case ast.Expr(ast.Constant()):
                return
            case ast.If(ast.Name("TYPE_CHECKING"), _, orelse):
                for statement in orelse:
                    self._add(statement)
                return
            case ast.ImportFrom(str(module), names, level) if level:
                source = _file(".".join(self.name.split(".")[:-level] + [module]))
                for alias in names:
                    if alias.name in source.constants:
                        self.constants[alias.name] = source.constants[alias.name]
                    else:
                        self.imports[alias.name] = source.imports.get(alias.name, source.name)
                return
        node = _Stripper(self).visit(node)
        match node:
            case ast.Assign([ast.Name(name)], value) if name.isupper() and _is_constant(value):
                self.constants[name] = eval(ast.unparse(value))
            case ast.Import(names):
                self.body += [ast.Import([alias]) for alias in names]
            case ast.ImportFrom(library, names):
                self.body += [ast.ImportFrom(library, [alias], 0) for alias in names]
            case _:
                self.body.append(node)


_file = cache(_File)


def _is_constant(node: ast.expr) -> bool:
    kinds = ast.Constant, ast.Tuple, ast.BinOp, ast.UnaryOp, ast.operator, ast.unaryop, ast.Load
    return all(isinstance(part, kinds) for part in ast.walk(node))


def _defined(node: ast.stmt) -> set[str]:
    match node:
        case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Assign([ast.Name(name)]):
            return {name}
        case ast.Import([alias]) | ast.ImportFrom(names=[alias]):
            return {alias.asname or alias.name}
    return set()


def _used(node: ast.AST) -> list[str]:
    return sorted({part.id for part in ast.walk(node) if isinstance(part, ast.Name)})


class _Stripper(ast.NodeTransformer):
    def __init__(self, file: _File) -> None:
        self._constants, self._scope = file.constants, file.name

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id in self._constants and isinstance(node.ctx, ast.Load):
            return ast.parse(repr(self._constants[node.id]), mode="eval").body
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.stmt | None:
        return self.visit(ast.Assign([node.target], node.value, lineno=0)) if node.value else None

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        scope, self._scope = self._scope, node.name
        self.generic_visit(node)
        self._scope = scope
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        public = self._scope in _CALLED_BY_USERS and not node.name.startswith("_")
        node.returns = None
        for parameter in ast.walk(node.args):
            if isinstance(parameter, ast.arg):
                parameter.annotation = None
        self.generic_visit(node)
        if not public:
            shorten_parameters(node)
        return node

    def visit_Import(self, node: ast.Import) -> ast.AST:
        for alias in node.names:
            if alias.name in _OVERRIDABLE:
                alias.name, alias.asname = f"u{alias.name}", alias.name
        return node

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST:
        if node.level:
            raise ValueError("The board package imports its own modules only at the top of a file.")
        node.module = f"u{node.module}" if node.module in _OVERRIDABLE else node.module
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match node:
            case ast.Call(ast.Name("NamedTuple"), [name, ast.List() as fields]):
                names = tuple(field for field, _ in ast.literal_eval(fields))
                return ast.parse(f"namedtuple({ast.unparse(name)}, {names})", mode="eval").body
            case ast.Call(ast.Name(name), _, [_, *_]) if name in record_fields():
                given = {keyword.arg: keyword.value for keyword in node.keywords}
                node.args, node.keywords = [given[field] for field in record_fields()[name]], []
        return self.generic_visit(node)


class _PlainTuples(ast.NodeTransformer):
    """For records that only machine code reads, so that their fields' names stay out of RAM."""

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.func, ast.Name) and node.func.id in record_fields():
            return ast.Tuple(node.args, ast.Load())
        return node


class _Module:
    def __init__(self, name: str, owners: dict[str, str]) -> None:
        self._name, self._owners = name, owners
        if name in ("kernels.answers", "kernels.shares"):  # they may finish for machine code
            self._owners = {file: owner for file, owner in owners.items() if owner != "kernels.run"}
        self._lines: dict[str, set[str]] = {}  # each statement, and the names that it defines
        self._seen: set[int] = set()

    def tree(self, files: list[str]) -> ast.Module:
        for file in map(_file, files):
            for node in file.body:
                if not isinstance(node, ast.Import | ast.ImportFrom):
                    if _defined(node) != {"NamedTuple"}:
                        self._add(file, node)
        names = [name for defined in self._lines.values() for name in defined]
        if twice := {name for name in names if names.count(name) > 1}:
            raise ValueError(f"The module {self._name} would define {twice} twice.")
        return ast.parse("\n".join(self._lines))

    def _add(self, file: _File, node: ast.stmt) -> None:
        if id(node) not in self._seen:
            self._seen.add(id(node))
            if self._name == "_open":
                node = copy.deepcopy(node)
                _PlainTuples().visit(node)
            for name in _used(node):
                self._need(file, name)
            self._lines[ast.unparse(node)] = _defined(node)

    def _need(self, file: _File, name: str) -> None:
        if name == "namedtuple":
            self._lines["from ucollections import namedtuple"] = {name}
        source = _file(file.imports.get(name, file.name))
        owner = self._owners.get(source.name, self._name)
        if owner == self._name:
            for node in _definitions(source, name):
                self._add(source, node)
        elif name in file.imports:
            home = "" if owner == "__init__" else f".{owner}"
            self._lines[f"from intbayes{home} import {name}"] = {name}


def _definitions(file: _File, name: str) -> Iterator[ast.stmt]:
    return (node for node in file.body if name in _defined(node))
