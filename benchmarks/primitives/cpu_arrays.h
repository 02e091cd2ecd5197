/* The CPU kernels behind primitives.h. */
#pragma once

#include "backends/cpu/dialect.h"
#include "base/sizes.h"
#include "benchmarks/primitives/arguments.h"

static inline struct range primitive_tiles(const struct cpu_call *call) {
    return cpu_share(
        call, ((const struct primitive_extent *)call->arguments)->count / PRIMITIVE_TILE + 1);
}

static inline void scan_totals(const struct cpu_call *call) {
    const struct primitive_extent extent = *(const struct primitive_extent *)call->arguments;
    const uint32_t *items = call->buffers[0];
    const struct range tiles = primitive_tiles(call);
    for (size_t tile = tiles.begin; tile < tiles.end; tile++) {
        uint32_t total = 0;
        for (size_t i = tile * PRIMITIVE_TILE;
             i < size_min((tile + 1) * PRIMITIVE_TILE, extent.count); i++)
            total += extent.is_bitmap ? count_ones(items[i]) : items[i];
        ((uint32_t *)call->buffers[1])[tile] = total;
    }
}

static inline void scan_starts(const struct cpu_call *call) {
    const struct primitive_extent extent = *(const struct primitive_extent *)call->arguments;
    uint32_t *totals = call->buffers[0];
    for (uint32_t tile = 0, start = 0; call->thread == 0 && tile < extent.count; tile++) {
        const uint32_t total = totals[tile];
        totals[tile] = start;
        start += total;
    }
}

/* Scans this thread's tiles, and lists a bitmap's positions if there is a `list`. */
KERNEL_INLINE void primitive_walk(const struct cpu_call *call, uint32_t *list, bool compacts) {
    const size_t count = ((const struct primitive_extent *)call->arguments)->count;
    const uint32_t *items = call->buffers[0];
    uint32_t *sums = call->buffers[2];
    const struct range tiles = primitive_tiles(call);
    if (tiles.begin == tiles.end)
        return;
    uint32_t sum = ((const uint32_t *)call->buffers[1])[tiles.begin];
    for (size_t i = tiles.begin * PRIMITIVE_TILE; i < size_min(tiles.end * PRIMITIVE_TILE, count);
         i++) {
        sums[i] = sum;
        if (!compacts)
            sum += items[i];
        for (uint32_t bits = items[i]; compacts && bits != 0; bits &= bits - 1)
            list[sum++] = 32 * (uint32_t)i + (uint32_t)__builtin_ctz(bits);
    }
    if (tiles.end * PRIMITIVE_TILE > count)
        sums[count] = sum;
}

static inline void scan_tiles(const struct cpu_call *call) {
    primitive_walk(call, NULL, false);
}

static inline void compact_tiles(const struct cpu_call *call) {
    primitive_walk(call, call->buffers[3], true);
}

static inline void reduce_rows(const struct cpu_call *call) {
    const struct primitive_extent extent = *(const struct primitive_extent *)call->arguments;
    const struct range rows = cpu_share(call, extent.rows);
    for (size_t row = rows.begin; row < rows.end; row++) {
        double sum = 0;
        for (size_t i = 0; i < extent.count; i++)
            sum += ((const float *)call->buffers[0])[row * extent.count + i];
        ((float *)call->buffers[1])[row] = (float)sum;
    }
}

#define PRIMITIVE_CPU_KERNELS                                                                      \
    {"scan_totals", scan_totals}, {"scan_starts", scan_starts}, {"scan_tiles", scan_tiles},        \
        {"compact_tiles", compact_tiles}, {                                                        \
        "reduce_rows", reduce_rows                                                                 \
    }
