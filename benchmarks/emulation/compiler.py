"""Each supported release of mpy-cross, and the machine code inside its output."""

import ast
import io
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from .tools import Missing

RELEASES = ("1.23", "1.24", "1.25", "1.26", "1.27", "1.28", "1.29")
_HOME = Path(sys.prefix, "share", "mpy-cross")  # pip keeps only one version of a package

_BYTECODE, _NATIVE, _VIPER, _ASSEMBLY = range(4)
_STR, _BYTES, _TUPLE = 5, 6, 10


class CompileError(Exception):
    pass


@dataclass(frozen=True)
class Code:
    """One function's machine code, and what it expects of its module."""

    text: bytes
    assembly: bool
    names: tuple[str, ...]  # the module's qstrs; those built into the firmware are ""
    constants: int  # the length of the module's object table


def releases_for(architecture: str) -> tuple[str, ...]:
    return RELEASES[1:] if architecture == "rv32imc" else RELEASES


def install_releases() -> None:
    for release in RELEASES:
        if not (_HOME / release).exists():
            target = ["--no-deps", "--target", str(_HOME / release), f"mpy-cross=={release}.*"]
            subprocess.run([sys.executable, "-m", "pip", "install", "-q", *target], check=True)


@cache
def compile_module(source: str, architecture: str, release: str) -> bytes:
    program = next((_HOME / release).glob("mpy_cross/mpy-cross*"), None)
    if not program:
        raise Missing(f"mpy-cross {release} is missing: run `python -m benchmarks.emulation`")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "module.py")
        path.write_text(source, encoding="utf-8")
        command = [program, "-O3", "-msmall-int-bits=31", f"-march={architecture}", path]
        done = subprocess.run(command, capture_output=True, text=True)  # type: ignore[arg-type]
        # Up to 1.25 a jump that is out of range prints an error, and the status is still 0.
        if done.returncode or done.stdout or done.stderr:
            raise CompileError(f"mpy-cross {release}, {architecture}: {done.stdout}{done.stderr}")
        return path.with_suffix(".mpy").read_bytes()


def native_functions(source: str) -> list[ast.FunctionDef]:
    return [
        node
        for node in ast.parse(source).body
        if isinstance(node, ast.FunctionDef)
        and any(ast.unparse(mark).startswith("micropython.") for mark in node.decorator_list)
    ]


def machine_code(source: str, architecture: str, release: str) -> dict[str, Code]:
    """Return the code of each viper or assembly function of a module, by name."""
    file = io.BytesIO(compile_module(source, architecture, release))
    file.read(4)
    name_count, constants = _number(file), _number(file)
    names = tuple(_qstr(file) for _ in range(name_count))
    for _ in range(constants):
        _skip_constant(file)
    return {
        function.name: Code(text, kind == _ASSEMBLY, names, constants)
        for function, (kind, text) in zip(native_functions(source), _texts(file), strict=True)
    }


def _number(file: io.BytesIO) -> int:
    value = 0
    while (byte := file.read(1)[0]) & 128:
        value = value + (byte & 127) << 7
    return value + byte


def _qstr(file: io.BytesIO) -> str:
    size, built_in = divmod(_number(file), 2)
    return "" if built_in else file.read(size + 1)[:-1].decode()


def _skip_constant(file: io.BytesIO) -> None:
    kind = file.read(1)[0]
    if kind == _TUPLE:
        for _ in range(_number(file)):
            _skip_constant(file)
    elif kind >= _STR:
        file.read(_number(file) + (kind in (_STR, _BYTES)))


def _texts(file: io.BytesIO) -> list[tuple[int, bytes]]:
    """Read a function and those inside it. Return the kind and text of the native ones."""
    header = _number(file)
    kind, text = header & 3, file.read(header >> 3)
    for _ in range({_BYTECODE: 0, _NATIVE: 1, _VIPER: 1, _ASSEMBLY: 3}[kind]):
        _number(file)
    found = [] if kind == _BYTECODE else [(kind, text)]
    for _ in range(_number(file) if header & 4 else 0):
        found += _texts(file)
    return found
