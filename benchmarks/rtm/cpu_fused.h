/* The commands of a pass, piece by piece behind a wavefront. */
#pragma once

#include "benchmarks/primitives/cpu_wavefront.h"
#include "benchmarks/rtm/cpu_tile.h"
#include "benchmarks/rtm/keys.h"
#include "benchmarks/rtm/pass.h"

#include <string.h>

/* Only a pass's first step reads memory. With EARLY, each of the next three asks for one of the
 * arrays that it will read next, so that memory works all the time. */
static int64_t far_point(const struct arrays *at, const struct rtm_command *command, int planes) {
    const int step = command->step;
    const float *array = step == 3 ? at->vertical : at->p_next;
    const int64_t apart = ((intptr_t)array - (intptr_t)at->p) / (intptr_t)sizeof(float);
    return step < 1 || step > 3 ? 0
                                : apart + index_of(command->sweep, 0, step * RTM_REACH,
                                                   (step + (step == 1)) * RTM_REACH + planes);
}

static void step_part(const struct cpu_call *whole, const struct rtm_command *command,
                      struct tile tile) {
    const struct equation equation = {RTM_ISO};
    struct cpu_call call = {.arguments = &command->sweep};
    memcpy(call.buffers, command->buffers, sizeof command->buffers);
    const struct arrays at = arrays_of(&call);
    const struct lead lead = {whole->constants[KEY_AHEAD], whole->constants[KEY_LINES],
                              whole->constants[KEY_EARLY] ? far_point(&at, command, tile.planes)
                                                          : 0};
    const int end = tile.z + tile.planes;
    if (tile.planes == STACKED_PLANES) {
        tile.planes = STACKED_PLANES; /* a constant, in a call of its own */
        step_tile(&call, &at, tile, lead, equation, BY_VECTOR);
        return;
    }
    for (tile.planes = 1; tile.z < end; tile.z++)
        step_tile(&call, &at, tile, lead, equation, BY_VECTOR);
}

/* How many of the listed places come before that one. As unsigned, the negative ones are last. */
static int64_t places_before(const struct rtm_command *command, int y, int z) {
    const uint64_t *places = command->buffers[2];
    const uint64_t place = (uint64_t)(command->sweep.origin + index_of(command->sweep, 0, y, z));
    int64_t low = 0;
    for (int64_t high = command->window.size[0]; low < high;) {
        const int64_t middle = (low + high) / 2;
        *(places[middle] < place ? &low : &high) = middle + (places[middle] < place);
    }
    return low;
}

#define ROW_CASE(name, operation)                                                                  \
    case operation:                                                                                \
        for (int y = tile.top; y < tile.bottom; y++)                                               \
            operate_on_row(operation, buffers, window, y - first[1], z - first[2]);                \
        break;

static void operate_on_part(const struct rtm_command *command, struct tile tile, int z) {
    void *const *buffers = command->buffers;
    const struct rtm_window window = command->window;
    const int32_t *first = command->sweep.first;
    if (command->operation == SCATTER) {
        const int64_t end = places_before(command, tile.bottom, z);
        for (int64_t i = places_before(command, tile.top, z); i < end; i++)
            operate(SCATTER, buffers[0], buffers[1], buffers[2], window, i, 0, 0);
        return;
    }
    switch ((enum operation)command->operation) { FOR_EACH_SHOT_OPERATION(ROW_CASE) }
}

/* From a wavefront's range, which counts from the pass's box, to what a command has of it. */
static struct range part_of(const struct rtm_pass *pass, const struct rtm_command *command,
                            struct range range, int axis) {
    const size_t first = (size_t)pass->first[axis];
    return (struct range){size_max(first + range.begin, (size_t)command->sweep.first[axis]),
                          size_min(first + range.end, (size_t)command->sweep.end[axis])};
}

static void work_on_piece(const struct cpu_call *call, struct wavefront_piece piece) {
    const struct rtm_pass *pass = call->arguments;
    for (const struct rtm_command *command = pass->commands; command < pass->commands + pass->count;
         command++) {
        if (command->step != (int)piece.step)
            continue;
        const struct range rows = part_of(pass, command, piece.rows, 1);
        const struct range planes = part_of(pass, command, piece.planes, 2);
        if (rows.begin >= rows.end || planes.begin >= planes.end)
            continue;
        const struct tile tile = {command->sweep.first[0], command->sweep.end[0],
                                  (int)rows.begin,         (int)rows.end,
                                  (int)planes.begin,       (int)(planes.end - planes.begin)};
        if (command->operation == STENCIL)
            step_part(call, command, tile);
        for (int z = tile.z; command->operation != STENCIL && z < (int)planes.end; z++)
            operate_on_part(command, tile, z);
    }
}

static void rtm_fused(const struct cpu_call *call) {
    const struct rtm_pass *pass = call->arguments;
    wavefront_walk(call,
                   (struct wavefront){(size_t)(pass->end[1] - pass->first[1]),
                                      (size_t)(pass->end[2] - pass->first[2]), (size_t)pass->steps,
                                      RTM_REACH, (size_t)call->constants[KEY_ROWS],
                                      call->constants[KEY_STACKED] ? STACKED_PLANES : 1},
                   work_on_piece);
}
