"""The records that the board package declares as NamedTuples."""

import ast
from functools import cache
from pathlib import Path

import intbayes


@cache
def record_fields() -> dict[str, dict[str, str]]:
    """Return each record's fields in order, with their types."""
    records = {}
    for path in Path(intbayes.__file__).parent.rglob("*.py"):
        for node in ast.parse(path.read_text()).body:
            match node:
                case ast.Assign(value=ast.Call(ast.Name("NamedTuple"), [name, fields])):
                    records[ast.literal_eval(name)] = dict(ast.literal_eval(fields))
    return records
