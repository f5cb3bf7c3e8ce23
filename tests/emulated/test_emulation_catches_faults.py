"""The emulated proofs can fail: each kind of wrong code is caught on each core."""

from array import array

import pytest

from benchmarks.emulation import ARCHITECTURES, RELEASES, Fault, Function
from benchmarks.emulation.compiler import Code, CompileError, machine_code

each_core = pytest.mark.parametrize("architecture", ARCHITECTURES)
# A two-byte instruction that changes no callee-saved register, one that does, and a return.
INSTRUCTIONS = {
    "xtensa": (b"\x0c\x03", b"\x0c\x0c", b"\x0d\xf0"),
    "xtensawin": (b"\x0c\x03", None, b"\x1d\xf0"),
    "rv32imc": (b"\x81\x45", b"\x01\x44", b"\x82\x80"),
    "armv6m": (b"\x00\x21", b"\x00\x24", b"\x70\x47"),
}


def viper(architecture, *lines, release=RELEASES[-1]):
    head = "@micropython.viper", "def run(p: ptr32, i: int) -> int:"
    source = "\n".join([*head, *("    " + line for line in lines)])
    return Function(machine_code(source, architecture, release)["run"], architecture)


@each_core
@pytest.mark.parametrize(
    "statement",
    [
        "i = p[i - 1]",
        "i = p[i + 3]",
        "p[i - 1] = 0",
        "ptr8(p)[i + 12] = 0",
        "i = ptr32(int(p) + i + 2)[0]",
        "ptr16(int(p) + i + 1)[0] = 0",
    ],
)
def test_an_access_outside_a_buffer_or_misaligned_is_a_fault(architecture, statement):
    with viper(architecture, statement, "return i") as run, pytest.raises(Fault):
        run(array("i", [1, 2, 3]), 0)


@each_core
def test_the_first_and_last_bytes_of_a_buffer_are_its_own(architecture):
    words = array("i", [1, -2, 3])
    with viper(architecture, "ptr8(p)[11] = 1", "return p[0] + p[i]") as run:
        assert run(words, 1) == -1
    assert list(words) == [1, -2, 0x01000003]


@pytest.mark.parametrize("architecture", ["xtensa", "rv32imc", "armv6m"])
def test_a_changed_callee_saved_register_is_a_fault(architecture):
    _, harmful, leave = INSTRUCTIONS[architecture]
    with Function(Code(harmful + leave, True, (), 0), architecture) as run:
        with pytest.raises(Fault, match="callee-saved"):
            run()


@each_core
def test_instructions_are_counted_exactly(architecture):
    harmless, _, leave = INSTRUCTIONS[architecture]
    entry = b"\x36\x41\x00" if architecture == "xtensawin" else harmless
    code = Code(entry + harmless * 1000 + leave, True, (), 0)
    with Function(code, architecture, counting=True) as run:
        for _ in range(3):
            run()
            assert run.instructions == 1002


@each_core
def test_the_released_fault_in_unary_minus_shows(architecture):
    for release, expected in ("1.28", -10), ("1.29", 0):
        with viper(architecture, "j = -i", "return i + j", release=release) as run:
            assert run(array("i", [0]), 5) == expected


def test_the_released_fault_in_risc_v_indexing_shows():
    for release, expected in ("1.26", 4), ("1.27", 4), ("1.28", 1):
        with viper("rv32imc", "j = p[i]", "return i", release=release) as run:
            assert run(array("i", [0, 0]), 1) == expected


def test_the_released_fault_in_xtensa_stores_shows():
    for release in "1.24", "1.25", "1.26":
        words = array("i", [0, 0])
        with viper("xtensawin", "p[1] = i + 2", "return 0", release=release) as run:
            run(words, 5)
        assert (words[1] == 7) == (release != "1.25")


def test_a_jump_that_is_out_of_range_is_an_error():
    with pytest.raises(CompileError, match="out of range"):
        viper("xtensawin", "if i:", *["    p[1] += i"] * 200, "return i", release="1.25")
