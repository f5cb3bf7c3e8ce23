"""The package suits every supported compiler: mpy-cross, and the one inside a board."""

import ast
import importlib.util

import pytest

from benchmarks.emulation import ARCHITECTURES, RELEASES, releases_for
from benchmarks.emulation.compiler import compile_module, machine_code, native_functions
from benchmarks.emulation.function import PACKAGE, source_of
from benchmarks.emulation.tools import program

SOURCES = {path.stem: source_of(path.stem) for path in sorted(PACKAGE.glob("*.py"))}
ASSEMBLY = [name for name in SOURCES if name.endswith("_xtensa")]
VIPER = [name for name in SOURCES if native_functions(SOURCES[name]) and name not in ASSEMBLY]
REGISTER_LOCALS = 3  # a board's compiler has one more than mpy-cross


@pytest.mark.parametrize("architecture", ARCHITECTURES)
@pytest.mark.parametrize("age", [0, -1], ids=["oldest", "newest"])
def test_every_module_compiles(architecture, age):
    for name, source in SOURCES.items():
        if name not in ASSEMBLY or architecture == "xtensa":
            compiled = compile_module(source, architecture, releases_for(architecture)[age])
            assert compiled.startswith(b"M\x06"), name


def test_the_assembly_modules_match_their_sources():
    program("xtensa-lx106-elf-gcc")
    spec = importlib.util.spec_from_file_location("generate", PACKAGE.parent / "asm/generate.py")
    spec.loader.exec_module(generate := importlib.util.module_from_spec(spec))
    sources = generate.HERE.glob("*.S")
    made = {generate.module_path(source).stem: generate.module_text(source) for source in sources}
    assert made == {name: SOURCES[name] for name in ASSEMBLY}


@pytest.mark.parametrize("release", RELEASES)
def test_all_the_assembly_fits_an_esp8266(release):
    codes = [machine_code(SOURCES[name], "xtensa", release)["run"] for name in ASSEMBLY]
    assert sum(len(code.text) + 3 & ~3 for code in codes) <= 500  # it is allotted in whole words


def _names(node, context=ast.expr_context):
    found = [n for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, context)]
    return [name.id for name in sorted(found, key=lambda name: (name.lineno, name.col_offset))]


def _uncast(node):
    is_cast = isinstance(node, ast.Call) and ast.unparse(node.func) in ("int", "uint")
    return _uncast(node.args[0]) if is_cast else node


def _is_a_load(node, in_registers):
    if isinstance(node, ast.IfExp):
        return _is_a_load(node.body, in_registers) and _is_a_load(node.orelse, in_registers)
    on_stack = isinstance(node, ast.Name) and node.id not in in_registers and node.id.islower()
    return on_stack or isinstance(node, ast.Subscript)


def _loses_value(node, in_registers):
    """In 1.25 on Xtensa, `p[1] = x` stores the last word loaded. That is x only if p needs none."""
    if not isinstance(node, ast.Assign | ast.AugAssign):
        return False
    target = node.targets[0] if isinstance(node, ast.Assign) else node.target
    if not isinstance(target, ast.Subscript) or ast.unparse(target.slice) == "0":
        return False
    if not all(name.isupper() for name in _names(target.slice)):  # not a constant index
        return False
    loaded = isinstance(node, ast.Assign) and _is_a_load(node.value, in_registers)
    return not (loaded and ast.unparse(target.value) in in_registers[:-1])


def miscompiled(function):
    """Return the expressions of a viper function that some released firmware gets wrong."""
    names = [argument.arg for argument in function.args.args] + _names(function, ast.Store)
    in_registers = list(dict.fromkeys(names))[:REGISTER_LOCALS]
    # In `i = p[i]` it does no harm that the index is left shifted.
    harmless = {
        node
        for statement in ast.walk(function)
        if isinstance(statement, ast.Assign)
        and _names(statement.value).count(target := ast.unparse(statement.targets[0])) == 1
        for node in ast.walk(statement.value)
        if isinstance(node, ast.Subscript) and ast.unparse(node.slice) == target
    }
    found = [ast.unparse(node) for node in ast.walk(function) if _loses_value(node, in_registers)]
    for node in ast.walk(function):
        if isinstance(node, ast.UnaryOp) and not isinstance(node.op, ast.Not):
            operand = node.operand  # up to 1.28, -x and ~x overwrite x
        elif isinstance(node, ast.Subscript) and node not in harmless:
            operand = node.slice  # in 1.26 and 1.27 on RISC-V, p[i] leaves i shifted
        else:
            continue
        if ast.unparse(_uncast(operand)) in in_registers:
            found.append(ast.unparse(node))
    return found


@pytest.mark.parametrize("name", VIPER)
def test_viper_avoids_the_faults_of_released_firmware(name):
    assert [found for f in native_functions(SOURCES[name]) for found in miscompiled(f)] == []


def test_those_faults_are_recognised():
    source = "def f(p, i):\n j = -i\n k = ~int(j)\n p[j] = p[k] - k\n i = p[i]\n i = p[i] + i"
    found = miscompiled(ast.parse(source).body[0])
    assert sorted(found) == ["-i", "p[i]", "p[j]", "~int(j)"]
    source = "def f(p, i, q):\n k = p[0] = i\n p[1] = k\n p[2] = i\n q[_AT] = k\n p[3] += k"
    assert miscompiled(ast.parse(source).body[0]) == ["p[2] = i", "q[_AT] = k", "p[3] += k"]


def _longest_conditional_jump(text):
    at = (int.from_bytes(text[:3], "little") >> 6) + 4  # the code begins by jumping its constants
    longest = 0
    while at < len(text):
        if text[at] & 0x3F == 0x16:  # beqz or bnez, with a signed offset in its top 12 bits
            longest = max(
                longest, abs(int.from_bytes(text[at : at + 3], "little", signed=True) >> 12)
            )
        at += 2 if text[at] & 8 else 3
    return longest


@pytest.mark.parametrize("release", ["1.23", "1.24", "1.25"])
def test_conditional_jumps_on_xtensa_are_well_within_their_2_kb(release):
    # A board's compiler emits the same jumps. Its third register only shortens the code between.
    codes = [
        code
        for name in VIPER
        for code in machine_code(SOURCES[name], "xtensawin", release).values()
    ]
    assert 500 < max(_longest_conditional_jump(code.text) for code in codes) < 1900
