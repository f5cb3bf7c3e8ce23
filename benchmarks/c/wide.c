/* Two more helpers that Debian's libgcc leaves to the chip's ROM. */
#include <stdint.h>

uint64_t __umulsidi3(uint32_t, uint32_t);
int64_t __divmoddi4(int64_t, int64_t, int64_t *);

uint64_t __muldi3(uint64_t a, uint64_t b) {
    uint32_t cross = (uint32_t)a * (uint32_t)(b >> 32) + (uint32_t)b * (uint32_t)(a >> 32);
    return __umulsidi3(a, b) + ((uint64_t)cross << 32);
}

int64_t __divdi3(int64_t a, int64_t b) {
    int64_t rest;
    return __divmoddi4(a, b, &rest);
}
