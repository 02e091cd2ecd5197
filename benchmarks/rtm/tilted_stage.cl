/* How a plane of TTI's tile gets from memory to the stage, and is read there. Part of tilted.cl. */

#define STAGE_PITCH (COLUMNS * LANES + 2 * RTM_REACH)
#define ROW_QUADS (STAGE_PITCH / 4)
#define STAGE_QUADS (ROW_QUADS * (ROWS + 2 * RTM_REACH))
#define COPIES ((2 * STAGE_QUADS + GROUP - 1) / GROUP)
#define SIDE_POINTS (2 * RTM_REACH * ROWS)

/* A plane of p, then of q. The slopes have a halo in x only. */
struct stage {
    float4 values[2 * STAGE_QUADS], slopes[2 * ROW_QUADS * ROWS];
};

/* A thread's place among so many in local memory. Spare threads repeat the last. Without that
 * limit, PoCL 5 loses the vectors that are stored there. */
FUNCTION int own_slot(int round, int slots) {
    return min((int)local_index() + round * GROUP, slots - 1);
}

FUNCTION struct line line_in_x(LOCAL const float *centre) {
    union lanes row[ROW_VECTORS];
    UNROLL
    for (int i = 0; i < ROW_VECTORS; i++)
        row[i].packed = *(LOCAL const packed_lanes *)(centre + i * LANES - RTM_REACH);
    return line_along_row(row);
}

FUNCTION struct line line_in_y(LOCAL const float *centre) {
    struct line line;
    UNROLL
    for (int i = -RTM_REACH; i <= RTM_REACH; i++)
        line.at[i + RTM_REACH].packed = *(LOCAL const packed_lanes *)(centre + i * STAGE_PITCH);
    return line;
}

/* A slope is a first derivative over the first of its weights, which saves a product. */
FUNCTION float slope_weight(int distance) {
    return first_weight(distance) / first_weight(1);
}

FUNCTION union lanes slope_of(struct line line) {
    union lanes sum;
    UNROLL
    for (int i = 1; i <= RTM_REACH; i++) {
        EACH_LANE {
            const float rise = line.at[RTM_REACH + i].of[lane] - line.at[RTM_REACH - i].of[lane];
            sum.of[lane] = i == 1 ? rise : sum.of[lane] + slope_weight(i) * rise;
        }
    }
    return sum;
}

/* The slopes in y to the left and right of the tile, for p and then for q. */
FUNCTION void find_side_slopes(LOCAL struct stage *stage) {
    UNROLL
    for (int first = 0; first < 2 * SIDE_POINTS; first += GROUP) {
        const int point = first + (int)local_index();
        const int column = point % (2 * RTM_REACH);
        const int slot = point / (2 * RTM_REACH) * STAGE_PITCH + column +
                         (column < RTM_REACH ? 0 : COLUMNS * LANES);
        if (point < 2 * SIDE_POINTS) {
            LOCAL const float *f = (LOCAL const float *)stage->values + slot +
                                   point / SIDE_POINTS * 2 * RTM_REACH * STAGE_PITCH;
            float slope = -0.0F; /* to which adding compiles to nothing */
            UNROLL
            for (int i = 1; i <= RTM_REACH; i++)
                slope += slope_weight(i) *
                         (f[(RTM_REACH + i) * STAGE_PITCH] - f[(RTM_REACH - i) * STAGE_PITCH]);
            ((LOCAL float *)stage->slopes)[slot] = slope;
        }
    }
}

/* The parts of a plane of the tile that a thread copies to the stage. */
struct copies {
    GLOBAL const float *places[COPIES];
    float4 values[COPIES];
};

FUNCTION void find_copies(struct copies *copies, const struct arrays *at, struct rtm_sweep sweep,
                          struct column own) {
    UNROLL
    for (int i = 0; i < COPIES; i++) {
        const int number = own_slot(i, 2 * STAGE_QUADS);
        const int quad = number % STAGE_QUADS;
        const int x = own.x - (int)local_index() % COLUMNS * LANES + quad % ROW_QUADS * 4;
        const int y = own.y - (int)local_index() / COLUMNS + quad / ROW_QUADS;
        copies->places[i] = (number < STAGE_QUADS ? at->p : at->q) +
                            index_of(sweep, min(x - RTM_REACH, (sweep.end[0] + 3) / 4 * 4),
                                     min(y - RTM_REACH, sweep.end[1] + RTM_REACH - 1), 0);
    }
}

FUNCTION void fetch(struct copies *copies, int64_t plane) {
    UNROLL
    for (int i = 0; i < COPIES; i++)
        copies->values[i] = *(GLOBAL const float4 *)(copies->places[i] + plane);
}

FUNCTION void deliver(const struct copies *copies, LOCAL struct stage *stage) {
    UNROLL
    for (int i = 0; i < COPIES; i++)
        stage->values[own_slot(i, 2 * STAGE_QUADS)] = copies->values[i];
}

/* The pieces of LINES floats that the tile has in a plane of its nine arrays. Threads share them
 * out, and ask the cache for each AHEAD planes before it is loaded. */
#define ROW_PIECES ((COLUMNS * LANES + LINES - 1) / LINES)
#define PIECES (9 * ROWS * ROW_PIECES)

struct wishes {
    GLOBAL const float *places[(PIECES + GROUP - 1) / GROUP];
};

FUNCTION struct wishes find_wishes(const struct arrays *at, struct rtm_sweep sweep,
                                   struct column own) {
    struct wishes wishes;
    UNROLL
    for (int first = 0; first < PIECES; first += GROUP) {
        const int piece = min(first + (int)local_index(), PIECES - 1);
        const int which = piece / (ROWS * ROW_PIECES);
        const int x = own.x - (int)local_index() % COLUMNS * LANES + piece % ROW_PIECES * LINES;
        const int y = own.y - (int)local_index() / COLUMNS + piece / ROW_PIECES % ROWS;
        GLOBAL const float *array = which == 0   ? at->p
                                    : which == 1 ? at->q
                                    : which == 2 ? at->axis[0]
                                    : which == 3 ? at->axis[1]
                                    : which == 4 ? at->p_next
                                    : which == 5 ? at->q_next
                                    : which == 6 ? at->vertical
                                    : which == 7 ? at->horizontal
                                                 : at->cross;
        wishes.places[first / GROUP] =
            array +
            index_of(sweep, min(x, sweep.end[0]), min(y, sweep.end[1]), which < 4 ? 0 : -RTM_REACH);
    }
    return wishes;
}

FUNCTION void wish(const struct wishes *wishes, int64_t plane) {
    UNROLL
    for (int i = 0; i * GROUP < PIECES; i++) {
        if (i * GROUP + (int)local_index() < PIECES)
            prefetch_line(wishes->places[i] + plane);
    }
}
