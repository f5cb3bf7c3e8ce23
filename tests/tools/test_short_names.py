"""Renaming leaves alone whatever another module, `getattr` or a user may ask for."""

import ast

from tools.short_names import shorten_private_names

LIBRARY = """
class Refusal(ValueError): pass
class Box:
    def __init__(self): self.content, self.shared = [], 1
    def fill(self): self.content.append(_next()); return self.content
    def copy(self): return self.content.copy()
_count = 0
def _next():
    global _count
    _count += 1
    return _count
def by_text(): return Box().copy()
def entry(): return Box().fill()
"""
USER = "def _help(m): return getattr(m, 'by_text')\ndef api(m): return m.entry(), m.shared"


def test_only_private_names_change_and_the_code_still_runs():
    trees = {"library": ast.parse(LIBRARY), "user": ast.parse(USER)}
    shorten_private_names(trees, public=["user"])
    library, user = map(ast.unparse, trees.values())
    assert not any(name in library for name in ("Box", "content", "fill", "_next", "_count"))
    assert all(name in library for name in ("Refusal", "shared", "__init__"))
    assert "api" in user and "_help" not in user
    scope = {}
    exec(library, scope)
    assert (scope["entry"](), scope["entry"](), scope["by_text"]()) == ([1], [2], [])
