/* The vector forms of the stencil: a row straight from the arrays, and a TTI tile that shares its
 * first derivatives. */
#pragma once

#include "backends/cpu/dialect.h"
#include "backends/cpu/simd.h"

#include "benchmarks/rtm/scalar_point.h"

/* For angles from -pi to pi, by the series of half the angle. */
KERNEL_INLINE void vector_sine_cosine(vf32 angle, vf32 *sine, vf32 *cosine) {
    const vf32 half = angle * 0.5F;
    vf32 odd = simd_broadcast(1);
    vf32 even = odd;
    UNROLL
    for (int n = 12; n > 0; n -= 2) {
        odd = 1 - odd * (half * half) * (1.0F / (float)(n * (n + 1)));
        even = 1 - even * (half * half) * (1.0F / (float)(n * (n - 1)));
    }
    *sine = 2 * (half * odd) * even;
    *cosine = 1 - 2 * (half * odd) * (half * odd);
}

#define lanes vf32
#define LOAD(address) simd_load(address)
#define SINE_COSINE(angle, sine, cosine) vector_sine_cosine(angle, &(sine), &(cosine))
#define TYPED(name) vector_##name
#include "benchmarks/rtm/point.h"
#undef lanes

/* A row of a tile. `ahead` is the distance to the row whose memory is asked for meanwhile, or 0;
 * `halo` is that to a row of the tile's halo in the next plane, likewise. */
struct tile_row {
    int left, right, y, z;
    int64_t ahead, halo;
};

KERNEL_INLINE void prefetch_own(const struct arrays *at, int64_t i, int medium) {
    const size_t offset = (size_t)i * sizeof(float);
    simd_prefetch_near(at->p_next, offset);
    simd_prefetch_near(at->vertical, offset);
    if (medium != RTM_ISO) {
        simd_prefetch_near(at->q_next, offset);
        simd_prefetch_near(at->horizontal, offset);
        simd_prefetch_near(at->cross, offset);
    }
    if (medium == RTM_TTI) {
        simd_prefetch_near(at->axis[0], offset);
        simd_prefetch_near(at->axis[1], offset);
    }
}

KERNEL_INLINE bool starts_line(int x) {
    return x % (CACHE_LINE / (int)sizeof(float)) == 0;
}

/* Lanes outside the box keep their values. */
KERNEL_INLINE void leap_vector(const float *now, float *next, vf32 acceleration, vf32 damping,
                               long x, struct tile_row row) {
    const vf32 previous = simd_load(next);
    vf32 value = vector_leap(simd_load(now), previous, acceleration, damping);
    if (__builtin_expect(x < row.left || x + F32_LANES > row.right, 0))
        value = simd_select(((int)x + simd_lane_numbers() >= row.left) &
                                ((int)x + simd_lane_numbers() < row.right),
                            value, previous);
    simd_store(next, value);
}

KERNEL_INLINE void finish_vector(const struct arrays *at, struct rtm_sweep sweep,
                                 struct vector_pair acceleration, long x, struct tile_row row,
                                 float row_damping, int medium) {
    const int64_t i = index_of(sweep, 0, row.y, row.z) + x;
    const vf32 damping = simd_load(at->damping + sweep.damping[0] + x) * row_damping;
    leap_vector(at->p + i, at->p_next + i, acceleration.p, damping, x, row);
    if (medium != RTM_ISO)
        leap_vector(at->q + i, at->q_next + i, acceleration.q, damping, x, row);
}

KERNEL_INLINE float row_damping_of(const struct arrays *at, struct rtm_sweep sweep,
                                   struct tile_row row) {
    return damping_at(at, sweep, 1, row.y) * damping_at(at, sweep, 2, row.z);
}

KERNEL_INLINE void prefetch_line(const struct arrays *at, struct rtm_sweep sweep, int64_t i,
                                 struct tile_row row, int medium) {
    const int64_t later = i + row.ahead;
    prefetch_own(at, later, medium);
    simd_prefetch_near(medium == RTM_ISO ? at->p : at->q,
                       (size_t)(later + RTM_REACH * sweep.plane) * sizeof(float));
    if (medium != RTM_ISO)
        simd_prefetch_near(at->p,
                           (size_t)(later + (int64_t)RTM_REACH * sweep.pitch) * sizeof(float));
    if (row.halo)
        simd_prefetch(at->p, (size_t)(i + row.halo) * sizeof(float));
}

/* A cache line at a time, whose vectors share their addresses. */
KERNEL_INLINE void step_row(const struct arrays *at, struct rtm_sweep sweep,
                            struct equation equation, struct tile_row row) {
    enum { LINE = CACHE_LINE / sizeof(float) };
    const float damping = row_damping_of(at, sweep, row);
    const int64_t start = index_of(sweep, 0, row.y, row.z);
    for (long x = row.left / LINE * LINE; x < row.right; x += LINE) {
        if (row.ahead)
            prefetch_line(at, sweep, start + x, row, equation.medium);
        struct vector_pair accelerations[LINE_VECTORS];
        UNROLL
        for (long i = 0; i < LINE_VECTORS; i++)
            accelerations[i] =
                vector_acceleration_at(at, start + x + i * F32_LANES, sweep, equation);
        UNROLL
        for (long i = 0; i < LINE_VECTORS; i++)
            finish_vector(at, sweep, accelerations[i], x + i * F32_LANES, row, damping,
                          equation.medium);
    }
}

/* The derivatives in z of the rows around the current one, and those in y of the current one. A
 * vector's halo lies on either side. */
enum { RING = 2 * RTM_REACH + 1, SHARED_ROW = RTM_MOST_COLUMNS + 48 };

struct shared_rows {
    float in_z[2 * RING][SHARED_ROW]; /* each row twice, so that any nine are consecutive */
    float zz[RING][SHARED_ROW];
    float in_y[SHARED_ROW], yy[SHARED_ROW];
};

_Static_assert(2 * sizeof(struct shared_rows) <= RTM_SCRATCH_BYTES, "the scratch is too small");

KERNEL_INLINE int ring_slot(int y) {
    return (y + RING) % RING;
}

/* Of a row from one vector before the tile to one after it. */
KERNEL_INLINE void differentiate_row(const float *f, int64_t stride, int count, float *first,
                                     float *again, float *second, int64_t prefetched) {
    for (int x = 0; x < count; x += F32_LANES) {
        if (prefetched)
            simd_prefetch_near(f + x, (size_t)prefetched * sizeof *f);
        const vf32 slope = vector_first(f + x, stride);
        const vf32 curvature = vector_second(f + x, stride);
        simd_store(first + x, slope);
        if (again)
            simd_store(again + x, slope);
        simd_store(second + x, curvature);
    }
}

KERNEL_INLINE struct vector_curvature
shared_curvature(const float *f, const struct shared_rows *rows, int column, int y) {
    const float *in_z = &rows->in_z[ring_slot(y - RTM_REACH) + RTM_REACH][column];
    return (struct vector_curvature){.xx = vector_second(f, 1),
                                     .yy = simd_load(&rows->yy[column]),
                                     .zz = simd_load(&rows->zz[ring_slot(y)][column]),
                                     .xy = vector_first(&rows->in_y[column], 1),
                                     .yz = vector_first(in_z, SHARED_ROW),
                                     .xz = vector_first(in_z, 1)};
}

/* The rows of a plane must come in order, from 2 RTM_REACH before the first that is `stepped`. */
KERNEL_INLINE void step_tilted_row(const struct arrays *at, struct rtm_sweep sweep,
                                   struct tile_row row, struct shared_rows shared[2],
                                   bool stepped) {
    const int left = row.left / F32_LANES * F32_LANES - F32_LANES;
    const int count = row.right + RTM_REACH - left;
    const int64_t start = index_of(sweep, 0, row.y, row.z);
    const int slot = ring_slot(row.y + RTM_REACH);
    for (int field = 0; field < 2; field++) {
        const float *f = (field ? at->q : at->p) + start + left;
        struct shared_rows *rows = &shared[field];
        differentiate_row(f + (int64_t)RTM_REACH * sweep.pitch, sweep.plane, count,
                          rows->in_z[slot], rows->in_z[slot + RING], rows->zz[slot],
                          row.ahead ? row.ahead + RTM_REACH * sweep.plane : 0);
        if (stepped)
            differentiate_row(f, sweep.pitch, count, rows->in_y, NULL, rows->yy, 0);
    }
    if (!stepped)
        return;
    const float damping = row_damping_of(at, sweep, row);
    for (int x = left + F32_LANES; x < row.right; x += F32_LANES) {
        if (row.ahead && starts_line(x))
            prefetch_own(at, start + x + row.ahead, RTM_TTI);
        const struct vector_pair acceleration = vector_tilted(
            at, start + x, shared_curvature(at->p + start + x, &shared[0], x - left, row.y),
            shared_curvature(at->q + start + x, &shared[1], x - left, row.y), true);
        finish_vector(at, sweep, acceleration, x, row, damping, RTM_TTI);
    }
}
