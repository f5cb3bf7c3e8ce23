"""The emulated proofs can fail: each kind of wrong code is caught on each core."""

from array import array

import pytest
from kernel_cases import cases

from intbayes.kernels.learn import add_row
from tools.compiler import translate
from tools.compiler.targets import TARGETS, machine_code
from tools.emulation import ARCHITECTURES, Core, Fault, shipped

each_core = pytest.mark.parametrize("architecture", ARCHITECTURES)
# A two-byte instruction that changes no callee-saved register, one that does, and a return.
INSTRUCTIONS = {
    "xtensa": (b"\x0c\x03", b"\x0c\x0c", b"\x0d\xf0"),
    "xtensawin": (b"\x0c\x03", None, b"\x1d\xf0"),
    "rv32imc": (b"\x81\x45", b"\x01\x44", b"\x82\x80"),
    "armv6m": (b"\x00\x21", b"\x00\x24", b"\x70\x47"),
}
WRONG = [
    "p[i - 1]",
    "p[i + 3]",
    "p[i - 1] = 0",
    "((volatile char *)p)[i + 12] = 0",
    "*(volatile int *)((word)p + i + 2)",
    "*(volatile short *)((word)p + i + 1) = 0",
    "((volatile word *)given[0])[i + 4]",  # past an object's first four words
    "((volatile word *)given)[i + 3]",
    "FIELD(FIELD(given[2], 0), 0) = 0",
    "RUNTIME(1, word (*)(void))()",
    "return (obj)p",
]


def _code(architecture, statements):
    """Return a kernel `wrong`, which runs the statement that its second argument picks."""
    target = TARGETS[architecture]
    source = "".join(f"#define {name} {value:d}\n" for name, value in target.settings.items())
    source += translate._PRELUDE.read_text()
    picks = "".join(f"if (pick == {at}) {each};\n" for at, each in enumerate(statements))
    source += f"""obj entry(obj self, word count, word keywords, obj *given) {{
        volatile int *p = (int *)ITEMS(given[0]);
        word i = keywords, pick = VALUE(given[1]);
        {picks} return SMALL(p[0] + p[1]); }}"""
    return {"wrong": machine_code(source, target, "wrong")}


def _call(architecture, codes, words, pick):
    with Core(architecture, codes) as core:
        return [core.call("wrong", words, pick, ((1,),)) for core.at_end in (False, True)]


@each_core
def test_stray_and_misaligned_accesses_and_calls_are_faults(architecture):
    codes = _code(architecture, [*WRONG, "((char *)p)[11] = 1"])
    for pick, statement in enumerate(WRONG):
        with pytest.raises(Fault):
            _call(architecture, codes, array("i", [1, -2, 3]), pick)
            pytest.fail(statement)
    words = array("i", [1, -2, 3])
    assert _call(architecture, codes, words, len(WRONG)) == [-1, -1]
    assert list(words) == [1, -2, 0x01000003]


@each_core
def test_one_wrong_operator_changes_an_outcome(architecture):
    target = TARGETS[architecture]
    source = translate.translate(add_row, target.settings)
    wrong = source.replace("cross_ >> ((word)13)", "cross_ >> ((word)14)")
    assert wrong != source
    codes = shipped(architecture) | {"add_row": machine_code(wrong, target, "add_row")}
    with Core(architecture, codes) as core:
        assert any(case.on(core) != expected for case, expected in cases("learning"))


@pytest.mark.parametrize("architecture", ["xtensa", "rv32imc", "armv6m"])
def test_a_changed_callee_saved_register_is_a_fault(architecture):
    _, harmful, leave = INSTRUCTIONS[architecture]
    with Core(architecture, {"wrong": harmful + leave}) as core:
        with pytest.raises(Fault, match="callee-saved"):
            core.call("wrong")


@each_core
def test_instructions_are_counted_exactly(architecture):
    harmless, _, leave = INSTRUCTIONS[architecture]
    entry = b"\x36\x41\x00" if architecture == "xtensawin" else harmless
    with Core(architecture, {"idle": entry + harmless * 1000 + leave}, counting=True) as core:
        for _ in range(3):
            with pytest.raises(Fault, match="no object"):  # it returns what it was given
                core.call("idle")
            assert core.instructions == 1002
