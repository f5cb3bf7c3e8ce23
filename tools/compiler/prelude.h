/* All the C that is written by hand: the types, and the macros that translate.py emits.
 * `self` is the running function's object, from which MicroPython's runtime can be reached. */
typedef __INTPTR_TYPE__ word;
typedef __UINTPTR_TYPE__ uword;
typedef struct object *obj;

#define SLOT(o, i) (((obj *)(o))[i])
#define NONE ((obj)(INLINE_FLOATS ? 14 : 6))
#define SMALL(value) ((obj)((uword)(value) << 1 | 1))
#define VALUE(o) ((word)(o) >> 1)
#define FIELD(tuple, i) SLOT(tuple, 2 + (i))
#define LENGTH(o) ((word)SLOT(o, 2))
#define ITEMS(o) SLOT(o, 3)
#define BUFFER(o) ({ obj items = ITEMS(o); if (!items) __builtin_unreachable(); items; })

/* py/nativeglue.h numbers these. The table is the first constant of the function's module. */
#define RUNTIME(i, type) ((type)SLOT(SLOT(SLOT(SLOT(self, 1), 3), 0), i))
#define SUBSCRIPT(o, index) RUNTIME(15, obj (*)(obj, obj, word))(o, index, 4)
#define OPERATE(operator, a, b) operate(self, operator, a, b)
#define IS_TRUE(o) ((o) != (obj)(INLINE_FLOATS ? 30 : 14))
#define CALL(f, count, ...) RUNTIME(27, obj (*)(obj, word, obj *))(f, count, (obj[]){__VA_ARGS__})
#define DIVIDE(a, b) RUNTIME(46, word (*)(word, word))(a, b)
#define new_list(count) RUNTIME(20, obj (*)(word, obj *))(count, 0)

/* A step is entered with C's convention, at the code of its function object. */
#define STEP(f, ...) ((obj (*)(obj, obj, __INT32_TYPE__ *, obj, obj))((uword)SLOT(f, 3) | THUMB))(f, __VA_ARGS__)

#define address(o) ((word)(o))
#define object_at(address) ((obj)(address))
#define slots_at(address) ((word *)(address))
#define words_at(address) ((__INT32_TYPE__ *)(address))
#define halves_at(address) ((__UINT16_TYPE__ *)(address))
#define bytes_at(address) ((__UINT8_TYPE__ *)(address))
#define rarely(condition) __builtin_expect(!!(condition), 0)
#define context() SLOT(self, 1)
#define use_runtime_of(function) (self = (function))
#define new_function(context) RUNTIME(26, obj (*)(obj, obj, obj))(SLOT(SLOT(self, 2), 0), context, 0)
#define half(table, index, which) ((word)halves_at(index)[which])
#define stack_words(count) ((__INT32_TYPE__ *)__builtin_alloca(4 * (count)))

#if __XTENSA__
/* GCC 12 does not find `bgeui` by itself, and its own use of `nsau` leaves out 0. */
#define AT_LEAST(value, limit) ({ \
    __label__ yes; word result = 1; \
    __asm__ goto("bgeui %0, %1, %l2" :: "r"(value), "i"(limit) :: yes); \
    result = 0; yes: __attribute__((cold)); result; })
#define leading_zeros(value) ({ word n; __asm__("nsau %0, %1" : "=r"(n) : "r"(value)); n; })
#else
#define leading_zeros(value) 0
#define AT_LEAST(value, limit) rarely((value) >= (limit))
#endif

#if __XTENSA_WINDOWED_ABI__
/* GCC can use register windows, but the ESP8266's assembler lacks their instructions. */
__asm__(
    ".macro entry sp, size\n .byte 0x36, (\\size << 1 & 0xF0) | 1, \\size >> 7\n .endm\n"
    ".macro retw.n\n .byte 0x1D, 0xF0\n .endm\n"
    ".macro callx8 register\n .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n"
    " .ifc \\register, a\\n\n .byte 0xE0, \\n, 0\n .endif\n .endr\n .endm\n");
#endif

#ifndef INLINE
#define INLINE
#endif
#define HELPER static inline INLINE
HELPER word magnitude(word a) {
#if __XTENSA__
    __asm__("abs %0, %1" : "=r"(a) : "r"(a));
    return a;
#else
    return a < 0 ? 0 - (uword)a : a;
#endif
}
HELPER obj operate(obj self, word operator, obj a, obj b) {
    return RUNTIME(18, obj (*)(word, obj, obj))(operator, a, b);
}
#define ORDER(type) \
    HELPER type min_##type(type a, type b) { return a < b ? a : b; } \
    HELPER type max_##type(type a, type b) { return a > b ? a : b; }
ORDER(word)
ORDER(uword)
