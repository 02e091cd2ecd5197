/* Escape counts. A template: cpu.c defines `real`, its vector `vreal`, the integer vector `vcount`
 * of the same lanes, `scalar_fma` and TYPED(name).
 *
 * The tuned kernel is bound by the multiply-add pipes. A tile is a vector wide and ROWS high, which
 * hides their latency, and tiles are handed out as threads come free. A point that has escaped
 * stays outside, so it is tested once in BLOCK iterations. Each lane remembers its last point
 * inside, and one tested pass from there finishes all lanes together. */

KERNEL_INLINE real TYPED(row_centre)(struct mandelbrot_view view, size_t row, const real *steps) {
    return ((real)row + (1 - (real)view.height) / 2) * steps[1];
}

static void TYPED(count_naive)(const struct cpu_call *call) {
    const struct mandelbrot_view view = *(const struct mandelbrot_view *)call->arguments;
    const real *steps = call->buffers[1];
    for (size_t row; (row = cpu_next_task(call, view.height)) < view.height;) {
        const real cy = TYPED(row_centre)(view, row, steps);
        for (size_t column = 0; column < view.width; column++) {
            const real cx = scalar_fma((real)column + (real)0.5, steps[0], -2);
            real x = 0;
            real y = 0;
            uint32_t count = 0;
            for (; count < view.iterations && scalar_fma(x, x, y * y) <= 4; count++) {
                const real next_x = scalar_fma(x, x, scalar_fma(-y, y, cx));
                y = scalar_fma(x + x, y, cy);
                x = next_x;
            }
            ((uint32_t *)call->buffers[0])[row * view.pitch + column] = count;
        }
    }
}

struct TYPED(points) {
    vreal x, y;
};

struct TYPED(tile) {
    vreal cx, cy[MOST_ROWS];
    struct TYPED(points) z[MOST_ROWS];
    vcount counts[MOST_ROWS];
};

KERNEL_INLINE struct TYPED(points) TYPED(iterate)(struct TYPED(points) z, vreal cx, vreal cy) {
    return (struct TYPED(points)){TYPED(simd_fma)(z.x, z.x, TYPED(simd_fma)(-z.y, z.y, cx)),
                                  TYPED(simd_fma)(z.x + z.x, z.y, cy)};
}

/* In seven operations, as in arguments.h. */
KERNEL_INLINE struct TYPED(points)
    TYPED(iterate_twice)(struct TYPED(points) z, vreal cx, vreal cy, vreal half_cy) {
    const vreal x = TYPED(simd_fma)(z.x, z.x, TYPED(simd_fma)(-z.y, z.y, cx));
    const vreal half_y = TYPED(simd_fma)(z.x, z.y, half_cy);
    const vreal twice_y = 4 * half_y;
    return (struct TYPED(points)){TYPED(simd_fma)(x, x, TYPED(simd_fma)(-half_y, twice_y, cx)),
                                  TYPED(simd_fma)(x, twice_y, cy)};
}

/* -1 in the lanes that are. */
KERNEL_INLINE vcount TYPED(inside)(struct TYPED(points) z) {
    return (vcount)(TYPED(simd_fma)(z.x, z.x, z.y * z.y) <= 4);
}

/* Up to `iterations` more, each tested. False if all lanes had escaped before the last. */
KERNEL_INLINE bool TYPED(count_each)(struct TYPED(tile) * tile, uint32_t iterations, int rows) {
    for (uint32_t done = 0; done < iterations; done++) {
        vcount any = {0};
        UNROLL
        for (int i = 0; i < rows; i++) {
            const vcount inside = TYPED(inside)(tile->z[i]);
            tile->counts[i] -= inside;
            any |= inside;
            tile->z[i] = TYPED(iterate)(tile->z[i], tile->cx, tile->cy[i]);
        }
        if (!simd_any((vi32)any))
            return false;
    }
    return true;
}

KERNEL_INLINE void TYPED(count_blocks)(struct TYPED(tile) * tile, uint32_t blocks, int block,
                                       int rows) {
    struct TYPED(points) z[MOST_ROWS];
    UNROLL
    for (int i = 0; i < rows; i++)
        z[i] = tile->z[i];
    for (vcount any = ~(vcount){0}; blocks > 0 && simd_any((vi32)any); blocks--) {
        for (int done = 0; done < block; done += 2) {
            UNROLL
            for (int i = 0; i < rows; i++)
                z[i] = TYPED(iterate_twice)(z[i], tile->cx, tile->cy[i], tile->cy[i] / 2);
        }
        any = (vcount){0};
        UNROLL
        for (int i = 0; i < rows; i++) {
            const vcount inside = TYPED(inside)(z[i]);
            tile->z[i].x = (vreal)simd_select((vi32)inside, (vf32)z[i].x, (vf32)tile->z[i].x);
            tile->z[i].y = (vreal)simd_select((vi32)inside, (vf32)z[i].y, (vf32)tile->z[i].y);
            tile->counts[i] += inside & block;
            any |= inside;
        }
    }
}

/* The last pass may count a lane that never escapes beyond the limit. */
KERNEL_INLINE void TYPED(count_tile)(struct TYPED(tile) * tile, uint32_t most, int block,
                                     int rows) {
    const uint32_t first = most < MANDELBROT_FIRST_ITERATIONS ? most : MANDELBROT_FIRST_ITERATIONS;
    if (!TYPED(count_each)(tile, first, rows))
        return;
    TYPED(count_blocks)(tile, (most - first) / block, block, rows);
    vcount unfinished = {0};
    UNROLL
    for (int i = 0; i < rows; i++)
        unfinished |= (vcount)(tile->counts[i] < (int32_t)most);
    if (simd_any((vi32)unfinished))
        TYPED(count_each)(tile, block, rows);
}

KERNEL_INLINE void TYPED(count_tiles)(const struct cpu_call *call, int rows) {
    enum { LANES = sizeof(vreal) / sizeof(real) };
    const struct mandelbrot_view view = *(const struct mandelbrot_view *)call->arguments;
    const real *steps = call->buffers[1];
    const int block = call->constants[KEY_BLOCK];
    const size_t across = size_divide_up(view.width, TASK_COLUMNS);
    const vreal zero = {0};
    vreal centres;
    for (int lane = 0; lane < LANES; lane++)
        centres[lane] = (real)lane + (real)0.5;
    const size_t tasks = across * size_divide_up(view.height, (size_t)rows);
    for (size_t task; (task = cpu_next_task(call, tasks)) < tasks;) {
        const size_t top = task / across * rows;
        const size_t left = task % across * TASK_COLUMNS;
        struct TYPED(tile) start = {0};
        for (int i = 0; i < rows; i++)
            start.cy[i] = TYPED(row_centre)(view, top + i, steps) - zero;
        for (size_t x = left; x < size_min(left + TASK_COLUMNS, view.width); x += LANES) {
            struct TYPED(tile) tile = start;
            tile.cx = TYPED(simd_fma)(centres + (real)x, steps[0] - zero, -2 - zero);
            TYPED(count_tile)(&tile, view.iterations, block, rows);
            UNROLL
            for (int i = 0; i < rows; i++) {
                uint32_t *out =
                    (uint32_t *)call->buffers[0] + size_min(top + i, view.height) * view.pitch + x;
                for (int lane = 0; top + i < view.height && lane < LANES; lane++) {
                    const uint32_t count = (uint32_t)tile.counts[i][lane];
                    out[lane] = count < view.iterations ? count : view.iterations;
                }
            }
        }
    }
}

static void TYPED(count_tuned)(const struct cpu_call *call) {
    const int rows = call->constants[KEY_ROWS];
    if (rows == 4)
        TYPED(count_tiles)(call, 4);
    else if (rows == 5)
        TYPED(count_tiles)(call, 5);
    else if (rows == 6)
        TYPED(count_tiles)(call, 6);
    else
        TYPED(count_tiles)(call, MOST_ROWS);
}
