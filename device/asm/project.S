/* A whole prediction with a projection, on the ESP8266: the twin of `_chain` in
 * intbayes/_project.py and of intbayes/_project_kernel.py. It calls the main kernel to convert,
 * projects, and calls it again to score. The plan's address is in a2, and so is the result.
 */

/* Byte offsets into the plan, which holds addresses. */
#define KERNEL 0
#define CONVERT 4
#define SCORE 8
#define WORK 12
#define PROJECTION 16
#define END 20 /* of the projection, less 8 */
#define OUT 24 /* the first lane to fill */

/* The bit that is set in the label of the converting job's only row, and in no real one. */
#define CONVERTED 13

#define at a2
#define work a3
#define out a4
#define stop a5
#define source a7
#define last a8
#define sum a9
#define c_high a10
#define c_low a11
#define q_high a14
#define q_low a15
#define plan a12 /* calls keep a12-a15 */
#define kernel a13

    .text
    .begin no-transform

    mov.n   plan, a2
    l32i.n  kernel, plan, KERNEL
    l32i.n  a2, plan, CONVERT
    callx0  kernel
    bbci    a2, CONVERTED, exit     /* the readings were unusual, and Python has answered */

    l32i.n  work, plan, WORK
    l32i.n  at, plan, PROJECTION
    l32i.n  stop, plan, END
    l32i.n  out, plan, OUT
output:
    l16ui   last, at, 8
    l16ui   source, at, 10
    addx4   source, source, work
    l32i.n  sum, at, 12
    addi.n  at, at, 8
    addx4   last, last, at
product:
    l32i.n  c_high, at, 8
    l32i.n  q_high, source, 0
    extui   c_low, c_high, 0, 14
    srli    c_high, c_high, 14
    addmi   c_high, c_high, -32768  /* the weight's bias of 2**29 */
    extui   q_low, q_high, 0, 15
    srli    q_high, q_high, 15
    mull    q_low, q_low, c_high
    mull    c_low, c_low, q_high
    mull    c_high, c_high, q_high
    srai    q_low, q_low, 15
    srli    c_low, c_low, 14
    add.n   sum, sum, c_high
    add.n   sum, sum, q_low
    add.n   sum, sum, c_low
    addi.n  source, source, 4
    addi.n  at, at, 4
    bne     at, last, product

    s32i.n  sum, out, 0
    addi.n  out, out, 4
    bne     at, stop, output

    l32i.n  a2, plan, SCORE
    callx0  kernel
exit:
    .end no-transform
