"""`make build`: writes all that a board gets, from the source of the board package.

The results are committed, so that users need no compiler. A file is made again only if what goes
into it has changed, as GCC's releases differ in their output. `--all` makes every one.
"""

import hashlib
import importlib
import inspect
import json
import re
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import FunctionType

from intbayes import __version__
from intbayes._calls.stream_kernels import ON_ESP8266
from intbayes.kernels import ordinary
from intbayes.kernels.homes import native_file
from intbayes_host.board.package import (
    BYTECODE_FOLDER,
    CONTENTS,
    CORE,
    MIP_RECEIPT,
    PROJECTIONS,
    STREAMS,
    on_board,
)

from . import mpy
from .compiler import objects
from .compiler.targets import TARGETS, Target, machine_code
from .compiler.translate import is_step, translate
from .linker import SOURCE, linked

ROOT = Path(__file__).parents[1]
STAMPS = ROOT / "tools" / "built.json"  # the hash of each file, and of what went into it
_FIRST = "call", "function", "score"  # which every model needs
# The source files that only some models need.
_PARTS = {
    STREAMS: r"_calls/(stream|blocks|frames|take)|kernels/(window|recipe\w+)",
    PROJECTIONS: r"_calls/(projection|means|means_csv|resume)|kernels/project",
}
_STUB = "@micropython.viper\ndef {}():\n    pass\n"
_STUBS = {
    "call": "@micropython.viper\ndef call():\n",
    "function": "    @micropython.viper\n    def function():\n        pass\n",  # its child
}


@dataclass(frozen=True)
class Output:
    recipe: str  # all that decides the file's behaviour
    make: Callable[[], bytes]
    part: str | None  # of the package; None if no board gets it, and only tests run it


def kernels() -> dict[str, FunctionType]:
    """Return the steps of every module in kernels/, and the other functions that Python calls."""
    found = dict(inspect.getmembers(objects, inspect.isfunction))
    found = {name: found[name] for name in ("call", "function")}
    for path in sorted((SOURCE / "kernels").glob("[a-z]*.py")):
        module = importlib.import_module(f"intbayes.kernels.{path.stem}")
        called = getattr(module, "CALLED", ())
        for name, function in inspect.getmembers(module, inspect.isfunction):
            if function.__module__ == module.__name__:
                if is_step(function) or name.startswith("feed_") or name in called:
                    found[name] = function
    return found


def compiled_functions() -> dict[str, FunctionType]:
    """Return the kernels, and `fit_table`, for which bytecode has the general rebuild."""
    return kernels() | {"fit_table": vars(ordinary)["fit_table"]}


def _home(function: FunctionType) -> str:
    return function.__module__.rpartition(".")[2]


def files_of(target: Target) -> dict[str, list[str]]:
    """Return the kernels in each of a target's modules."""
    others: dict[str, list[str]] = {}
    for name, function in kernels().items():
        if name not in _FIRST:
            others.setdefault(native_file(target.name, _home(function), name), []).append(name)
    if target.name != "xtensa":  # too large for an ESP8266
        others[f"ordinary_{target.name}"] = ["fit_table"]
    return {f"_{target.name}": list(_FIRST)} | {f"kernels/native/{n}": k for n, k in others.items()}


def _native(target: Target, name: str, sources: dict[str, str]) -> bytes:
    stub = "".join(_STUBS.get(kernel, _STUB.format(kernel)) for kernel in sources)
    codes = [machine_code(source, target, kernel) for kernel, source in sources.items()]
    return mpy.with_machine_code(mpy.compiled(stub, name, target.name), codes)


def _part_of(*sources: str) -> str:
    for part, pattern in _PARTS.items():
        if all(re.fullmatch(pattern, source) for source in sources):
            return part
    return CORE


def _native_part(target: Target, functions: list[FunctionType]) -> str | None:
    part = _part_of(*(f"kernels/{_home(each)}" for each in functions))
    if target.name == "xtensa" and part == STREAMS:
        [function] = functions
        if function.__name__ not in ("recipe1", "relay", "weigh", *ON_ESP8266):
            return None
    return part


def outputs() -> dict[str, Output]:
    """Return every .mpy file, by its path in the source folder."""
    functions, found = compiled_functions(), {}
    homes = {function.__module__.removeprefix("intbayes.") for function in kernels().values()}
    modules = linked(sorted(home for home in homes if home.startswith("kernels.")))
    for module, source in modules.items():
        name = module.replace(".", "/")
        make = partial(mpy.compiled, source, name)
        found[f"{BYTECODE_FOLDER}/{name}.mpy"] = Output(source, make, _part_of(name))
    for target in TARGETS.values():
        for name, names in files_of(target).items():
            sources = {kernel: translate(functions[kernel], target.settings) for kernel in names}
            recipe = repr([(source, target.options_for(each)) for each, source in sources.items()])
            part = _native_part(target, [functions[kernel] for kernel in names])
            found[f"{name}.mpy"] = Output(recipe, partial(_native, target, name, sources), part)
    return found


def stamp(output: Output, data: bytes) -> str:
    # Python's releases differ in how `ast.unparse` brackets and quotes.
    recipe = "".join(character for character in output.recipe if character not in "()'\" ")
    return hashlib.sha256(recipe.encode() + data).hexdigest()[:16]


def outdated(found: dict[str, Output]) -> list[str]:
    stamps = json.loads(STAMPS.read_text()) if STAMPS.exists() else {}
    return [
        name
        for name, output in found.items()
        if not (SOURCE / name).exists() or stamps.get(name) != stamp(output, _read(name))
    ]


def _read(name: str) -> bytes:
    return (SOURCE / name).read_bytes()


def _order(name: str) -> tuple[bool, bool]:
    """Put last what every program imports: littlefs finds a folder's newest files soonest."""
    return bool(re.fullmatch(r"_\w+.mpy", on_board(name))), "/" not in name


def manifests(found: dict[str, Output]) -> dict[Path, str]:
    """Return the lists of files for `deploy` and for mip, and their checksums.

    mip puts those onto the board, where they tell a later `deploy` that the files are its own.
    """
    names = sorted((name for name in found if found[name].part), key=_order)
    contents = json.dumps({name: found[name].part for name in names}, indent=2) + "\n"
    sums = [f"{hashlib.sha256(_read(name)).hexdigest()}  {on_board(name)}\n" for name in names]
    pairs = [[f"intbayes/{on_board(n)}", f"device/intbayes/{n}"] for n in [MIP_RECEIPT, *names]]
    urls = ",\n".join(f"    {json.dumps(pair)}" for pair in pairs)
    manifest = f'{{\n  "version": "{__version__}",\n  "urls": [\n{urls}\n  ]\n}}\n'
    return {
        SOURCE / CONTENTS: contents,
        ROOT / "package.json": manifest,
        SOURCE / MIP_RECEIPT: "".join(sums),
    }


def main() -> None:
    found = outputs()
    names = list(found) if "--all" in sys.argv else outdated(found)
    with ThreadPoolExecutor() as pool:
        for name, data in zip(names, pool.map(lambda n: found[n].make(), names), strict=True):
            (SOURCE / name).parent.mkdir(parents=True, exist_ok=True)
            (SOURCE / name).write_bytes(data)
    for path in SOURCE.rglob("*.mpy"):
        if path.relative_to(SOURCE).as_posix() not in found:
            path.unlink()
    stamps = {name: stamp(output, _read(name)) for name, output in found.items()}
    STAMPS.write_text(json.dumps(stamps, indent=2) + "\n", newline="\n")
    for path, text in manifests(found).items():
        path.write_text(text, newline="\n")
    print(f"Made {len(names)} of {len(found)} files.")


if __name__ == "__main__":
    main()
