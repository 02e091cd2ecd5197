/* The tuned ISO step. Part of gpu.cl.
 *
 * It is bound by memory. A plane's terms in x and y are taken as it arrives, from a copy of the
 * tile in local memory, so that neighbouring tiles want their halos at about the same time. Each
 * plane asks for all that the next one needs from memory. Planes go in pairs with registers of
 * their own, because copying a value would wait for it. */

#define STAGE_PITCH (COLUMNS + 2)
#define STAGE_VECTORS (STAGE_PITCH * (ROWS + 2 * RTM_REACH))
#define HALO_VECTORS (2 * RTM_REACH * COLUMNS + 2 * ROWS)
#define HALO_LOADS ((HALO_VECTORS + GROUP - 1) / GROUP)

/* A vector that a thread copies: where it is in a plane, and in the stage. */
struct duty {
    int64_t offset;
    int slot;
};

/* `column` and `row` count vectors from the tile's corner. What lies beyond the halo is not used.
 */
FUNCTION struct duty duty_at(struct rtm_sweep sweep, struct column own, int column, int row) {
    const int x = own.x + (column - (int)local_index() % COLUMNS) * LANES;
    const int y = own.y + row - (int)local_index() / COLUMNS;
    const struct duty duty = {index_of(sweep,
                                       min(x, (sweep.end[0] + RTM_REACH - 1) / LANES * LANES),
                                       min(y, sweep.end[1] + RTM_REACH - 1), 0),
                              (row + RTM_REACH) * STAGE_PITCH + column + 1};
    return duty;
}

/* The rows above and below the tile come first, then its sides. */
FUNCTION struct duty halo_duty(struct rtm_sweep sweep, struct column own, int number) {
    const int row = number / COLUMNS;
    const int beside = number - 2 * RTM_REACH * COLUMNS;
    return beside < 0 ? duty_at(sweep, own, number % COLUMNS,
                                row - RTM_REACH + (row < RTM_REACH ? 0 : ROWS))
                      : duty_at(sweep, own, beside % 2 ? COLUMNS : -1, beside / 2);
}

FUNCTION bool has_duty(int duty) {
    return duty == 0 || (int)local_index() + (duty - 1) * GROUP < HALO_VECTORS;
}

FUNCTION union lanes staged_terms(LOCAL const packed_lanes *centre) {
    union lanes row[ROW_VECTORS];
    struct line across;
    UNROLL
    for (int i = -RTM_REACH; i <= RTM_REACH; i++)
        across.at[i + RTM_REACH].packed = centre[i * STAGE_PITCH];
    row[0].packed = centre[-1];
    row[1] = across.at[RTM_REACH];
    row[2].packed = centre[1];
    union lanes sum = second_of(line_along_row(row));
    const union lanes in_y = second_of(across);
    EACH_LANE sum.of[lane] += in_y.of[lane];
    return sum;
}

KERNEL(GROUP) void rtm_shared(STENCIL_BUFFERS, struct rtm_sweep sweep) {
    LOCAL_ARRAY packed_lanes stages[2][STAGE_VECTORS];
    const struct arrays at = STENCIL_ARRAYS;
    const struct column column = find_column(sweep);
    const bool inside = column.x < sweep.end[0] && column.y < sweep.end[1];
    struct duty duties[1 + HALO_LOADS];
    union lanes arrived[1 + HALO_LOADS];
    UNROLL
    for (int i = 0; i <= HALO_LOADS; i++) {
        duties[i] = i == 0 ? duty_at(sweep, column, (int)local_index() % COLUMNS,
                                     (int)local_index() / COLUMNS)
                           : halo_duty(sweep, column,
                                       min((int)local_index() + (i - 1) * GROUP, HALO_VECTORS - 1));
        arrived[i] = load_lanes(at.p + column.top * sweep.plane + duties[i].offset);
    }
    struct unfinished planes;
    UNROLL
    for (int above = 0; above < RTM_REACH; above++)
        planes.sums[above] = planes.values[above] =
            load_lanes(at.p + (column.top - above - 1) * sweep.plane + duties[0].offset);
    /* A thread outside the box reads a place in the halo, which nobody writes. */
    const int64_t own_offset = inside ? duties[0].offset : -LANES;
    struct own_values own[2];
    float at_depth[2] = {0, 0};
    own[0] = load_own(&at, column.top * sweep.plane + own_offset);
    union lanes in_plane;
    if (inside)
        in_plane = column_damping(&at, sweep, column);

    for (int pair = column.top - RTM_REACH; pair < column.bottom; pair += 2) {
        UNROLL
        for (int turn = 0; turn < 2; turn++) {
            const int z = pair + turn;
            const int next = min(z + 1, column.bottom - 1);
            UNROLL
            for (int duty = 0; duty <= HALO_LOADS; duty++) {
                if (has_duty(duty))
                    stages[turn][duties[duty].slot] = arrived[duty].packed;
                arrived[duty] =
                    load_lanes(at.p + (next + RTM_REACH) * sweep.plane + duties[duty].offset);
            }
            own[1 - turn] = load_own(&at, max(next, column.top) * sweep.plane + own_offset);
            at_depth[1 - turn] = damping_at(&at, sweep, 2, max(next, column.top));
            group_barrier();
            union lanes value;
            value.packed = stages[turn][duties[0].slot];
            const struct finished done =
                admit_plane(&planes, value, staged_terms(&stages[turn][duties[0].slot]));
            EACH_LANE value.of[lane] = leap(done.value.of[lane], own[turn].p_previous.of[lane],
                                            own[turn].vertical.of[lane] * done.sum.of[lane],
                                            in_plane.of[lane] * at_depth[turn]);
            if (inside && z >= column.top && z < column.bottom)
                store_lanes(at.p_next + z * sweep.plane + own_offset, value, column.x, sweep);
        }
    }
}
