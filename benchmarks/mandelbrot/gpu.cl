/* Mandelbrot on a GPU, a thread for each pixel. Constants: FP64, GROUP, ROWS, BLOCK. */
#include "benchmarks/mandelbrot/arguments.h"

#if FP64
typedef double real;
#else
typedef float real;
#endif

struct point {
    real x, y;
};

FUNCTION struct point iterate(struct point z, struct point c) {
    const struct point next = {fma(z.x, z.x, fma(-z.y, z.y, c.x)), fma(z.x + z.x, z.y, c.y)};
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

/* A group's tile has ROWS rows. Threads run down its columns, so a warp covers a compact patch. */
FUNCTION bool find_pixel(struct mandelbrot_view view, GLOBAL const real *steps, struct point *c,
                         size_t *index) {
    const uint32_t column = group_index() % view.tiles * (GROUP / ROWS) + local_index() / ROWS;
    const uint32_t row = group_index() / view.tiles * ROWS + local_index() % ROWS;
    c->x = fma((real)column + (real)0.5f, steps[0], (real)-2);
    c->y = fma((real)row + (real)0.5f, steps[1], (real)-1.5f);
    *index = (size_t)row * view.pitch + column;
    return column < view.width && row < view.height;
}

KERNEL(GROUP)
void mandelbrot_naive(GLOBAL uint32_t *RESTRICT counts, GLOBAL const real *RESTRICT steps,
                      struct mandelbrot_view view) {
    const struct point origin = {0, 0};
    struct point c;
    size_t index;
    if (find_pixel(view, steps, &c, &index))
        counts[index] = count_on(origin, c, 0, view.iterations);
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

KERNEL(GROUP)
void mandelbrot_tuned(GLOBAL uint32_t *RESTRICT counts, GLOBAL const real *RESTRICT steps,
                      struct mandelbrot_view view) {
    struct point c;
    size_t index;
    if (find_pixel(view, steps, &c, &index))
        counts[index] = count_in_blocks(c, view.iterations);
}
