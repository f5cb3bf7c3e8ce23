/* Serves qemu.py's requests on an Xtensa core: five words in, a command and its operands.
 * A command past RESUME is an address to call.
 *
 * With WINDOWED it calls as an ESP32 does, and otherwise as an ESP8266 does. With COUNTING it
 * runs on a bare core, which has a cycle counter. Otherwise it is a Linux program, which can
 * leave holes in its memory. It uses no stack, and leaves a1 and a12-a15 to the code under test.
 */
#define READ 0
#define WRITE 1
#define RESUME 2
#define REPORT_WORDS 11

#if COUNTING
#define CLOCK(r) rsr r, 234
#define SYS_READ 3
#define SYS_WRITE 4
#define SYS_EXIT 1
#define SYSTEM mov a5, a4; mov a4, a3; mov a3, a6; .byte 0x00, 0x51, 0x00 /* simcall */
#else
#define CLOCK(r) nop
#define SYS_READ 12
#define SYS_WRITE 13
#define SYS_EXIT 118
#define SYSTEM syscall
#endif

#if WINDOWED /* as bytes, because the lx106's assembler does not know these */
#define ENTER .byte 0x36, 0x41, 0x00   /* entry a1, 32 */
#define CALL_A8 .byte 0xE0, 0x08, 0x00 /* callx8 a8 */
#define RETURN .byte 0x90, 0x00, 0x00  /* retw */
#else
#define ENTER nop
#define CALL_A8 callx0 a8
#define RETURN ret
#endif

    .text
traps:
    .set number, 0
    .rept TRAPS
    .balign 16
    ENTER
    CLOCK(a7)
    movi    a6, number
    j       report
    .set number, number + 1
    .endr

    .balign 4
    .literal_position
    .global _start
_start:
#if !COUNTING
    movi    a10, BASE
    movi    a11, BASE + SLOTS * STRIDE
1:  movi    a2, 80                  /* mmap2: anonymous, fixed, private, and any access */
    mov     a6, a10
    movi    a3, SLOT_BYTES
    movi    a4, 7
    movi    a5, 0x812
    movi    a8, -1
    movi    a9, 0
    syscall
    movi    a3, STRIDE
    add     a10, a10, a3
    bne     a10, a11, 1b
#elif WINDOWED
    movi    a2, 1
    .byte   0x20, 0x49, 0x13        /* wsr a2, WINDOWSTART */
    movi    a2, 0x4000F
    wsr     a2, 230                 /* PS: windows on, interrupts off */
    rsync
#endif

serve:
    movi    a7, request
    movi    a8, 20
    call0   receive
    movi    a9, request
    l32i    a2, a9, 0
    l32i    a7, a9, 4
    l32i    a8, a9, 8
    beqi    a2, RESUME, resume
    bgeui   a2, RESUME, call
    beqi    a2, WRITE, 1f
    call0   send
    j       serve
1:  call0   receive
    j       serve

call:
    movi    a1, STACK
    mov     a8, a2
#if WINDOWED
    .irp    r, 10, 11, 12, 13
    l32i    a\r, a9, 4 * (\r - 9)
    .endr
#else
    .irp    r, 2, 3, 4, 5
    l32i    a\r, a9, 4 * (\r - 1)
    .endr
    .irp    r, 12, 13, 14, 15
    movi    a\r, \r
    .endr
#endif
    CLOCK(a7)
    s32i    a7, a9, 20
    CALL_A8
    nop                             /* where a trap has ENTER */
    CLOCK(a7)
#if WINDOWED
    mov     a2, a10
#endif
    movi    a6, -1

/* Sends the trap's number or -1, the cycles since the code was entered, and registers. */
report:
    movi    a9, request
    l32i    a8, a9, 20
    sub     a7, a7, a8
    s32i    a0, a9, 24
    .set at, 28
    .irp    r, 6, 7, 2, 3, 4, 5, 1, 12, 13, 14, 15
    s32i    a\r, a9, at
    .set at, at + 4
    .endr
    addi    a7, a9, 28
    movi    a8, 4 * REPORT_WORDS
    call0   send
    j       serve

resume:
    mov     a2, a7
    l32i    a0, a9, 24
    CLOCK(a7)
    s32i    a7, a9, 20
    RETURN

/* These move a8 bytes at a7. */
    .balign 4
send:
    movi    a10, SYS_WRITE
    movi    a6, 1
    j       1f
    .balign 4
receive:
    movi    a10, SYS_READ
    movi    a6, 0
1:  mov     a2, a10
    mov     a3, a7
    mov     a4, a8
    SYSTEM
    blti    a2, 1, 2f
    add     a7, a7, a2
    sub     a8, a8, a2
    bnez    a8, 1b
    ret
2:  movi    a2, SYS_EXIT            /* the host has gone */
    SYSTEM

#if COUNTING
    .section .reset, "ax"
    j       2f
    .balign 4
1:  .word   _start
2:  l32r    a0, 1b
    jx      a0
#endif

    .data
request:                            /* then the clock at entry, a trap's a0, and the report */
    .space  28 + 4 * REPORT_WORDS
