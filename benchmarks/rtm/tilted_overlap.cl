/* The TTI step for cards that lack the registers for tilted.cl. Part of gpu.cl.
 *
 * A thread walks down its column with nine planes of p and q in registers, which give the first
 * derivative in z. That and the derivative in y pass through local memory, where the mixed
 * derivatives are taken from them. A tile's outer threads serve only as its halo. */

/* Of one wavefield. */
struct shared_planes {
    packed_lanes value[GROUP], in_z[GROUP], in_y[GROUP];
};

struct lane_curvature {
    union lanes xx, yy, zz, yz, xz;
};

FUNCTION struct line line_in_x(LOCAL const packed_lanes *plane) {
    union lanes row[ROW_VECTORS];
    UNROLL
    for (int i = 0; i < ROW_VECTORS; i++)
        row[i].packed = plane[(int)local_index() + i - RTM_REACH / LANES];
    return line_along_row(row);
}

FUNCTION struct line line_in_y(LOCAL const packed_lanes *plane) {
    struct line line;
    UNROLL
    for (int i = -RTM_REACH; i <= RTM_REACH; i++)
        line.at[i + RTM_REACH].packed = plane[(int)local_index() + i * COLUMNS];
    return line;
}

FUNCTION union lanes first_of(struct line line) {
    union lanes sum;
    UNROLL
    for (int i = 1; i <= RTM_REACH; i++) {
        EACH_LANE {
            const float term = first_weight(i) *
                               (line.at[RTM_REACH + i].of[lane] - line.at[RTM_REACH - i].of[lane]);
            sum.of[lane] = i == 1 ? term : sum.of[lane] + term;
        }
    }
    return sum;
}

FUNCTION void push_plane(struct line *depths, union lanes arrived) {
    UNROLL
    for (int i = 0; i < 2 * RTM_REACH; i++)
        depths->at[i] = depths->at[i + 1];
    depths->at[2 * RTM_REACH] = arrived;
}

/* All but xy, for which it leaves the derivative in y. */
FUNCTION void start_curvature(struct lane_curvature *found, struct line depths,
                              LOCAL struct shared_planes *planes, bool computes) {
    const struct line across = line_in_y(planes->value);
    planes->in_y[local_index()] = first_of(across).packed;
    if (!computes)
        return;
    found->yy = second_of(across);
    found->zz = second_of(depths);
    found->xx = second_of(line_in_x(planes->value));
    found->xz = first_of(line_in_x(planes->in_z));
    found->yz = first_of(line_in_y(planes->in_z));
}

/* H2(p) and H1(q) but for their terms in xy, and the weight of those. */
struct partial_terms {
    union lanes across, along, xy_weight;
};

FUNCTION struct partial_terms combine(const struct lane_curvature *fields,
                                      const union lanes *axes) {
    struct partial_terms terms;
    EACH_LANE {
        const struct direction axis = prepared_direction(axes[0].of[lane], axes[1].of[lane]);
        struct curvature of[2];
        UNROLL
        for (int i = 0; i < 2; i++) {
            const struct curvature one = {fields[i].xx.of[lane], fields[i].yy.of[lane],
                                          fields[i].zz.of[lane], 0,
                                          fields[i].yz.of[lane], fields[i].xz.of[lane]};
            of[i] = one;
        }
        terms.across.of[lane] = of[0].xx + of[0].yy + of[0].zz - along(of[0], axis);
        terms.along.of[lane] = along(of[1], axis);
        terms.xy_weight.of[lane] = 2 * axis.scale * axis.x * axis.y;
    }
    return terms;
}

KERNEL(GROUP) void rtm_shared(STENCIL_BUFFERS, struct rtm_sweep sweep) {
    LOCAL_ARRAY struct shared_planes planes[2];
    const struct arrays at = STENCIL_ARRAYS;
    struct column column = find_column(sweep);
    const bool inner_row =
        local_index() / COLUMNS - RTM_REACH < ROWS - 2 * RTM_REACH && column.y < sweep.end[1];
    const bool computes =
        inner_row &&
        local_index() % COLUMNS * LANES - RTM_REACH < COLUMNS * LANES - 2 * RTM_REACH &&
        column.x < sweep.end[0];
    column.x = min(column.x, (sweep.end[0] + RTM_REACH - 1) / LANES * LANES);
    column.y = min(column.y, sweep.end[1] + RTM_REACH - 1);
    int64_t i = index_of(sweep, column.x, column.y, column.top);
    struct line depths[2];
    union lanes arrived[2];
    UNROLL
    for (int field = 0; field < 2; field++) {
        UNROLL
        for (int k = -RTM_REACH; k < RTM_REACH; k++)
            depths[field].at[k + RTM_REACH + 1] =
                load_lanes((field ? at.q : at.p) + i + k * sweep.plane);
        arrived[field] = load_lanes((field ? at.q : at.p) + i + RTM_REACH * sweep.plane);
    }

    /* PoCL 5 miscompiles these barriers in a loop that might not run at all. */
    int z = column.top;
    do {
        struct own_values own;
        union lanes axes[2];
        if (computes) {
            own = load_own(&at, i);
            axes[0] = load_lanes(at.axis[0] + i);
            axes[1] = load_lanes(at.axis[1] + i);
        }
        UNROLL
        for (int field = 0; field < 2; field++) {
            push_plane(&depths[field], arrived[field]);
            if (z + 1 < column.bottom)
                arrived[field] =
                    load_lanes((field ? at.q : at.p) + i + (RTM_REACH + 1) * sweep.plane);
            planes[field].value[local_index()] = depths[field].at[RTM_REACH].packed;
            planes[field].in_z[local_index()] = first_of(depths[field]).packed;
        }
        group_barrier();
        struct partial_terms terms;
        if (inner_row) {
            struct lane_curvature found[2];
            start_curvature(&found[0], depths[0], &planes[0], computes);
            start_curvature(&found[1], depths[1], &planes[1], computes);
            if (computes)
                terms = combine(found, axes);
        }
        group_barrier();
        if (computes) {
            const union lanes p_xy = first_of(line_in_x(planes[0].in_y));
            const union lanes q_xy = first_of(line_in_x(planes[1].in_y));
            const union lanes in_plane = column_damping(&at, sweep, column);
            EACH_LANE {
                const struct pair push =
                    couple(terms.across.of[lane] - terms.xy_weight.of[lane] * p_xy.of[lane],
                           terms.along.of[lane] + terms.xy_weight.of[lane] * q_xy.of[lane],
                           own.horizontal.of[lane], own.cross.of[lane], own.vertical.of[lane]);
                const float here = in_plane.of[lane] * damping_at(&at, sweep, 2, z);
                own.p_previous.of[lane] =
                    leap(depths[0].at[RTM_REACH].of[lane], own.p_previous.of[lane], push.p, here);
                own.q_previous.of[lane] =
                    leap(depths[1].at[RTM_REACH].of[lane], own.q_previous.of[lane], push.q, here);
            }
            store_lanes(at.p_next + i, own.p_previous, column.x, sweep);
            store_lanes(at.q_next + i, own.q_previous, column.x, sweep);
        }
        i += sweep.plane;
    } while (++z < column.bottom);
}
