"""Making .mpy files, and finding the machine code in one. py/persistentcode.c has the format."""

import io
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import mpy_cross

_BYTECODE = 0
_HAS_CHILDREN = 4
_STR, _BYTES, _TUPLE = 5, 6, 10


def compiled(source: str, name: str, architecture: str | None = None) -> bytes:
    """`name` is the module's path within the package, by which freezing goes."""
    # -O3 drops asserts and line numbers, which would take RAM.
    options = ["-O3", "-msmall-int-bits=31", "-s", f"intbayes/{name}.py"]
    if architecture:
        options.append(f"-march={architecture}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "module.py")
        path.write_text(source, encoding="utf-8")
        process = mpy_cross.run(
            *options, str(path), stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        output, _ = process.communicate()
        if process.returncode:
            raise RuntimeError(f"mpy-cross cannot compile {name}:\n{output.decode()}")
        return path.with_suffix(".mpy").read_bytes()


def machine_code(data: bytes) -> list[bytes]:
    """Return the code of each viper function, in the order of the source."""
    return [data[start:end] for _, start, end in _viper_functions(data)]


def with_machine_code(data: bytes, codes: list[bytes]) -> bytes:
    """Return the file with these in place of its viper functions' code."""
    for (header, start, end), code in reversed(
        list(zip(_viper_functions(data), codes, strict=True))
    ):
        kind = data[start - 1] & 7
        data = data[:header] + _encoded(len(code) << 3 | kind) + code + data[end:]
    return data


def _viper_functions(data: bytes) -> Iterator[tuple[int, int, int]]:
    """Yield where each one's header begins, and where its code begins and ends."""
    file = io.BytesIO(data)
    file.read(4)
    names, constants = _number(file), _number(file)
    for _ in range(names):
        size, built_in = divmod(_number(file), 2)
        file.read(0 if built_in else size + 1)
    for _ in range(constants):
        _skip_constant(file)
    while file.tell() < len(data):  # a function's children follow it
        header, number = file.tell(), _number(file)
        start = file.tell()
        file.read(number >> 3)
        if number & 3 != _BYTECODE:
            yield header, start, file.tell()
            _number(file)  # its flags
        if number & _HAS_CHILDREN:
            _number(file)


def _skip_constant(file: io.BytesIO) -> None:
    kind = file.read(1)[0]
    if kind == _TUPLE:
        for _ in range(_number(file)):
            _skip_constant(file)
    elif kind >= _STR:
        file.read(_number(file) + (kind in (_STR, _BYTES)))


def _number(file: io.BytesIO) -> int:
    value = 0
    while (byte := file.read(1)[0]) & 128:
        value = value + (byte & 127) << 7
    return value + byte


def _encoded(number: int) -> bytes:
    data = bytes([number & 127])
    while number := number >> 7:
        data = bytes([number & 127 | 128]) + data
    return data
