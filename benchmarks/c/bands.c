/* One frame's bands in floats, as kernels/recipe2_bands.py has them in integers.
 * model.h gives SIZE, BANDS, EDGES, HANN, COSINES, SINES and ORDER. Returns the loudest band. */
#include "model.h"
#ifdef EMLEARN
#include <eml_fft.h>
#else
#include <math.h>
#endif

static float real[SIZE], imaginary[SIZE], power[SIZE / 2];

#ifdef EMLEARN
/* Only its FFT: the window and the bands are left out, in its favour. */
int predict(const float *x) {
    for (int i = 0; i < SIZE; i++) real[i] = x[i], imaginary[i] = 0;
    return eml_fft_forward((EmlFFT){SIZE / 2, SINES, COSINES}, real, imaginary, SIZE);
}
#else
static void transform(void) {
    for (int apart = 1; apart < SIZE / 2; apart *= 2)
        for (int k = 0; k < apart; k++) {
            int turn = k * (SIZE / 2 / apart);
            float c = COSINES[turn], s = -SINES[turn];
            for (int i = k; i < SIZE / 2; i += 2 * apart) {
                float a = real[i + apart], b = imaginary[i + apart], re, im;
                if (!k) re = a, im = b;
                else if (turn == SIZE / 4) re = b, im = -a;
                else re = a * c - b * s, im = a * s + b * c;
                real[i + apart] = real[i] - re, imaginary[i + apart] = imaginary[i] - im;
                real[i] += re, imaginary[i] += im;
            }
        }
}

int predict(const float *x) {
    float mean = 0;
    for (int i = 0; i < SIZE; i++) mean += x[i];
    mean *= 1.0f / SIZE;
    for (int i = 0; i < SIZE / 2; i++) {
        real[ORDER[i]] = (x[2 * i] - mean) * HANN[2 * i];
        imaginary[ORDER[i]] = (x[2 * i + 1] - mean) * HANN[2 * i + 1];
    }
    transform();
    for (int low = 1, high = SIZE / 2 - 1; low <= high; low++, high--) {
        float a = imaginary[low] + imaginary[high], b = real[high] - real[low];
        float re = a * COSINES[low] + b * SINES[low], im = b * COSINES[low] - a * SINES[low];
        a = real[low] + real[high], b = imaginary[low] - imaginary[high];
        power[low] = (a + re) * (a + re) + (b + im) * (b + im);
        power[high] = (a - re) * (a - re) + (b - im) * (b - im);
    }
    int loudest = 0;
    float most = 0;
    for (int band = 0; band < BANDS; band++) {
        float total = 1;
        for (int bin = EDGES[band]; bin < EDGES[band + 1]; bin++) total += power[bin];
        if ((total = logf(total)) > most) most = total, loudest = band;
    }
    return loudest;
}
#endif
