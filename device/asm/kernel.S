/* The ESP8266 twin of intbayes/_exact.py (converting) and intbayes/_kernel.py (scoring).
 *
 * This is the body of an inline-assembler function: MicroPython adds the entry and exit code,
 * which save a0 and a12-a15. It takes the job in a2 and leaves the label's index there.
 * Every byte counts, because the chip has about 500 for all machine code.
 */

/* Byte offsets into the job, which intbayes/_job.py describes. */
#define BOX 0
#define TABLE 8
#define WORK 16
#define KIND 24
#define FIRST 28    /* FIRST, END and SCORES hold addresses less HEADER, where the twin has indices */
#define END 32
#define SCORES 36
#define MARGIN 40
#define GUESS 44
#define CALL 48     /* the C function that calls a bound method */
#define RETAG 52    /* added to a 30-bit float object, gives its float32 bits */
#define INFINITY 56 /* the bits of +inf, shifted left by one */
#define BIAS 60     /* 2**29 */

/* Bytes before the first lane, in the table and in the work area. */
#define HEADER 24

/* Bits of the kind word. */
#define FLOATS 27
#define OBJECTS 28

#define tmp a0
#define job a2
#define at a3 /* walks the table */
#define out a6 /* walks the work area */

/* While converting. */
#define first a4
#define bias a5
#define kind a7
#define data a8
#define size a9
#define sign a10
#define infinity a11
#define box a12
#define x a13
#define magnitude a14
#define shift a15

/* While scoring. */
#define label a4
#define margin a5
#define work a7
#define winner a8
#define rows_end a9
#define word a10
#define level a11
#define bound a12
#define left a13
#define last a14
#define u a15

    .text
    .begin no-transform

    l32i.n  kind, job, KIND
    beqz    kind, score
    l32i.n  at, job, TABLE
    l32i.n  first, job, FIRST
    l32i.n  bias, job, BIAS

    /* Lists and arrays both keep their length at 8 and their items at 12. */
    l32i.n  box, job, BOX
    l32i.n  x, box, 0
    l32i.n  data, x, 12
    extui   size, kind, 24, 3
    extui   sign, kind, 0, 16
    l32i.n  infinity, job, INFINITY
    l32i.n  out, job, WORK
    l32i.n  shift, at, 0
    l32i.n  tmp, x, 8
    bne     tmp, shift, rescue
    bbsi    kind, OBJECTS, lane
    l8ui    tmp, x, 4
    extui   shift, kind, 16, 8
    beq     tmp, shift, lane

rescue:
    l32i.n  tmp, job, CALL
    l32i.n  a2, box, 4
    movi.n  a3, 0
    movi.n  a4, 0
    callx0  tmp
    srai    a2, a2, 1
    j       exit

narrow:
    l8ui    x, tmp, 0
    beqi    size, 1, extend
    l16ui   x, tmp, 0
extend:
    xor     x, x, sign
    sub     x, x, sign
integer:
    abs     magnitude, x
    addi    shift, shift, -128
    bgez    shift, shift_right
    nsau    tmp, magnitude
    add.n   tmp, tmp, shift
    ssr     shift                   /* with a negative count, sets up a left shift */
    sll     magnitude, magnitude
    bgez    tmp, limit
    j       overflow
small_int:
    srai    x, x, 1
    j       integer

lane:
    l16ui   tmp, at, HEADER
    l16ui   shift, at, HEADER + 2   /* 128 - point */
    mull    tmp, tmp, size
    add.n   tmp, tmp, data
    bltui   size, 4, narrow
    l32i.n  x, tmp, 0
    bbsi    kind, FLOATS, float
    bbci    kind, OBJECTS, integer
    bbsi    x, 0, small_int
    bbci    x, 1, rescue            /* a pointer, such as a long int */
    l32i.n  tmp, job, RETAG         /* strings, None and bools come out as NaN */
    add.n   x, x, tmp
float:
    slli    tmp, x, 1
    bltu    infinity, tmp, rescue
    or      magnitude, tmp, infinity  /* sets the hidden bit; the rest of it is shifted out */
    slli    magnitude, magnitude, 7
    extui   tmp, tmp, 24, 8
    sub     shift, shift, tmp
    addi    shift, shift, 30        /* 158 - point - exponent, for a mantissa in Q1.31 */
    bltz    shift, clamp
shift_right:
    ssr     shift
    srl     magnitude, magnitude
    blti    shift, 32, limit
    movi.n  magnitude, 0
limit:
    bltu    magnitude, bias, signed
overflow:
    beqz.n  x, signed               /* 0 fits at any point */
clamp:
    addi.n  magnitude, bias, -1
signed:
    add.n   tmp, bias, magnitude
    bgez    x, store
    sub     tmp, bias, magnitude
store:
    s32i.n  tmp, out, HEADER
    addi.n  out, out, 4
    addi.n  at, at, 4
    bne     at, first, lane

score:
    l32i.n  margin, job, MARGIN
    movi.n  level, 0
    movi.n  winner, -1
    l32i.n  bound, job, GUESS
pass:
    l32i.n  at, job, FIRST
    l32i.n  rows_end, job, END
    l32i.n  work, job, WORK
    l32i.n  out, job, SCORES
    s32i.n  level, work, 0
row:
    l32i.n  left, at, HEADER
    ssr     level
    srl     left, left
    srl     left, left
    sub     left, bound, left
    l16ui   last, at, HEADER + 4
    addx8   last, last, at
    l16ui   label, at, HEADER + 6
    s32i.n  bound, out, HEADER
    bltz    left, next_row          /* the terms compare it as unsigned */
term:
    l32i.n  word, at, HEADER + 8
    l32i.n  tmp, at, HEADER + 12
    extui   u, word, 5, 11
    addx4   u, u, work
    l32i.n  u, u, 0
    addi.n  at, at, 8
    sub     u, u, tmp
    ssr     word
    sra     u, u
    ssr     level
    sra     u, u
    abs     tmp, u
    bgeui   tmp, 65536, next_row
    extui   word, word, 16, 14
    mull    u, u, word
    srai    u, u, 14
    mull    u, u, u
    bltu    left, u, next_row       /* z * z is below 2**32 */
    sub     left, left, u
    bne     at, last, term

    sub     u, bound, left
    s32i.n  u, out, HEADER
    bge     margin, left, next_row
    add.n   bound, u, margin
    mov.n   winner, label
next_row:
    addi.n  out, out, 4
    addi.n  at, last, 8
    bne     at, rows_end, row
    s32i.n  bound, work, 4
    extui   tmp, bound, 29, 1
    addx2   level, tmp, level
    srli    bound, winner, 2        /* 2**30 - 1, if there is no winner yet */
    bltz    winner, pass
    mov.n   a2, winner
exit:
    .end no-transform
