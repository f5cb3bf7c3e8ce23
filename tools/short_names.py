"""Gives private things in the board's modules the same few names.

A board keeps every name that it has seen until a reset, in pools that double in size. The one after
300 names takes 2 kB in one piece, which an ESP8266 that is learning seldom has.
"""

import ast
import string
from array import array
from collections.abc import Collection, Iterator, Mapping
from io import BytesIO

# A class may have one of these too, but the board's own types will not follow a renaming.
_BUILT_IN = {name for kind in (array, bytes, BytesIO, dict, list, set, str) for name in dir(kind)}
_LETTERS = string.ascii_uppercase[::-1] + string.ascii_lowercase  # parameters begin with A


def shorten_parameters(function: ast.FunctionDef) -> None:
    nodes = list(ast.walk(function))
    taken = {name for node in nodes for name in _names(node)}
    free = (letter for letter in string.ascii_uppercase if letter not in taken)
    names = {each.arg: next(free) for each in function.args.args if each.arg != "self"}
    for node in nodes:
        if not isinstance(node, ast.Attribute) and node is not function:
            _rename(node, names)


def shorten_private_names(trees: Mapping[str, ast.Module], public: Collection[str]) -> None:
    """Rename what no other module can reach, and no user of the `public` ones."""
    reached = {name: set(_reached(tree)) for name, tree in trees.items()}
    texts = {text for tree in trees.values() for text in _texts(tree)}  # `getattr` may take any
    for module, tree in trees.items():
        kept = texts.union(_BUILT_IN, *(reached[other] for other in trees if other != module))
        kept |= {alias.name for alias in ast.walk(tree) if isinstance(alias, ast.alias)}
        taken = {name for node in ast.walk(tree) for name in _names(node)}
        free = [letter for letter in _LETTERS if letter not in taken]
        own = [name for name in dict.fromkeys(_defined(tree)) if name not in kept]
        own = [
            name for name in own if name[:2] != "__" and (module not in public or name[0] == "_")
        ]
        names = dict(zip(own, free, strict=False))
        members = set(_members(tree))
        for node in ast.walk(tree):
            if not isinstance(node, ast.Attribute) or node.attr in members:
                _rename(node, names)


def _defined(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        match node:
            case ast.FunctionDef(name) | ast.ClassDef(name, []):  # users see an exception's name
                yield name
    for node in tree.body:
        if isinstance(node, ast.Assign):
            yield from (target.id for target in node.targets if isinstance(target, ast.Name))
    yield from _members(tree)


def _members(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        match node:
            case ast.ClassDef(body=body):
                yield from (each.name for each in body if isinstance(each, ast.FunctionDef))
            case ast.Attribute(ast.Name("self"), name, ast.Store()):
                yield name


def _reached(tree: ast.Module) -> Iterator[str]:
    """Yield the names by which a module can get at another's."""
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(attr=name) | ast.alias(name):
                yield name


def _texts(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value


_FIELDS = {
    ast.Name: "id",
    ast.arg: "arg",
    ast.Attribute: "attr",
    ast.FunctionDef: "name",
    ast.ClassDef: "name",
}


def _names(node: ast.AST) -> list[str]:
    return [getattr(node, _FIELDS[type(node)])] if type(node) in _FIELDS else []


def _rename(node: ast.AST, names: Mapping[str, str]) -> None:
    if isinstance(node, ast.Global | ast.Nonlocal):
        node.names = [names.get(name, name) for name in node.names]
    for name in _names(node):
        setattr(node, _FIELDS[type(node)], names.get(name, name))
