/* Naive Bayes in five algebraic forms, chosen by FORM, in float or with FIXED in Q16.16.
 *
 * model.h has each term's mean, sd, a = 1 / (2 sd^2) and b = ln sd, and each class's constants.
 */
#include <math.h>
#include <stdint.h>

enum { DIRECT, QUADRATIC, MULTIPLIED, MINIMISED, FOLDED };

#if FIXED
typedef int32_t number;
#define NUMBER(x) ((number)((x) * 65536.0f))
#define TIMES(x, y) ((number)((int64_t)(x) * (y) >> 16))
#define OVER(x, y) ((number)((int64_t)(x) * 65536 / ((y) ? (y) : 1)))
#else
typedef float number;
#define NUMBER(x) ((number)(x))
#define TIMES(x, y) ((x) * (y))
#define OVER(x, y) ((x) / (y))
#endif

typedef struct { number mean, sd, a, b; } Term;
typedef struct { number log_prior, folded; } Class;

#include "model.h"

#define C NUMBER(-0.9189385f) /* -ln(2 pi) / 2 */

static inline number term(const Term *t, number x) {
    number d = x - t->mean;
    switch (FORM) {
    case DIRECT:
        return logf(expf(-d * d / (2 * t->sd * t->sd)) / (2.5066283f * t->sd));
    case QUADRATIC:
        return -OVER(TIMES(d, d), 2 * TIMES(t->sd, t->sd)) - t->b + C;
    case MULTIPLIED:
        return -TIMES(TIMES(t->a, d), d) - t->b + C;
    case MINIMISED:
        return TIMES(TIMES(t->a, d), d) + t->b;
    default:
        return TIMES(TIMES(t->a, d), d);
    }
}

int predict(const float *readings) {
#if FIXED
    number x[FEATURES];
    for (int i = 0; i < FEATURES; i++)
        x[i] = NUMBER(readings[i]);
#else
    const number *x = readings;
#endif
    number best = 0;
    int winner = 0;
    for (int c = 0; c < CLASSES; c++) {
        number prior = classes[c].log_prior;
        number sum = FORM == FOLDED ? classes[c].folded : FORM == MINIMISED ? -prior : prior;
        for (int i = 0; i < FEATURES; i++)
            sum += term(&terms[c][i], x[i]);
        if (c == 0 || (FORM >= MINIMISED ? sum < best : sum > best))
            best = sum, winner = c;
    }
    return winner;
}
