"""Each kernel's machine code, by the kernel's name."""

from functools import cache

from .. import mpy
from ..build import compiled_functions, files_of
from ..compiler.targets import TARGETS, machine_code
from ..compiler.translate import translate
from ..linker import SOURCE

ARCHITECTURES = {name: target.chips for name, target in TARGETS.items() if target.word_bits == 32}


@cache
def shipped(architecture: str) -> dict[str, bytes]:
    """Return the code in the committed .mpy files."""
    found: dict[str, bytes] = {}
    for file, names in files_of(TARGETS[architecture]).items():
        codes = mpy.machine_code((SOURCE / f"{file}.mpy").read_bytes())
        found.update(zip(names, codes, strict=True))
    return found


@cache
def rebuilt(architecture: str) -> dict[str, bytes]:
    """Return the code that this computer's GCC makes."""
    target, functions = TARGETS[architecture], compiled_functions()
    return {
        name: machine_code(translate(functions[name], target.settings), target, name)
        for name in shipped(architecture)
    }
