/* The TTI step with shared first derivatives. Part of gpu.cl.
 *
 * A thread walks down its column. As a plane of the tile arrives in local memory, it takes all the
 * derivatives in x and y. Those in z are filters in its registers, which the plane and its two
 * slopes feed, and which finish the plane RTM_REACH above. So no thread serves only as a halo. The
 * slopes in y pass through local memory, and give the term in xy one plane later, so that a plane
 * has one barrier. Each load is made a whole plane before it is used. */

#include "benchmarks/rtm/tilted_stage.cl"

/* The unfinished sums of the planes around the one that arrives, the highest first. */
struct filter {
    union lanes sums[2 * RTM_REACH];
};

FUNCTION float tap(bool is_second, int distance) {
    const int apart = distance < 0 ? -distance : distance;
    return is_second ? second_weight(apart) : (distance < 0 ? -1 : 1) * slope_weight(apart);
}

/* Returns the slope or the second derivative in z, RTM_REACH planes above. */
FUNCTION union lanes feed(struct filter *filter, union lanes value, bool is_second) {
    union lanes done;
    EACH_LANE {
        done.of[lane] = filter->sums[0].of[lane] + tap(is_second, RTM_REACH) * value.of[lane];
        UNROLL
        for (int i = 1; i < 2 * RTM_REACH; i++)
            filter->sums[i - 1].of[lane] =
                i == RTM_REACH && !is_second
                    ? filter->sums[i].of[lane]
                    : filter->sums[i].of[lane] + tap(is_second, RTM_REACH - i) * value.of[lane];
        filter->sums[2 * RTM_REACH - 1].of[lane] = tap(is_second, -RTM_REACH) * value.of[lane];
    }
    return done;
}

/* Planes take its places in turn, so nothing is copied. */
struct delay {
    union lanes at[RTM_REACH];
};

FUNCTION union lanes delayed(struct delay *delay, int turn, union lanes value) {
    const union lanes oldest = delay->at[turn];
    delay->at[turn] = value;
    return oldest;
}

/* With STAGED, p and q wait in local memory, which frees registers. */
#define WAITING (STAGED ? 2 * RTM_REACH * GROUP : 1)

FUNCTION union lanes waited(LOCAL packed_lanes *waiting, int turn, union lanes value) {
    LOCAL packed_lanes *own = waiting + turn * GROUP + own_slot(0, GROUP);
    union lanes oldest;
    oldest.packed = *own;
    *own = value.packed;
    return oldest;
}

/* What each second derivative counts for in H1. */
struct shares {
    union lanes xx, yy, zz, xy, yz, xz;
};

/* The axis is (2 u, 2 v, 1 - radius) / (1 + radius). */
FUNCTION struct shares shares_of(union lanes u, union lanes v) {
    const float of_slopes = first_weight(1) * first_weight(1);
    struct shares shares;
    EACH_LANE {
        const float radius = u.of[lane] * u.of[lane] + v.of[lane] * v.of[lane];
        const float mean = 0.5F * radius + 0.5F;
        const float scale = fast_reciprocal(mean * mean);
        const float x = scale * u.of[lane];
        const float y = scale * v.of[lane];
        const float z = of_slopes - of_slopes * radius;
        shares.xx.of[lane] = x * u.of[lane];
        shares.yy.of[lane] = y * v.of[lane];
        shares.zz.of[lane] = 1 - shares.xx.of[lane] - shares.yy.of[lane];
        shares.xy.of[lane] = 2 * of_slopes * x * v.of[lane];
        shares.yz.of[lane] = y * z;
        shares.xz.of[lane] = x * z;
    }
    return shares;
}

struct field {
    struct filter zz, yz, xz;
    struct delay values, in_plane;
};

/* A plane of p with H2(p), or of q with H1(q). */
struct finished {
    union lanes value, term;
};

/* Of `shares`, xx and yy are this plane's, xy the last one's, and the rest the finished one's. */
FUNCTION struct finished admit_plane(struct field *field, bool is_q, int turn,
                                     LOCAL struct stage *stage, LOCAL const struct stage *last,
                                     const struct shares *shares, LOCAL packed_lanes *waiting) {
    const int slot = ((int)local_index() / COLUMNS + is_q * ROWS) * STAGE_PITCH +
                     (int)local_index() % COLUMNS * LANES + RTM_REACH;
    LOCAL const float *centre =
        (LOCAL const float *)stage->values + slot + (is_q ? 3 : 1) * RTM_REACH * STAGE_PITCH;
    const struct line row = line_in_x(centre);
    const struct line across = line_in_y(centre);
    const union lanes xy = slope_of(line_in_x((LOCAL const float *)last->slopes + slot));
    const union lanes in_y = slope_of(across);
    *(LOCAL packed_lanes *)((LOCAL float *)stage->slopes + slot) = in_y.packed;
    const union lanes xx = second_of(row);
    const union lanes yy = second_of(across);
    const union lanes zz = feed(&field->zz, row.at[RTM_REACH], true);
    const union lanes yz = feed(&field->yz, in_y, false);
    const union lanes xz = feed(&field->xz, slope_of(row), false);
    const float sign = is_q ? 1 : -1;
    union lanes in_plane;
    EACH_LANE {
        in_plane.of[lane] = shares->xx.of[lane] * xx.of[lane] + shares->yy.of[lane] * yy.of[lane];
        if (!is_q)
            in_plane.of[lane] = xx.of[lane] + yy.of[lane] - in_plane.of[lane];
        field->in_plane.at[(turn + RTM_REACH - 1) % RTM_REACH].of[lane] +=
            sign * shares->xy.of[lane] * xy.of[lane];
    }
    struct finished done = {STAGED ? waited(waiting, turn + is_q * RTM_REACH, row.at[RTM_REACH])
                                   : delayed(&field->values, turn, row.at[RTM_REACH]),
                            delayed(&field->in_plane, turn, in_plane)};
    EACH_LANE {
        if (!is_q)
            done.term.of[lane] += zz.of[lane];
        done.term.of[lane] += sign * shares->zz.of[lane] * zz.of[lane];
        done.term.of[lane] += sign * shares->yz.of[lane] * yz.of[lane];
        done.term.of[lane] += sign * shares->xz.of[lane] * xz.of[lane];
    }
    return done;
}

FUNCTION void leap_both(struct own_values *own, struct finished p, struct finished q,
                        union lanes in_plane, float at_depth) {
    EACH_LANE {
        const struct pair push = couple(p.term.of[lane], q.term.of[lane], own->horizontal.of[lane],
                                        own->cross.of[lane], own->vertical.of[lane]);
        const float here = in_plane.of[lane] * at_depth;
        own->p_previous.of[lane] = leap(p.value.of[lane], own->p_previous.of[lane], push.p, here);
        own->q_previous.of[lane] = leap(q.value.of[lane], own->q_previous.of[lane], push.q, here);
    }
}

KERNEL(GROUP) void rtm_shared(STENCIL_BUFFERS, struct rtm_sweep sweep) {
    LOCAL_ARRAY struct stage stages[2];
    LOCAL_ARRAY packed_lanes waiting[WAITING];
    const struct arrays at = STENCIL_ARRAYS;
    const struct column column = find_column(sweep);
    const bool inside = column.x < sweep.end[0] && column.y < sweep.end[1];
    const int last = column.bottom + RTM_REACH - 1;
    /* A thread outside the box reads a place in the halo, which nobody writes. */
    const int64_t offset = inside ? index_of(sweep, column.x, column.y, 0) : -LANES;
    struct copies copies;
    find_copies(&copies, &at, sweep, column);
    fetch(&copies, (column.top - RTM_REACH) * sweep.plane);
    const struct wishes wishes = find_wishes(&at, sweep, column);
    struct field fields[2] = {0};
    struct delay zz = {0}, yz = {0}, xz = {0};
    union lanes xy = {0}, u = {0}, v = {0}, in_plane = {0};
    struct own_values own = {0};
    float at_depth = 0;
    if (inside)
        in_plane = column_damping(&at, sweep, column);

    /* PoCL 5 miscompiles a barrier in a loop that might not run at all. */
    int first = column.top - RTM_REACH;
    do {
        UNROLL
        for (int turn = 0; turn < RTM_REACH; turn++) {
            const int arriving = first + turn;
            const int z = arriving - RTM_REACH;
            LOCAL struct stage *now = &stages[turn % 2];
            LOCAL const struct stage *before = &stages[1 - turn % 2];
            struct shares shares = shares_of(u, v);
            deliver(&copies, now);
            const int64_t next = min(arriving + 1, last) * sweep.plane;
            fetch(&copies, next);
            u = load_lanes(at.axis[0] + next + offset);
            v = load_lanes(at.axis[1] + next + offset);
            if (arriving + AHEAD >= column.top && arriving + AHEAD <= last)
                wish(&wishes, (arriving + AHEAD) * sweep.plane);
            group_barrier();

            const union lanes later_xy = shares.xy;
            shares.xy = xy;
            xy = later_xy;
            shares.zz = delayed(&zz, turn, shares.zz);
            shares.yz = delayed(&yz, turn, shares.yz);
            shares.xz = delayed(&xz, turn, shares.xz);
            find_side_slopes(now);
            const struct finished p =
                admit_plane(&fields[0], false, turn, now, before, &shares, waiting);
            const struct finished q =
                admit_plane(&fields[1], true, turn, now, before, &shares, waiting);
            leap_both(&own, p, q, in_plane, at_depth);
            if (inside && z >= column.top && z < column.bottom) {
                store_lanes(at.p_next + z * sweep.plane + offset, own.p_previous, column.x, sweep);
                store_lanes(at.q_next + z * sweep.plane + offset, own.q_previous, column.x, sweep);
            }
            const int wanted = min(max(z + 1, column.top), column.bottom - 1);
            own = load_own(&at, wanted * sweep.plane + offset);
            at_depth = damping_at(&at, sweep, 2, wanted);
        }
        first += RTM_REACH;
    } while (first <= last);
}
