/* What the driver passes to the kernels of every backend.
 *
 * Every kernel, and the reference, computes with these roundings and no others:
 *
 *   c  = (fma(column + 0.5, step_x, -2), (row + (1 - height) / 2) step_y)
 *   z' = (fma(x, x, fma(-y, y, c.x)), fma(x + x, y, c.y))
 *   z has escaped unless fma(x, x, y * y) <= 4
 *
 * Powers of two change no rounding, so the tuned kernels take y' / 2 = fma(x, y, c.y / 2) in every
 * other iteration. Four times that is the next one's 2 y, which makes seven operations for two.
 *
 * Buffers: the counts, and step_x and step_y in the case's precision. */
#pragma once

/* Rows of counts are padded to whole vectors. */
#define MANDELBROT_ROW_MULTIPLE 32

/* Most points escape within so many iterations, which the tuned CPU kernel tests closely. */
#define MANDELBROT_FIRST_ITERATIONS 8

/* A GPU goes through the block in which a point escaped again, in blocks of so many iterations. */
#define MANDELBROT_SHORT_BLOCK 8

struct mandelbrot_view {
    uint32_t width, height, pitch;
    uint32_t iterations;
    uint32_t tile_bits; /* two to this power of GPU work-groups lie across the picture */
};
