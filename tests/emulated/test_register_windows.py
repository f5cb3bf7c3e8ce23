"""An ESP32 spills a caller's registers just below the stack pointer, at any interrupt.

So only `movsp` may move it after `entry`, and the ESP8266's assembler does not know that one.
"""

import subprocess

import pytest

from tools.compiler.targets import TARGETS, machine_code
from tools.emulation import rebuilt, shipped
from tools.programs import program

_ENTRY, _RETURN, _CALLX8 = 0x36, b"\x1d\xf0", 0xE0


def _reachable(code):
    """Return each instruction that can run. Constants and padding lie among them."""
    found, todo = {}, [0]
    while todo:
        at = todo.pop()
        if at in found:
            continue
        found[at] = text = code[at : at + (2 if code[at] & 8 else 3)]
        word = int.from_bytes(text, "little")
        whole = int.from_bytes(text, "little", signed=True)
        if word & 0x3F == 0x06:  # j
            todo.append(at + 4 + (whole >> 6))
            continue
        if word & 0x3F == 0x16:  # beqz and its kin
            todo.append(at + 4 + (whole >> 12))
        elif word & 15 in (6, 7) and text[0] != _ENTRY:
            todo.append(at + 4 + (whole >> 16))
        elif word & 0x8F == 0x8C:  # beqz.n and bnez.n
            todo.append(at + 4 + (word & 0x30 | word >> 12))
        if text != _RETURN:
            todo.append(at + len(text))
    return list(found.values())


def _moves_of_the_stack_pointer(code, folder):
    instructions = _reachable(code)
    assert sum(text[0] == _ENTRY for text in instructions) == 1
    known = [text for text in instructions if text != _RETURN and text[0] != _ENTRY]
    known = [text for text in known if (text[0], text[2:]) != (_CALLX8, b"\0")]
    (folder / "code").write_bytes(b"".join(known))
    command = [program("xtensa-lx106-elf-objdump"), "-Dz", "-bbinary", "-mxtensa", "code"]
    listing = subprocess.check_output(command, cwd=folder, text=True)
    lines = [line.split("\t", 2)[2].split() for line in listing.splitlines() if ":\t" in line]
    assert len(lines) == len(known)
    reading = "s8i", "s16i", "s32i", "b"  # whose first operand is not a result
    return [line for line in lines if line[1:2] == ["a1,"] and not line[0].startswith(reading)]


@pytest.mark.parametrize("code", [shipped, rebuilt])
def test_the_stack_pointer_never_moves_after_entry(code, tmp_path):
    for name, text in code("xtensawin").items():
        assert not _moves_of_the_stack_pointer(text, tmp_path), name


def test_a_move_is_found(tmp_path):
    source = r"""
    __asm__(".macro entry sp, size\n .byte 0x36, 0x41, 0\n .endm\n"
            ".macro retw.n\n .byte 0x1D, 0xF0\n .endm\n");
    int entry(int n) { if (n > 99999) __asm__ volatile("addi a1, a1, -16"); return n; }"""
    code = machine_code(source, TARGETS["xtensawin"], "test")
    assert _moves_of_the_stack_pointer(code, tmp_path) == [["addi", "a1,", "a1,", "-16"]]
