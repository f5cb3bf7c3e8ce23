/* The ESP8266 twin of intbayes/_project_kernel.py: the projection in a2, the work area in a3. */

#define at a2
#define work a3
#define out a4
#define outputs a5
#define bias a6
#define source a7
#define last a8
#define sum a9
#define c_high a10
#define c_low a11
#define q_high a12
#define q_low a13

    .text
    .begin no-transform

    l32i.n  out, at, 0
    addx4   out, out, work
    l32i.n  outputs, at, 4
    movi.n  bias, 1
    slli    bias, bias, 29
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
    sub     c_high, c_high, bias
    extui   c_low, c_high, 0, 14
    srai    c_high, c_high, 14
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
    addi.n  outputs, outputs, -1
    bnez    outputs, output
    .end no-transform
