/* A model of any kind in float C, with every constant folded. model.h has the coefficients.
 *
 * With EARLY_EXIT it drops a row once that cannot win, as the integer kernel does. With LINEAR an
 * LDA model is one weighted sum for each class but the first.
 */
typedef struct { int first, count; float start; const float *weights; } Output;
typedef struct { int at; float mean, a; } Term;
typedef struct { int label, count; float constant; const Term *terms; } Row;
typedef union { float value; int bits; } Score; /* scores >= 0 compare as ints, which is quicker */

#include "model.h"

#define LENGTH(items) (int)(sizeof items / sizeof *items)

static inline float weighted_sum(const Output *output, const float *x) {
    float sum = output->start;
    for (int i = 0; i < output->count; i++)
        sum += output->weights[i] * x[output->first + i];
    return sum;
}

#if LINEAR
int predict(const float *x) {
    float best = 0;
    int winner = 0;
    for (int i = 0; i < LENGTH(linear); i++) {
        float score = weighted_sum(&linear[i], x);
        if (score < best)
            best = score, winner = i + 1;
    }
    return rows[winner].label;
}
#else
int predict(const float *x) {
#if LDA
    float projected[LENGTH(outputs)];
    for (int i = 0; i < LENGTH(outputs); i++)
        projected[i] = weighted_sum(&outputs[i], x);
    x = projected;
#endif
    Score best = {.bits = 0x7F800000};
    int winner = 0;
    for (const Row *row = rows; row < rows + LENGTH(rows); row++) {
        Score score = {row->constant};
        for (const Term *term = row->terms; term < row->terms + row->count; term++) {
            if (EARLY_EXIT && score.bits >= best.bits)
                break;
#if QDA
            float d = weighted_sum(&outputs[term->at], x); /* it starts from minus the mean */
#else
            float d = x[term->at] - term->mean;
#endif
            score.value += LDA || QDA ? d * d : term->a * d * d;
        }
        if (score.bits < best.bits)
            best = score, winner = row->label;
    }
    return winner;
}
#endif
