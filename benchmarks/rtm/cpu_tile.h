/* One plane of a tile, or a few, by any of the methods; and one row of an operation. */
#pragma once

#include "benchmarks/rtm/cpu_tilted.h"
#include "benchmarks/rtm/imaging.h"

enum method { BY_POINT, BY_VECTOR, BY_SHARING, BY_JOINED_SHARING };

struct tile {
    int left, right, top, bottom; /* in x and y */
    int z, planes;
    bool is_q; /* where the fields take turns */
};

struct lead {
    int rows, lines;
    int64_t far; /* from a point of p to one that is asked for in place of the halo; or 0 */
};

static struct arrays arrays_of(const struct cpu_call *call) {
    const int64_t origin = ((const struct rtm_sweep *)call->arguments)->origin;
    float *at[10];
    for (size_t i = 1; i < COUNT_OF(at); i++)
        at[i] = (float *)call->buffers[call->buffers[i] ? i : 1] +
                origin; /* those absent are not used */
    return (struct arrays){.damping = call->buffers[0],
                           .p = at[1],
                           .p_next = at[2],
                           .vertical = at[3],
                           .q = at[4],
                           .q_next = at[5],
                           .horizontal = at[6],
                           .cross = at[7],
                           .axis = {at[8], at[9]}};
}

KERNEL_INLINE void step_tile(const struct cpu_call *call, const struct arrays *at, struct tile tile,
                             struct lead lead, struct equation equation, enum method method) {
    const struct rtm_sweep sweep = *(const struct rtm_sweep *)call->arguments;
    const int first = method >= BY_SHARING ? tile.top - 2 * RTM_REACH : tile.top;
    for (int y = first; y < tile.bottom; y++) {
        const int later = y - first + lead.rows;
        const int rows = tile.bottom - first;
        struct tile_row row = {tile.left, tile.right, y, tile.z, tile.planes};
        row.ahead = index_of(sweep, lead.lines * LINE, first + later % rows - y,
                             later / rows * tile.planes);
        row.halo = lead.far;
        if (!lead.far && y - first < 2 * RTM_REACH && !equation.flat)
            row.halo = index_of(sweep, 0, y - first < RTM_REACH ? -RTM_REACH : rows - RTM_REACH,
                                tile.planes);
        if (method >= BY_SHARING)
            step_tilted_row(at, sweep, row, y - first, call->scratch, tile.is_q,
                            method == BY_JOINED_SHARING);
        else if (method == BY_VECTOR)
            step_row(at, sweep, equation, row);
        for (int x = tile.left; method == BY_POINT && x < tile.right; x++)
            step_point(at, sweep, equation, x, y, tile.z);
    }
}

KERNEL_INLINE void operate_on_row(enum operation operation, void *const *buffers,
                                  struct rtm_window window, int y, int z) {
    float *wave = buffers[0];
    float *store = buffers[1];
    float *image = buffers[2];
    INDEPENDENT
    for (int64_t x = 0; x < window.size[0]; x++)
        operate(operation, wave, store, image, window, x, y, z);
}
