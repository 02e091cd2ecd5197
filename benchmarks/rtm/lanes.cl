/* A thread's LANES consecutive points, which it moves with one instruction. Part of gpu.cl. */

#if LANES == 4
typedef float4 packed_lanes;
#elif LANES == 2
typedef float2 packed_lanes;
#else
typedef float packed_lanes;
#endif

union lanes {
    packed_lanes packed;
    float of[LANES];
};

#define EACH_LANE                                                                                  \
    UNROLL                                                                                         \
    for (int lane = 0; lane < LANES; lane++)

FUNCTION union lanes load_lanes(GLOBAL const float *address) {
    union lanes values;
    values.packed = *(GLOBAL const packed_lanes *)address;
    return values;
}

/* Leaves out the lanes that are not in the box. */
FUNCTION void store_lanes(GLOBAL float *address, union lanes values, int x,
                          struct rtm_sweep sweep) {
    if (x >= sweep.first[0] && x + LANES <= sweep.end[0]) {
        *(GLOBAL packed_lanes *)address = values.packed;
        return;
    }
    EACH_LANE {
        if (x + lane >= sweep.first[0] && x + lane < sweep.end[0])
            address[lane] = values.of[lane];
    }
}

/* Nine values of each lane along some axis, centred on the fifth. */
struct line {
    union lanes at[2 * RTM_REACH + 1];
};

/* From the vectors that cover a row from RTM_REACH before the first lane. */
FUNCTION struct line line_along_row(const union lanes *vectors) {
    struct line line;
    UNROLL
    for (int i = 0; i <= 2 * RTM_REACH; i++) {
        EACH_LANE line.at[i].of[lane] = vectors[(i + lane) / LANES].of[(i + lane) % LANES];
    }
    return line;
}

#define ROW_VECTORS (2 * RTM_REACH / LANES + 1)

FUNCTION union lanes second_of(struct line line) {
    union lanes sum;
    EACH_LANE sum.of[lane] = second_weight(0) * line.at[RTM_REACH].of[lane];
    UNROLL
    for (int i = 1; i <= RTM_REACH; i++) {
        EACH_LANE sum.of[lane] +=
            second_weight(i) * (line.at[RTM_REACH + i].of[lane] + line.at[RTM_REACH - i].of[lane]);
    }
    return sum;
}

/* What a step needs at its own points only. It is asked for early, and used last. */
struct own_values {
    union lanes p_previous, q_previous, vertical, horizontal, cross;
};

FUNCTION struct own_values load_own(const struct arrays *at, int64_t i) {
    struct own_values own;
    own.p_previous = load_lanes(at->p_next + i);
    own.vertical = load_lanes(at->vertical + i);
#if MEDIUM != RTM_ISO
    own.q_previous = load_lanes(at->q_next + i);
    own.horizontal = load_lanes(at->horizontal + i);
    own.cross = load_lanes(at->cross + i);
#endif
    return own;
}

/* The part that is the same all down a column. */
FUNCTION union lanes column_damping(const struct arrays *at, struct rtm_sweep sweep,
                                    struct column column) {
    union lanes damping = load_lanes(at->damping + sweep.damping[0] + column.x);
    EACH_LANE damping.of[lane] *= damping_at(at, sweep, 1, column.y);
    return damping;
}
