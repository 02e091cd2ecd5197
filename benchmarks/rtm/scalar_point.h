/* point.h for single floats, and the whole step of one point. */
#pragma once

#define lanes float
#define LOAD(address) (*(address))
#define NEIGHBOUR(address, steps, stride) ((address)[(steps) * (stride)])
#define SINE_COSINE(angle, sine, cosine) ((sine) = sine_of(angle), (cosine) = cosine_of(angle))
#define TYPED(name) name
#include "benchmarks/rtm/point.h"
#undef lanes
#undef LOAD
#undef NEIGHBOUR
#undef SINE_COSINE
#undef TYPED

FUNCTION float damping_at(const struct arrays *at, struct rtm_sweep sweep, int axis, int position) {
    return at->damping[sweep.damping[axis] + position];
}

FUNCTION void step_point(const struct arrays *at, struct rtm_sweep sweep, struct equation equation,
                         int x, int y, int z) {
    const int64_t i = index_of(sweep, x, y, z);
    const float damping =
        damping_at(at, sweep, 0, x) * (damping_at(at, sweep, 1, y) * damping_at(at, sweep, 2, z));
    const struct pair acceleration = acceleration_at(at, i, sweep, equation);
    at->p_next[i] = leap(at->p[i], at->p_next[i], acceleration.p, damping);
    if (equation.medium != RTM_ISO)
        at->q_next[i] = leap(at->q[i], at->q_next[i], acceleration.q, damping);
}
