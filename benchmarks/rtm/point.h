/* The wave equation at one point, straight from the arrays. A template for the CPU and the GPU: the
 * includer defines `lanes` (a float or a vector), LOAD(address), NEIGHBOUR(address, steps, stride),
 * SINE_COSINE(angle, sine, cosine) and TYPED(name). */

#ifndef RTM_POINT_TYPES
#define RTM_POINT_TYPES

#include "benchmarks/rtm/arguments.h"
#include "benchmarks/rtm/weights.h"

/* Each points at point (0, 0, 0), but for the damping. */
struct arrays {
    GLOBAL const float *damping, *p, *vertical, *q, *horizontal, *cross, *axis[2];
    GLOBAL float *p_next, *q_next;
};

/* Known where a kernel is compiled. */
struct equation {
    int medium;
    bool flat, prepared;
};

FUNCTION int64_t index_of(struct rtm_sweep sweep, int x, int y, int z) {
    return z * sweep.plane + (int64_t)y * sweep.pitch + x;
}

#endif

struct TYPED(pair) {
    lanes p, q;
};

/* Second derivatives. */
struct TYPED(curvature) {
    lanes xx, yy, zz, xy, yz, xz;
};

/* The axis of symmetry is (x, y, z) times the root of `scale`. */
struct TYPED(direction) {
    lanes x, y, z, scale;
};

FUNCTION lanes TYPED(second)(GLOBAL const float *f, int64_t stride) {
    lanes sum = second_weight(0) * LOAD(f);
    UNROLL
    for (int i = 1; i <= RTM_REACH; i++)
        sum += second_weight(i) * (NEIGHBOUR(f, i, stride) + NEIGHBOUR(f, -i, stride));
    return sum;
}

FUNCTION lanes TYPED(first)(GLOBAL const float *f, int64_t stride) {
    lanes sum = first_weight(1) * (NEIGHBOUR(f, 1, stride) - NEIGHBOUR(f, -1, stride));
    UNROLL
    for (int i = 2; i <= RTM_REACH; i++)
        sum += first_weight(i) * (NEIGHBOUR(f, i, stride) - NEIGHBOUR(f, -i, stride));
    return sum;
}

FUNCTION lanes TYPED(mixed)(GLOBAL const float *f, int64_t inner, int64_t outer) {
    lanes sum = {0};
    for (int i = 1; i <= RTM_REACH; i++)
        sum += first_weight(i) *
               (TYPED(first)(f + i * outer, inner) - TYPED(first)(f - i * outer, inner));
    return sum;
}

FUNCTION struct TYPED(curvature)
    TYPED(curvature_at)(GLOBAL const float *f, struct rtm_sweep sweep, struct equation equation) {
    const lanes zero = {0};
    struct TYPED(curvature)
        found = {TYPED(second)(f, 1), zero, TYPED(second)(f, sweep.plane), zero, zero, zero};
    if (!equation.flat)
        found.yy = TYPED(second)(f, sweep.pitch);
    if (equation.medium == RTM_TTI)
        found.xz = TYPED(mixed)(f, 1, sweep.plane);
    if (equation.medium == RTM_TTI && !equation.flat) {
        found.xy = TYPED(mixed)(f, 1, sweep.pitch);
        found.yz = TYPED(mixed)(f, sweep.pitch, sweep.plane);
    }
    return found;
}

/* Two numbers give any direction, in full precision and without a root. */
FUNCTION struct TYPED(direction) TYPED(prepared_direction)(lanes u, lanes v) {
    const lanes radius = u * u + v * v;
    const struct TYPED(direction)
        axis = {u + u, v + v, 1 - radius, fast_reciprocal((1 + radius) * (1 + radius))};
    return axis;
}

FUNCTION struct TYPED(direction) TYPED(direction_of)(lanes theta, lanes phi) {
    lanes sine[2];
    lanes cosine[2];
    SINE_COSINE(theta, sine[0], cosine[0]);
    SINE_COSINE(phi, sine[1], cosine[1]);
    const lanes zero = {0};
    const struct TYPED(direction)
        axis = {sine[0] * cosine[1], sine[0] * sine[1], cosine[0], zero + 1};
    return axis;
}

/* H1: the second derivative along the axis. */
FUNCTION lanes TYPED(along)(struct TYPED(curvature) f, struct TYPED(direction) n) {
    return n.scale * (n.x * (n.x * f.xx + 2 * (n.y * f.xy + n.z * f.xz)) +
                      n.y * (n.y * f.yy + 2 * (n.z * f.yz)) + n.z * n.z * f.zz);
}

/* From H2(p) and H1(q). */
FUNCTION struct TYPED(pair)
    TYPED(couple)(lanes across, lanes along, lanes horizontal, lanes cross, lanes vertical) {
    const struct TYPED(pair)
        acceleration = {horizontal * across + cross * along, cross * across + vertical * along};
    return acceleration;
}

FUNCTION struct TYPED(pair)
    TYPED(tilted)(const struct arrays *at, int64_t i, struct TYPED(curvature) p,
                  struct TYPED(curvature) q, bool prepared) {
    const struct TYPED(direction) axis =
        prepared ? TYPED(prepared_direction)(LOAD(at->axis[0] + i), LOAD(at->axis[1] + i))
                 : TYPED(direction_of)(LOAD(at->axis[0] + i), LOAD(at->axis[1] + i));
    return TYPED(couple)(p.xx + p.yy + p.zz - TYPED(along)(p, axis), TYPED(along)(q, axis),
                         LOAD(at->horizontal + i), LOAD(at->cross + i), LOAD(at->vertical + i));
}

/* The compiler drops the derivatives that a medium does not use. */
FUNCTION struct TYPED(pair)
    TYPED(acceleration_at)(const struct arrays *at, int64_t i, struct rtm_sweep sweep,
                           struct equation equation) {
    const struct TYPED(curvature) p = TYPED(curvature_at)(at->p + i, sweep, equation);
    if (equation.medium == RTM_ISO) {
        const struct TYPED(pair)
            acceleration = {LOAD(at->vertical + i) * (p.xx + p.yy + p.zz), p.zz};
        return acceleration;
    }
    const struct TYPED(curvature) q = TYPED(curvature_at)(at->q + i, sweep, equation);
    if (equation.medium == RTM_TTI)
        return TYPED(tilted)(at, i, p, q, equation.prepared);
    return TYPED(couple)(p.xx + p.yy, q.zz, LOAD(at->horizontal + i), LOAD(at->cross + i),
                         LOAD(at->vertical + i));
}

/* Only the last sum is of the wavefield's own size, so it alone rounds much. */
FUNCTION lanes TYPED(leap)(lanes now, lanes previous, lanes acceleration, lanes damping) {
    return damping * (now + ((now - damping * previous) + acceleration));
}
