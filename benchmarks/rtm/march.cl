/* The tuned ISO and VTI step. Part of gpu.cl.
 *
 * It is bound by memory. A thread walks down its column, and adds each plane that arrives to the
 * four unfinished sums above it, so that the terms in z need one load. ISO takes a plane's terms in
 * x and y as it arrives, too: all threads then want a line at about the same time, and the caches
 * serve the neighbours without local memory or barriers. */

/* For the four planes before the one that arrives, the nearest first. */
struct unfinished {
    union lanes values[RTM_REACH], sums[RTM_REACH];
};

struct finished {
    union lanes value, sum;
};

FUNCTION union lanes horizontal_terms(GLOBAL const float *f, int pitch) {
    union lanes row[ROW_VECTORS];
    struct line across;
    UNROLL
    for (int i = 0; i < ROW_VECTORS; i++)
        row[i] = load_lanes(f + i * LANES - RTM_REACH);
    UNROLL
    for (int i = -RTM_REACH; i <= RTM_REACH; i++)
        across.at[i + RTM_REACH] = load_lanes(f + i * pitch);
    union lanes sum = second_of(line_along_row(row));
    const union lanes in_y = second_of(across);
    EACH_LANE sum.of[lane] += in_y.of[lane];
    return sum;
}

/* Returns the plane that is RTM_REACH above this one. `sum` has this one's other terms. */
FUNCTION struct finished admit_plane(struct unfinished *planes, union lanes value,
                                     union lanes sum) {
    EACH_LANE sum.of[lane] += second_weight(0) * value.of[lane];
    UNROLL
    for (int i = 0; i < RTM_REACH; i++) {
        EACH_LANE {
            sum.of[lane] += second_weight(i + 1) * planes->values[i].of[lane];
            planes->sums[i].of[lane] += second_weight(i + 1) * value.of[lane];
        }
    }
    const struct finished oldest = {planes->values[RTM_REACH - 1], planes->sums[RTM_REACH - 1]};
    UNROLL
    for (int i = RTM_REACH - 1; i > 0; i--) {
        planes->values[i] = planes->values[i - 1];
        planes->sums[i] = planes->sums[i - 1];
    }
    planes->values[0] = value;
    planes->sums[0] = sum;
    return oldest;
}

#if STAGED
#include "benchmarks/rtm/staged.cl"
#else
FUNCTION union lanes terms_on_arrival(GLOBAL const float *f, int pitch) {
    union lanes none;
    EACH_LANE none.of[lane] = 0;
    return MEDIUM == RTM_ISO ? horizontal_terms(f, pitch) : none;
}

KERNEL(GROUP) void rtm_shared(STENCIL_BUFFERS, struct rtm_sweep sweep) {
    const struct arrays at = STENCIL_ARRAYS;
    const struct column column = find_column(sweep);
    if (column.x >= sweep.end[0] || column.y >= sweep.end[1])
        return;
    GLOBAL const float *deep = MEDIUM == RTM_ISO ? at.p : at.q;
    const union lanes in_plane = column_damping(&at, sweep, column);
    int64_t i = index_of(sweep, column.x, column.y, column.top);
    struct unfinished planes;
    UNROLL
    for (int above = 0; above < RTM_REACH; above++)
        planes.sums[above] = planes.values[above] =
            load_lanes(deep + i - (above + 1) * sweep.plane);
    for (int ahead = 0; ahead < RTM_REACH; ahead++)
        admit_plane(&planes, load_lanes(deep + i + ahead * sweep.plane),
                    terms_on_arrival(deep + i + ahead * sweep.plane, sweep.pitch));
    deep += RTM_REACH * sweep.plane;

    for (int z = column.top; z < column.bottom; z++, i += sweep.plane) {
        struct own_values own = load_own(&at, i);
        const union lanes value = load_lanes(deep + i);
        const float at_depth = damping_at(&at, sweep, 2, z);
        const struct finished done =
            admit_plane(&planes, value, terms_on_arrival(deep + i, sweep.pitch));
#if MEDIUM == RTM_ISO
        EACH_LANE own.p_previous.of[lane] =
            leap(done.value.of[lane], own.p_previous.of[lane],
                 own.vertical.of[lane] * done.sum.of[lane], in_plane.of[lane] * at_depth);
#else
        const union lanes now = load_lanes(at.p + i);
        const union lanes across = horizontal_terms(at.p + i, sweep.pitch);
        EACH_LANE {
            const struct pair push =
                couple(across.of[lane], done.sum.of[lane], own.horizontal.of[lane],
                       own.cross.of[lane], own.vertical.of[lane]);
            const float here = in_plane.of[lane] * at_depth;
            own.p_previous.of[lane] = leap(now.of[lane], own.p_previous.of[lane], push.p, here);
            own.q_previous.of[lane] =
                leap(done.value.of[lane], own.q_previous.of[lane], push.q, here);
        }
        store_lanes(at.q_next + i, own.q_previous, column.x, sweep);
#endif
        store_lanes(at.p_next + i, own.p_previous, column.x, sweep);
    }
}
#endif
