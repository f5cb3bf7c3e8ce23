/* intbayes's naive Bayes as one would write it in C: the same lanes, terms, guess and early exit.
 *
 * model.h has the table. Unlike the kernels, this takes only an array of floats, checks neither
 * its length nor for NaN, and keeps no scores for probabilities.
 */
#include <stdint.h>

typedef struct { uint16_t position; int16_t point; } Lane;
typedef struct { uint16_t lane; uint8_t shift; uint16_t multiplier; int32_t mean; } Term;
typedef struct { int label, count; int32_t constant; const Term *terms; } Row;

#include "model.h"

#define LENGTH(items) (int)(sizeof items / sizeof *items)
#define CLAMP ((1 << 29) - 1)
#define MOST 0x3FFFFFFF

static inline int32_t counts(uint32_t bits, int point) {
    int down = 155 - point - (bits >> 23 & 255);
    int32_t count = down < 0 ? CLAMP : down > 31 ? 0 : (bits << 9 >> 4 | 1 << 28) >> down;
    return (int32_t)bits < 0 ? -count : count;
}

/* Returns the winner, or -1 if no row scores under the bound. */
static inline __attribute__((always_inline)) int pass(const int32_t *x, int32_t bound, int level) {
    int winner = -1;
    for (const Row *row = rows; row < rows + LENGTH(rows); row++) {
        int32_t left = bound - (row->constant >> level >> level);
        if (left <= 0)
            continue;
        const Term *term = row->terms, *end = term + row->count;
        do {
            int32_t u = (x[term->lane] - term->mean) >> term->shift >> level;
            if ((uint32_t)__builtin_abs(u) >> 16)
                goto dropped;
            int32_t z = u * term->multiplier >> 14;
            uint32_t square = (uint32_t)z * z;
            if (square >= (uint32_t)left)
                goto dropped;
            left -= square;
        } while (++term != end);
        bound -= left, winner = row->label;
    dropped:;
    }
    return winner;
}

int predict(const uint32_t *floats) {
    int32_t x[LENGTH(lanes)];
    for (int i = 0; i < LENGTH(lanes); i++)
        x[i] = counts(floats[lanes[i].position], lanes[i].point);
    int winner = pass(x, GUESS, 0);
    if (winner < 0)
        winner = pass(x, MOST, 0);
    for (int level = 2; winner < 0; level += 2)
        winner = pass(x, MOST, level);
    return winner;
}
