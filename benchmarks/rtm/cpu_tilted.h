/* The TTI step of a tile's plane, with shared first derivatives.
 *
 * The derivatives in z and y are left in rows of scratch, and the mixed ones are taken from those.
 * It is bound by loads, so p and q take turns at the whole plane: one field's rows fit the
 * first-level cache. */
#pragma once

#include "benchmarks/rtm/cpu_rows.h"

/* A row has a vector of halo on either side, and is an odd number of lines. */
enum { SHARED_ROW = RTM_MOST_COLUMNS + 48 };

struct shared_rows {
    float in_z[RTM_MOST_ROWS + 2 * RTM_REACH][SHARED_ROW];
    float zz[RTM_REACH + 1][SHARED_ROW];
    float in_y[SHARED_ROW], yy[SHARED_ROW];
    float across[RTM_MOST_ROWS][SHARED_ROW]; /* H2(p) */
};

_Static_assert(sizeof(struct shared_rows) <= RTM_SCRATCH_BYTES, "the scratch is too small");

/* Each neighbour is loaded once for both derivatives. */
KERNEL_INLINE void differentiate_row(const float *f, int64_t stride, long count, float *first,
                                     float *second, int64_t prefetched) {
    for (long x = 0; x < count; x += F32_LANES) {
        if (prefetched)
            simd_prefetch_near(f + x, (size_t)prefetched * sizeof *f);
        vf32 slope = simd_broadcast(-0.0F); /* adding to -0 compiles to nothing */
        vf32 curvature = second_weight(0) * simd_load(f + x);
        UNROLL
        for (int i = 1; i <= RTM_REACH; i++) {
            const vf32 after = simd_in_register(NEIGHBOUR(f + x, i, stride));
            const vf32 before = simd_in_register(NEIGHBOUR(f + x, -i, stride));
            slope += first_weight(i) * (after - before);
            curvature += second_weight(i) * (after + before);
        }
        simd_store(first + x, slope);
        simd_store(second + x, curvature);
    }
}

/* `number` counts the tile's rows, from 2 RTM_REACH before the first that is stepped. */
KERNEL_INLINE void step_tilted_row(const struct arrays *at, struct rtm_sweep sweep,
                                   struct tile_row row, int number, struct shared_rows *rows,
                                   bool is_q) {
    const long left = row.left / F32_LANES * F32_LANES - F32_LANES;
    const long count = row.right + RTM_REACH - left;
    const int64_t start = index_of(sweep, 0, row.y, row.z) + left;
    const float *f = (is_q ? at->q : at->p) + start;
    differentiate_row(f + (int64_t)RTM_REACH * sweep.pitch, sweep.plane, count, rows->in_z[number],
                      rows->zz[number % (RTM_REACH + 1)],
                      row.ahead ? row.ahead + RTM_REACH * sweep.plane : 0);
    if (number < 2 * RTM_REACH)
        return;
    differentiate_row(f, sweep.pitch, count, rows->in_y, rows->yy, 0);
    const float *in_z = rows->in_z[number - RTM_REACH];
    const float *zz = rows->zz[(number - RTM_REACH) % (RTM_REACH + 1)];
    float *across = rows->across[number - 2 * RTM_REACH];
    for (long x = F32_LANES; x < row.right - left; x += F32_LANES) {
        const int64_t i = start + x;
        if (row.ahead && is_q) {
            prefetch_own(at, i + row.ahead, RTM_TTI);
        } else if (row.ahead) {
            simd_prefetch_near(at->axis[0], (size_t)(i + row.ahead) * sizeof *f);
            simd_prefetch_near(at->axis[1], (size_t)(i + row.ahead) * sizeof *f);
        }
        const struct vector_direction axis =
            vector_prepared_direction(simd_load(at->axis[0] + i), simd_load(at->axis[1] + i));
        const struct vector_curvature found = {.xx = vector_second(f + x, 1),
                                               .yy = simd_load(rows->yy + x),
                                               .zz = simd_load(zz + x),
                                               .xy = vector_first(rows->in_y + x, 1),
                                               .yz = vector_first(in_z + x, SHARED_ROW),
                                               .xz = vector_first(in_z + x, 1)};
        const vf32 along = vector_along(found, axis);
        if (is_q)
            simd_store(rows->yy + x, along); /* in the place of what it has just used */
        else
            simd_store(across + x, found.xx + found.yy + found.zz - along);
    }
    const float damping = row_damping_of(at, sweep, row);
    for (long x = F32_LANES; is_q && x < row.right - left; x += F32_LANES) {
        const int64_t i = start + x;
        const struct vector_pair acceleration = vector_couple(
            simd_load(across + x), simd_load(rows->yy + x), simd_load(at->horizontal + i),
            simd_load(at->cross + i), simd_load(at->vertical + i));
        finish_vector(at, sweep, acceleration, left + x, row, damping, RTM_TTI);
    }
}
