    .section .start, "ax"
    .global _start
_start:
    j       predict
