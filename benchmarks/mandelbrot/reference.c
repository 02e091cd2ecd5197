/* The set is chaotic, so the reference has the case's precision and the roundings of arguments.h.
 */
#include "benchmarks/mandelbrot/reference.h"

#include "base/with_fma.h"
#include "benchmarks/workload.h"

double mandelbrot_step(const struct problem *problem, int side) {
    /* Not a narrowed double: where gcc 12 vectorises, it drops the narrowing. */
    return problem->bench->fp64 ? 3 / problem->values[side] : 3 / (float)problem->values[side];
}

WITH_FMA static uint32_t escape_f32(float re, float im, uint32_t most) {
    float x = 0;
    float y = 0;
    for (uint32_t count = 1; count < most; count++) {
        const float twice_x = 2 * x;
        x = fmaf(x, x, fmaf(-y, y, re));
        y = fmaf(twice_x, y, im);
        if (fmaf(x, x, y * y) > 4)
            return count;
    }
    return most;
}

WITH_FMA static uint32_t escape_f64(double re, double im, uint32_t most) {
    double x = 0;
    double y = 0;
    for (uint32_t count = 1; count < most; count++) {
        const double twice_x = 2 * x;
        x = fma(x, x, fma(-y, y, re));
        y = fma(twice_x, y, im);
        if (fma(x, x, y * y) > 4)
            return count;
    }
    return most;
}

bool mandelbrot_solve(const struct problem *problem, struct error *error) {
    (void)error;
    const size_t width = problem_count(problem, MANDELBROT_WIDTH);
    const uint32_t most = (uint32_t)problem_count(problem, MANDELBROT_ITERATIONS);
    const double step_x = mandelbrot_step(problem, MANDELBROT_WIDTH);
    const double step_y = mandelbrot_step(problem, MANDELBROT_HEIGHT);
    struct mandelbrot_answer *answer = problem->shared;
    uint64_t total = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : total)
    for (size_t row = 0; row < problem_count(problem, MANDELBROT_HEIGHT); row++) {
        /* For fp32 these are exact, so that narrowing them is the one rounding. */
        const double im = ((double)row + 0.5 - problem->values[MANDELBROT_HEIGHT] / 2) * step_y;
        for (size_t column = 0; column < width; column++) {
            const double re = fma((double)column + 0.5, step_x, -2);
            total += answer->counts[row * width + column] =
                problem->bench->fp64 ? escape_f64(re, im, most)
                                     : escape_f32((float)re, (float)im, most);
        }
    }
    answer->total = total;
    return true;
}
