/* The TTI step of a tile's plane, with shared first derivatives.
 *
 * The derivatives in z and y are taken first, and the mixed ones from those. It is bound by loads,
 * so p and q take turns at the whole plane: one field's rows fit the first-level cache. */
#pragma once

#include "base/sizes.h"
#include "benchmarks/rtm/cpu_rows.h"

/* A row has a vector of halo on either side, and is an odd number of lines. */
enum { SHARED_ROW = RTM_MOST_COLUMNS + 48 };

/* In bytes. Planes that were read before come from a cache, which answers sooner than memory. */
enum { CACHED_PLANES_AHEAD = 4 * CACHE_LINE };

struct shared_rows {
    float in_z[RTM_MOST_ROWS + 2 * RTM_REACH][SHARED_ROW];
    float zz[RTM_REACH + 1][SHARED_ROW];
    float in_y[SHARED_ROW], yy[SHARED_ROW];
    float across[RTM_MOST_ROWS][SHARED_ROW]; /* H2(p) */
};

/* NOLINTNEXTLINE(bugprone-sizeof-expression): it doubts any size over 512 KiB */
_Static_assert(sizeof(struct shared_rows) <= RTM_SCRATCH_BYTES, "the scratch is too small");

/* A row of p or q. Its x counts from the vector of halo on the left. */
struct field_row {
    const float *f;
    bool is_q;
    int number;      /* among the tile's rows, from 2 RTM_REACH before the first that is stepped */
    long left, last; /* where x is 0 in the grid, and the x of the halo on the right */
    int64_t start;   /* the index of x = 0 */
};

struct derivatives {
    vf32 first, second;
};

/* Each neighbour is loaded once for both. */
KERNEL_INLINE struct derivatives differentiate(const float *f, int64_t stride) {
    /* Adding to -0 compiles to nothing. */
    struct derivatives found = {simd_broadcast(-0.0F), second_weight(0) * simd_load(f)};
    UNROLL
    for (int i = 1; i <= RTM_REACH; i++) {
        const vf32 after = simd_in_register(NEIGHBOUR(f, i, stride));
        const vf32 before = simd_in_register(NEIGHBOUR(f, -i, stride));
        found.first += first_weight(i) * (after - before);
        found.second += second_weight(i) * (after + before);
    }
    return found;
}

/* For the row RTM_REACH further on in y, which is the last that the mixed derivatives need. */
KERNEL_INLINE void store_in_z(struct rtm_sweep sweep, struct tile_row row, struct field_row field,
                              struct shared_rows *rows, long x, bool prefetches_all_planes) {
    const float *f = field.f + (int64_t)RTM_REACH * sweep.pitch + x;
    if (row.ahead || prefetches_all_planes)
        simd_prefetch_near(strided(f, RTM_REACH, sweep.plane), (size_t)row.ahead * sizeof *f);
    UNROLL
    for (int i = -RTM_REACH; i < RTM_REACH; i++) {
        if (prefetches_all_planes)
            simd_prefetch_near(strided(f, i, sweep.plane), CACHED_PLANES_AHEAD);
    }
    const struct derivatives in_z = differentiate(f, sweep.plane);
    simd_store(rows->in_z[field.number] + x, in_z.first);
    simd_store(rows->zz[field.number % (RTM_REACH + 1)] + x, in_z.second);
}

KERNEL_INLINE void prefetch_medium(const struct arrays *at, int64_t i, bool is_q) {
    if (is_q) {
        prefetch_own(at, i, RTM_TTI);
    } else {
        simd_prefetch_near(at->axis[0], (size_t)i * sizeof(float));
        simd_prefetch_near(at->axis[1], (size_t)i * sizeof(float));
    }
}

/* H1(q), or H2(p). `in_y` has a vector on either side. */
KERNEL_INLINE vf32 tilted_term(const struct arrays *at, struct field_row field,
                               const struct shared_rows *rows, long x, const float *in_y, vf32 yy) {
    const int64_t i = field.start + x;
    const int own = field.number - RTM_REACH;
    const struct vector_direction axis =
        vector_prepared_direction(simd_load(at->axis[0] + i), simd_load(at->axis[1] + i));
    const struct vector_curvature found = {.xx = vector_second(field.f + x, 1),
                                           .yy = yy,
                                           .zz = simd_load(rows->zz[own % (RTM_REACH + 1)] + x),
                                           .xy = vector_first(in_y, 1),
                                           .yz = vector_first(rows->in_z[own] + x, SHARED_ROW),
                                           .xz = vector_first(rows->in_z[own] + x, 1)};
    const vf32 along = vector_along(found, axis);
    if (field.is_q)
        return along;
    return found.xx + found.yy + found.zz - along;
}

KERNEL_INLINE struct vector_pair coupled(const struct arrays *at, int64_t i, vf32 across,
                                         vf32 along) {
    return vector_couple(across, along, simd_load(at->horizontal + i), simd_load(at->cross + i),
                         simd_load(at->vertical + i));
}

/* Short loops, which are the faster where the core is the limit. */
KERNEL_INLINE void step_in_stages(const struct arrays *at, struct rtm_sweep sweep,
                                  struct tile_row row, struct field_row field,
                                  struct shared_rows *rows) {
    for (long x = 0; x <= field.last; x += F32_LANES) {
        const struct derivatives in_y = differentiate(field.f + x, sweep.pitch);
        simd_store(rows->in_y + x, in_y.first);
        simd_store(rows->yy + x, in_y.second);
    }
    float *across = rows->across[field.number - 2 * RTM_REACH];
    float *terms = field.is_q ? rows->yy : across; /* H1(q) takes the place of what it has used */
    for (long x = F32_LANES; x < field.last; x += F32_LANES) {
        if (row.ahead)
            prefetch_medium(at, field.start + x + row.ahead, field.is_q);
        simd_store(terms + x,
                   tilted_term(at, field, rows, x, rows->in_y + x, simd_load(rows->yy + x)));
    }
    const float damping = row_damping_of(at, sweep, row);
    for (long x = F32_LANES; field.is_q && x < field.last; x += F32_LANES)
        finish_vector(at, sweep,
                      coupled(at, field.start + x, simd_load(across + x), simd_load(terms + x)),
                      field.left + x, row, damping, RTM_TTI);
}

/* One loop, which asks for memory at an even pace, and keeps the derivatives in y in registers. */
KERNEL_INLINE void step_joined(const struct arrays *at, struct rtm_sweep sweep, struct tile_row row,
                               struct field_row field, struct shared_rows *rows) {
    float *across = rows->across[field.number - 2 * RTM_REACH];
    const float damping = row_damping_of(at, sweep, row);
    store_in_z(sweep, row, field, rows, 0, true);
    vf32 before = differentiate(field.f, sweep.pitch).first;
    struct derivatives own = differentiate(field.f + F32_LANES, sweep.pitch);
    for (long x = F32_LANES; x < field.last; x += F32_LANES) {
        struct rtm_sweep strides = sweep;
        OPAQUE_ANEW(strides.pitch);
        OPAQUE_ANEW(strides.plane);
        prefetch_medium(at, field.start + x + row.ahead, field.is_q);
        store_in_z(strides, row, field, rows, x, true);
        const struct derivatives after = differentiate(field.f + x + F32_LANES, strides.pitch);
        const vf32 in_y[] = {before, own.first, after.first};
        const vf32 term =
            tilted_term(at, field, rows, x, (const float *)in_y + F32_LANES, own.second);
        if (field.is_q)
            finish_vector(at, sweep, coupled(at, field.start + x, simd_load(across + x), term),
                          field.left + x, row, damping, RTM_TTI);
        else
            simd_store(across + x, term);
        before = own.first;
        own = after;
    }
    store_in_z(sweep, row, field, rows, field.last, true);
}

KERNEL_INLINE void step_tilted_row(const struct arrays *at, struct rtm_sweep sweep,
                                   struct tile_row row, int number, struct shared_rows *rows,
                                   bool is_q, bool joined) {
    const long left = row.left / F32_LANES * F32_LANES - F32_LANES;
    const int64_t start = index_of(sweep, 0, row.y, row.z) + left;
    const struct field_row field = {.f = (is_q ? at->q : at->p) + start,
                                    .is_q = is_q,
                                    .number = number,
                                    .left = left,
                                    .last =
                                        (long)size_round_up((size_t)(row.right - left), F32_LANES),
                                    .start = start};
    const bool is_stepped = number >= 2 * RTM_REACH;
    if (is_stepped && joined) {
        step_joined(at, sweep, row, field, rows);
        return;
    }
    for (long x = 0; x <= field.last; x += F32_LANES)
        store_in_z(sweep, row, field, rows, x, joined);
    if (is_stepped)
        step_in_stages(at, sweep, row, field, rows);
}
