/* Up to DEPTH heat steps in one pass over memory. Part of gpu.cl.
 *
 * A group walks down a strip of ROWS rows, a thread holding 16 bytes of each. The steps form a
 * pipeline in registers, each stage a row behind the one before it. Every stage's centre row is
 * known before a new row comes in, so one barrier a row lets all stages see their neighbours. What
 * is missing beyond the strip spoils one more column and row at each stage; that halo is not
 * stored. */

#define HALO ((DEPTH + LANES - 1) / LANES * LANES)

#if FP64
#define LAST_LANE y
#else
#define LAST_LANE w
#endif

struct pipeline {
    vreal north[DEPTH], centre[DEPTH];
};

/* The ends of each thread's centre rows. A thread's are at its index plus one. */
struct borders {
    real first[DEPTH][GROUP + 2], last[DEPTH][GROUP + 2];
};

/* Bit s is set if stage s leaves this row as it is: on an edge of the grid, or beyond the steps. */
FUNCTION uint32_t idle_stages(int y, struct heat_grid grid) {
    const uint32_t below_top = (uint32_t)(y - 1);
    const uint32_t below_bottom = (uint32_t)y - grid.height;
    return ~0u << grid.steps | 1u << min(below_top, 31u) | 1u << min(below_bottom, 31u);
}

/* Passes a row through all stages, and returns the one DEPTH above it. */
FUNCTION vreal advance(struct pipeline *rows, vreal south, LOCAL const struct borders *borders,
                       bool left_edge, uint32_t last, uint32_t idle) {
    UNROLL
    for (int stage = 0; stage < DEPTH; stage++) {
        const vreal next =
            diffuse_vector(rows->north[stage], south, borders->last[stage][local_index()],
                           borders->first[stage][local_index() + 2], rows->centre[stage], left_edge,
                           last & ((idle >> stage & 1) - 1));
        rows->north[stage] = rows->centre[stage];
        rows->centre[stage] = south;
        south = next;
    }
    return south;
}

FUNCTION vreal load_row(GLOBAL const real *column, int y, struct heat_grid grid) {
    return *(GLOBAL const vreal *)(column +
                                   (size_t)min(max(y, 0), (int)grid.height - 1) * grid.pitch);
}

KERNEL(GROUP)
void heat_fused(GLOBAL const real *RESTRICT in, GLOBAL real *RESTRICT out, struct heat_grid grid) {
    LOCAL_ARRAY struct borders borders[2];
    const int offset = (int)local_index() * LANES;
    const int x = (int)(group_index() % grid.strips) * (GROUP * LANES - 2 * HALO) - HALO + offset;
    const int top = (int)(group_index() / grid.strips) * ROWS;
    const int bottom = min(top + ROWS, (int)grid.height);
    const bool stores = offset >= HALO && offset < GROUP * LANES - HALO && x < (int)grid.width;
    const uint32_t last = grid.width - 1 - (uint32_t)x;
    GLOBAL const real *column = in + min(max(x, 0), (int)grid.pitch - LANES);

    vreal ahead[2] = {load_row(column, top - DEPTH, grid), load_row(column, top - DEPTH + 1, grid)};
    struct pipeline rows;
    UNROLL
    for (int stage = 0; stage < DEPTH; stage++)
        rows.north[stage] = rows.centre[stage] = ahead[0];
    for (int pair = top - DEPTH; pair < bottom + DEPTH; pair += 2) {
        UNROLL
        for (int i = 0; i < 2; i++) {
            const int y = pair + i;
            UNROLL
            for (int stage = 0; stage < DEPTH; stage++) {
                borders[i].first[stage][local_index() + 1] = rows.centre[stage].x;
                borders[i].last[stage][local_index() + 1] = rows.centre[stage].LAST_LANE;
            }
            group_barrier();
            const uint32_t idle = idle_stages(y, grid) % (1u << DEPTH);
            /* The usual case gets code of its own, in which nothing is held. */
            const vreal done = x != 0 && last >= LANES && idle == 0
                                   ? advance(&rows, ahead[i], &borders[i], false, LANES, 0)
                                   : advance(&rows, ahead[i], &borders[i], x == 0, last, idle);
            ahead[i] = load_row(column, y + 2, grid);
            if (stores && y - DEPTH >= top && y - DEPTH < bottom)
                *(GLOBAL vreal *)(out + (size_t)(y - DEPTH) * grid.pitch + x) = done;
        }
    }
}
