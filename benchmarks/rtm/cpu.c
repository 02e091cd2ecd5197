/* Reverse-time migration on a CPU.
 *
 * A thread walks down z through tiles of COLUMNS x ROWS points, so that the nine planes of a tile
 * stay in a cache; without ROWS it takes whole planes. VECTORS makes the vectors explicit, and with
 * it STACKED steps several of ISO's planes together. SHARED shares TTI's first derivatives, and
 * JOINED does so in one loop. AHEAD prefetches that many rows early, or LINES that many cache
 * lines, which crowds the first-level cache less. */
#include "base/sizes.h"
#include "benchmarks/rtm/cpu_fused.h"
#include "benchmarks/rtm/keys.h"

/* The grid is cut into slabs along z. Each repeats a halo, but lies in one memory domain with its
 * threads. With UNCUT there is one for each domain, and threads on neighbouring tiles find each
 * other's rows in a cache. */
enum { USUAL_SLABS = 4 };

KERNEL_INLINE size_t slab_count(const struct cpu_call *call) {
    const size_t domains = size_max(call->domains, 1);
    const size_t wanted =
        call->constants[KEY_UNCUT] ? domains : size_round_up(USUAL_SLABS, domains);
    return size_max(size_min(call->threads, wanted), 1);
}

/* The least of a piece of work. One that another thread takes over repeats a halo too. */
enum { PIECE_PLANES = 16, PIECE_POINTS = 1 << 16 };

static int clipped(size_t value, int limit) {
    return (int)size_min(value, (size_t)limit);
}

/* Threads share the tiles' planes, in the order slab, tile, z. */
KERNEL_INLINE void walk_tiles(const struct cpu_call *call, struct equation equation,
                              enum method method) {
    const struct rtm_sweep *sweep = call->arguments;
    const struct arrays at = arrays_of(call);
    const struct lead lead = {call->constants[KEY_AHEAD], call->constants[KEY_LINES]};
    const bool stacked = method == BY_VECTOR && equation.medium == RTM_ISO && !equation.flat &&
                         call->constants[KEY_STACKED];
    /* A tile writes whole cache lines, so no two may meet within one. */
    const size_t left = (size_t)sweep->first[0] / LINE * LINE;
    const size_t spans[] = {sweep->end[0] - left, (size_t)(sweep->end[1] - sweep->first[1]),
                            (size_t)(sweep->end[2] - sweep->first[2])};
    const bool blocked = call->constants[KEY_ROWS] > 0;
    const size_t columns =
        blocked ? size_round_up((size_t)call->constants[KEY_COLUMNS], LINE) : spans[0];
    const size_t rows = blocked ? (size_t)call->constants[KEY_ROWS] : spans[1];
    const size_t across = size_divide_up(spans[0], columns);
    const size_t tiles = across * size_divide_up(spans[1], rows);
    const size_t slab = size_divide_up(spans[2], slab_count(call));
    const size_t length =
        size_round_up(size_divide_up(PIECE_POINTS, size_max(size_min(columns, spans[0]) * rows, 1)),
                      PIECE_PLANES);
    for (struct range units = {0}; cpu_has_item(call, tiles * spans[2], length, &units);) {
        const size_t unit = units.begin;
        const size_t top = unit / (tiles * slab) * slab;
        const size_t depth = size_min(slab, spans[2] - top);
        const size_t number = (unit - top * tiles) / depth;
        const size_t x = left + number % across * columns;
        const size_t y = sweep->first[1] + number / across * rows;
        const size_t plane = (unit - top * tiles) % depth;
        struct tile tile = {
            (int)size_max(x, sweep->first[0]), clipped(x + columns, sweep->end[0]),  (int)y,
            clipped(y + rows, sweep->end[1]),  sweep->first[2] + (int)(top + plane), 1};
        if (stacked && size_min(depth - plane, units.end - unit) >= STACKED_PLANES) {
            tile.planes = STACKED_PLANES; /* a call of its own, in which this is a constant */
            step_tile(call, &at, tile, lead, equation, method);
        } else {
            step_tile(call, &at, tile, lead, equation, method);
        }
        tile.is_q = true;
        if (method >= BY_SHARING)
            step_tile(call, &at, tile, lead, equation, method);
        units.begin += (size_t)tile.planes;
    }
}

/* Each equation is spelt out, so that it gets code of its own. */
KERNEL_INLINE void walk_equation(const struct cpu_call *call, bool flat, enum method method) {
    const int medium = call->constants[KEY_MEDIUM];
    if (medium == RTM_ISO)
        walk_tiles(call, (struct equation){RTM_ISO, flat}, method);
    else if (medium == RTM_VTI)
        walk_tiles(call, (struct equation){RTM_VTI, flat}, method);
    else
        walk_tiles(call, (struct equation){RTM_TTI, flat, call->constants[KEY_PREPARED]}, method);
}

static void rtm_points(const struct cpu_call *call) {
    const bool flat = call->constants[KEY_FLAT];
    const bool vectors = call->constants[KEY_VECTORS];
    if (!vectors && flat)
        walk_equation(call, true, BY_POINT);
    else if (!vectors)
        walk_equation(call, false, BY_POINT);
    else if (flat)
        walk_equation(call, true, BY_VECTOR);
    else
        walk_equation(call, false, BY_VECTOR);
}

static void rtm_shared(const struct cpu_call *call) {
    const struct equation tilted = {RTM_TTI, .prepared = true};
    if (call->constants[KEY_JOINED])
        walk_tiles(call, tilted, BY_JOINED_SHARING);
    else
        walk_tiles(call, tilted, BY_SHARING);
}

KERNEL_INLINE void operate_on_rows(const struct cpu_call *call, enum operation operation) {
    const struct rtm_window window = *(const struct rtm_window *)call->arguments;
    const size_t count = (size_t)window.size[1] * (size_t)window.size[2];
    const size_t length = 1 + PIECE_POINTS / size_max((size_t)window.size[0], 1);
    for (struct range rows = {0}; cpu_has_item(call, count, length, &rows); rows.begin++)
        operate_on_row(operation, call->buffers, window, (int)(rows.begin % (size_t)window.size[1]),
                       (int)(rows.begin / (size_t)window.size[1]));
}

/* Each thread takes its share of every face, as their rows differ in length. */
KERNEL_INLINE void operate_on_faces(const struct cpu_call *call, enum operation operation) {
    const struct rtm_faces *faces = call->arguments;
    for (const struct rtm_window *window = faces->windows; window < faces->windows + FACES;
         window++) {
        const struct range rows =
            cpu_share(call, (size_t)window->size[1] * (size_t)window->size[2]);
        for (size_t row = rows.begin; row < rows.end; row++)
            operate_on_row(operation, call->buffers, *window, (int)(row % (size_t)window->size[1]),
                           (int)(row / (size_t)window->size[1]));
    }
}

static void shot_keep_edges(const struct cpu_call *call) {
    operate_on_faces(call, KEEP);
}

static void shot_restore_edges(const struct cpu_call *call) {
    operate_on_faces(call, PUT);
}

#define IMAGING_KERNEL(name, operation)                                                            \
    static void name(const struct cpu_call *call) {                                                \
        operate_on_rows(call, operation);                                                          \
    }
#define IMAGING_ENTRY(name, operation) {#name, name},

FOR_EACH_OPERATION(IMAGING_KERNEL)

CPU_KERNELS = {{"rtm_points", rtm_points},
               {"rtm_shared", rtm_shared},
               {"rtm_fused", rtm_fused},
               {"shot_keep_edges", shot_keep_edges},
               {"shot_restore_edges", shot_restore_edges},
               FOR_EACH_OPERATION(IMAGING_ENTRY){0}};
