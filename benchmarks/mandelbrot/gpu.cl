/* Mandelbrot on a GPU. */
#include "benchmarks/mandelbrot/arguments.h"

/* The compiler keeps doubles in shared registers if it knows that of their row, and floats if it
 * knows that of themselves. */
#if FP64
typedef double real;
#define LESS_PRODUCT(c, a, b) fma(-(a), b, c)
#define OF_ROW(value) (value)
#define ROW_HINT(row) same_in_lanes(row, ACROSS)
#else
typedef float real;
#define LESS_PRODUCT(c, a, b) fma_negated(a, b, c)
#define OF_ROW(value) float_of_bits(same_in_lanes(bits_of_float(value), ACROSS))
#define ROW_HINT(row) (row)
#endif

struct point {
    real x, y;
};

FUNCTION bool is_inside(struct point z) {
    return fma(z.x, z.x, z.y * z.y) <= 4;
}

FUNCTION uint32_t count_alone(struct point c, uint32_t most) {
    uint32_t count = 1;
    for (struct point z = c; count < most && is_inside(z); count++) {
        const struct point next = {fma(z.x, z.x, LESS_PRODUCT(c.x, z.y, z.y)),
                                   fma(z.x + z.x, z.y, c.y)};
        z = next;
    }
    return count;
}

/* Two iterations in seven instructions, as in arguments.h. Returns whether z was inside between
 * them. */
FUNCTION bool iterate_twice(struct point *z, struct point c, real half_cy) {
    const real x = fma(z->x, z->x, LESS_PRODUCT(c.x, z->y, z->y));
    const real half_y = fma(z->x, z->y, half_cy);
    const real twice_y = 4 * half_y;
    z->x = fma(x, x, LESS_PRODUCT(c.x, half_y, twice_y));
    z->y = fma(x, twice_y, c.y);
    return fma(x, x, half_y * twice_y) <= 4;
}

/* A thread's points, one below the other. Each has had as many iterations as its count, unless
 * it has escaped. Counts may pass the limit. */
struct points {
    struct point c[POINTS], z[POINTS];
    real half_cy[POINTS];
    uint32_t counts[POINTS];
};

/* False if all have escaped, or have reached `most`. */
FUNCTION bool count_two(struct points *points, uint32_t most) {
    bool any = false;
    UNROLL
    for (int k = 0; k < POINTS; k++) {
        if (is_inside(points->z[k]))
            points->counts[k]++;
        const bool inside = iterate_twice(&points->z[k], points->c[k], points->half_cy[k]);
        if (inside)
            points->counts[k]++;
        any |= inside && (most == 0 || points->counts[k] < most);
    }
    return any;
}

/* A point that has escaped stays outside, so it is tested once in a block, and is left at the start
 * of the block in which it escaped. */
FUNCTION void count_blocks(struct points *points, uint32_t most, bool is_short) {
    const uint32_t block = is_short ? MANDELBROT_SHORT_BLOCK : BLOCK;
    struct point z[POINTS];
    UNROLL
    for (int k = 0; k < POINTS; k++)
        z[k] = points->z[k];
    bool any = true;
    for (uint32_t count = 1 + FIRST; any && count < most;) {
        UNROLL
        for (uint32_t i = 0; i < block / 2 * POINTS; i++)
            iterate_twice(&z[i % POINTS], points->c[i % POINTS], points->half_cy[i % POINTS]);
        count += block;
        any = false;
        UNROLL
        for (int k = 0; k < POINTS; k++) {
            const bool inside = is_inside(z[k]);
            points->z[k].x = inside ? z[k].x : points->z[k].x;
            points->z[k].y = inside ? z[k].y : points->z[k].y;
            points->counts[k] += inside ? block : 0;
            any |= inside && (!is_short || points->counts[k] < most);
        }
    }
}

/* Most points leave within the FIRST iterations. */
FUNCTION void count_together(struct points *points, uint32_t most) {
    UNROLL
    for (int i = 0; i < FIRST; i += 2) {
        if (!count_two(points, 0))
            return;
    }
    count_blocks(points, most, false);
    uint32_t least = most;
    UNROLL
    for (int k = 0; k < POINTS; k++)
        least = min(least, points->counts[k]);
    if (least == most)
        return;
    count_blocks(points, most, true);
    while (count_two(points, most)) {
    }
}

/* A group's tile has ACROSS columns, and POINTS rows for each row of threads: a compact tile ends
 * all at once. Reading registers binds the iteration, and what is the same along a row takes no
 * such read. */
FUNCTION void count_points(GLOBAL uint32_t *counts, GLOBAL const real *steps,
                           struct mandelbrot_view view, bool in_blocks) {
    /* From the middle outward, so that the longest work starts first. */
    const uint32_t turn = group_index() >> view.tile_bits;
    const uint32_t middle = (view.height - 1) / POINTS / 2;
    const uint32_t away = turn / 2 * (GROUP / ACROSS) + ROW_HINT(local_index() / ACROSS);
    const uint32_t row = (turn % 2 ? middle + 1 + away : middle - away) * POINTS;
    const uint32_t column =
        (group_index() - (turn << view.tile_bits)) * ACROSS + local_index() % ACROSS;
    struct points points;
    UNROLL
    for (int k = 0; k < POINTS; k++) {
        const real y = ((real)row + (k + (real)0.5f * (1 - (real)view.height))) * steps[1];
        points.z[k].x = points.c[k].x = fma((real)column + (real)0.5f, steps[0], (real)-2);
        points.z[k].y = y;
        points.c[k].y = OF_ROW(y);
        points.half_cy[k] = OF_ROW(y * (real)0.5f);
        points.counts[k] = in_blocks ? 1 : count_alone(points.c[k], view.iterations);
    }
    if (in_blocks)
        count_together(&points, view.iterations);
    UNROLL
    for (int k = 0; k < POINTS; k++) {
        if (column < view.width && row + k < view.height)
            counts[(size_t)(row + k) * view.pitch + column] =
                min(points.counts[k], view.iterations);
    }
}

KERNEL(GROUP)
void mandelbrot_naive(GLOBAL uint32_t *RESTRICT counts, GLOBAL const real *RESTRICT steps,
                      struct mandelbrot_view view) {
    count_points(counts, steps, view, false);
}

KERNEL(GROUP)
void mandelbrot_tuned(GLOBAL uint32_t *RESTRICT counts, GLOBAL const real *RESTRICT steps,
                      struct mandelbrot_view view) {
    count_points(counts, steps, view, true);
}
