/* The stencil in vectors, a row at a time, straight from the arrays. */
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

/* One register for each direction, which an address scales by 1, 2 or 4. Left to itself, the
 * compiler keeps all 16 offsets, and reloads most of them from the stack. */
KERNEL_INLINE const float *strided(const float *f, int steps, int64_t stride) {
    int64_t bytes = (steps < 0 ? -stride : stride) * (int64_t)sizeof *f;
    if (!__builtin_constant_p(stride))
        OPAQUE(bytes);
    return (const float *)((const char *)f + (steps < 0 ? -steps : steps) * bytes);
}

#define lanes vf32
#define LOAD(address) simd_load(address)
#define NEIGHBOUR(address, steps, stride)                                                          \
    (__builtin_constant_p(stride) && (stride) == 1 ? simd_load_near(address, steps)                \
                                                   : simd_load(strided(address, steps, stride)))
#define SINE_COSINE(angle, sine, cosine) vector_sine_cosine(angle, &(sine), &(cosine))
#define TYPED(name) vector_##name
#include "benchmarks/rtm/point.h"
#undef lanes

/* A row of a tile, in `planes` planes from z on. `ahead` is the distance to the points whose memory
 * is asked for meanwhile, or 0; `halo` is that to a row of the tile's next halo, likewise. */
struct tile_row {
    int left, right, y, z, planes;
    int64_t ahead, halo;
    bool has_no_edge;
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
}

/* Lanes outside the box keep their values. */
KERNEL_INLINE void leap_vector(const float *now, float *next, vf32 acceleration, vf32 damping,
                               long x, struct tile_row row) {
    const vf32 previous = simd_load(next);
    vf32 value = vector_leap(simd_load(now), previous, acceleration, damping);
    if (!row.has_no_edge && __builtin_expect(x < row.left || x + F32_LANES > row.right, 0))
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

enum { LINE = CACHE_LINE / sizeof(float), STACKED_PLANES = 4 };

/* A cache line at a time, whose vectors share their addresses. */
KERNEL_INLINE void step_line(const struct arrays *at, struct rtm_sweep sweep,
                             struct equation equation, struct tile_row row, long x, float damping) {
    const int64_t i = index_of(sweep, 0, row.y, row.z) + x;
    struct rtm_sweep strides = sweep;
    OPAQUE_ANEW(strides.pitch);
    OPAQUE_ANEW(strides.plane);
    if (row.ahead)
        prefetch_line(at, sweep, i, row, equation.medium);
    struct vector_pair accelerations[LINE_VECTORS];
    UNROLL
    for (long k = 0; k < LINE_VECTORS; k++)
        accelerations[k] = vector_acceleration_at(at, i + k * F32_LANES, strides, equation);
    UNROLL
    for (long k = 0; k < LINE_VECTORS; k++)
        finish_vector(at, sweep, accelerations[k], x + k * F32_LANES, row, damping,
                      equation.medium);
}

/* One plane's neighbours in z are the next one's too, and are still in the first-level cache. It
 * gains only when unrolled, with a load instruction for each stream. */
KERNEL_INLINE void step_stacked_lines(const struct arrays *at, struct rtm_sweep sweep,
                                      struct equation equation, struct tile_row row, long x,
                                      const float *dampings) {
    UNROLL
    for (int plane = 0; plane < row.planes; plane++, row.z++)
        step_line(at, sweep, equation, row, x, dampings[plane]);
}

/* Inner lines get code of their own, but for TTI, whose body is long. */
KERNEL_INLINE void step_row(const struct arrays *at, struct rtm_sweep sweep,
                            struct equation equation, struct tile_row row) {
    float dampings[STACKED_PLANES];
    for (struct tile_row each = row; each.z < row.z + row.planes; each.z++)
        dampings[each.z - row.z] = row_damping_of(at, sweep, each);
    struct tile_row inside = row;
    inside.has_no_edge = true;
    for (long x = row.left / LINE * LINE; x < row.right; x += LINE) {
        if (x >= row.left && equation.medium != RTM_TTI) {
            for (; x + LINE <= row.right; x += LINE)
                step_stacked_lines(at, sweep, equation, inside, x, dampings);
        }
        if (x < row.right)
            step_stacked_lines(at, sweep, equation, row, x, dampings);
    }
}
