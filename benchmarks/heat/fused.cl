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

/* Passes row y through all stages, and returns row y - DEPTH. `plain` says that no cell is held. */
FUNCTION vreal advance(struct pipeline *rows, vreal south, LOCAL const struct borders *borders,
                       int x, int y, struct heat_grid grid, bool plain) {
    UNROLL
    for (int stage = 0; stage < DEPTH; stage++) {
        const int row = y - 1 - stage;
        const bool held = stage >= (int)grid.steps || row == 0 || row == (int)grid.height - 1;
        const uint32_t last = plain ? LANES : held ? 0 : grid.width - 1 - (uint32_t)x;
        const vreal next = diffuse_vector(
            rows->north[stage], south, borders->last[stage][local_index()],
            borders->first[stage][local_index() + 2], rows->centre[stage], !plain && x == 0, last);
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
    const bool inside = x != 0 && grid.width - 1 - (uint32_t)x >= LANES && grid.steps == DEPTH;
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
            const vreal done = inside && y > DEPTH && y < (int)grid.height
                                   ? advance(&rows, ahead[i], &borders[i], x, y, grid, true)
                                   : advance(&rows, ahead[i], &borders[i], x, y, grid, false);
            ahead[i] = load_row(column, y + 2, grid);
            if (stores && y - DEPTH >= top && y - DEPTH < bottom)
                *(GLOBAL vreal *)(out + (size_t)(y - DEPTH) * grid.pitch + x) = done;
        }
    }
}
