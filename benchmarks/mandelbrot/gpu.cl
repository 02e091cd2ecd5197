/* Mandelbrot on a GPU. Constants: FP64, GROUP, ROWS, BLOCK, PIXELS. */
#include "benchmarks/mandelbrot/arguments.h"

#if FP64
typedef double real;
#define LESS_SQUARE(c, y) fma(-(y), y, c)
#else
typedef float real;
#define LESS_SQUARE(c, y) fma_negated(y, y, c)
#endif

struct point {
    real x, y;
};

FUNCTION struct point iterate(struct point z, struct point c) {
    const struct point next = {fma(z.x, z.x, LESS_SQUARE(c.x, z.y)), fma(z.x + z.x, z.y, c.y)};
    return next;
}

FUNCTION bool is_inside(struct point z) {
    return fma(z.x, z.x, z.y * z.y) <= 4;
}

FUNCTION uint32_t count_on(struct point z, struct point c, uint32_t count, uint32_t most) {
    for (; count < most && is_inside(z); count++)
        z = iterate(z, c);
    return count;
}

/* Bound by instruction issue: four instructions an iteration. A point that has escaped stays
 * outside, so it is tested once in BLOCK iterations, and the block in which it left is done again.
 */
FUNCTION uint32_t count_in_blocks(struct point c, uint32_t most) {
    struct point z = {0, 0};
    if (most < MANDELBROT_FIRST_ITERATIONS)
        return count_on(z, c, 0, most);
    uint32_t count = 0;
    UNROLL
    for (; count < MANDELBROT_FIRST_ITERATIONS; count++) {
        if (!is_inside(z))
            return count;
        z = iterate(z, c);
    }
    for (; count + BLOCK <= most; count += BLOCK) {
        struct point later = z;
        UNROLL
        for (int i = 0; i < BLOCK; i++)
            later = iterate(later, c);
        if (!is_inside(later))
            break;
        z = later;
    }
    return count_on(z, c, count, most);
}

/* A group's tile has ROWS rows. Threads run down its columns, so a warp covers a compact patch. A
 * group takes PIXELS tiles from all across the picture, which shares its set-up and evens its work.
 */
FUNCTION void count_pixels(GLOBAL uint32_t *counts, GLOBAL const real *steps,
                           struct mandelbrot_view view, bool in_blocks) {
    const uint32_t row = group_index() / view.tiles * ROWS + local_index() % ROWS;
    if (row >= view.height)
        return;
    const struct point origin = {0, 0};
    const real step_x = steps[0];
    struct point c = {0, ((real)row + (real)0.5f * (1 - (real)view.height)) * steps[1]};
    counts += (size_t)row * view.pitch;
    for (uint32_t column = group_index() % view.tiles * (GROUP / ROWS) + local_index() / ROWS;
         column < view.width; column += view.tiles * (GROUP / ROWS)) {
        c.x = fma((real)column + (real)0.5f, step_x, (real)-2);
        counts[column] = in_blocks ? count_in_blocks(c, view.iterations)
                                   : count_on(origin, c, 0, view.iterations);
    }
}

KERNEL(GROUP)
void mandelbrot_naive(GLOBAL uint32_t *RESTRICT counts, GLOBAL const real *RESTRICT steps,
                      struct mandelbrot_view view) {
    count_pixels(counts, steps, view, false);
}

KERNEL(GROUP)
void mandelbrot_tuned(GLOBAL uint32_t *RESTRICT counts, GLOBAL const real *RESTRICT steps,
                      struct mandelbrot_view view) {
    count_pixels(counts, steps, view, true);
}
