/* The work on one cell or spot, for the CPU and the GPU alike. */
#pragma once

#include "benchmarks/acoustics/arguments.h"

FUNCTION float advance(GLOBAL const struct acoustics_weights *weights, uint32_t kind, float sum,
                       float now, float before) {
    return kind == 0 ? ACOUSTICS_THIRD * sum - before
                     : weights[kind].neighbours * sum + weights[kind].own * now -
                           weights[kind].previous * before;
}

FUNCTION float neighbour_sum(GLOBAL const float *cell, struct acoustics_grid grid) {
    return (cell[-1] + cell[1]) + (*(cell - grid.pitch) + cell[grid.pitch]) +
           (*(cell - grid.plane) + cell[grid.plane]);
}

/* One thread's work, as spots may share a cell. */
FUNCTION void speak_and_listen(GLOBAL float *field, GLOBAL const uint64_t *spots,
                               GLOBAL float *heard, struct acoustics_probe probe) {
    for (uint32_t i = 0; i < probe.sources; i++)
        field[spots[i]] += probe.strength;
    for (uint32_t i = 0; i < probe.listeners; i++)
        heard[probe.sample * probe.listeners + i] = field[spots[probe.sources + i]];
}
