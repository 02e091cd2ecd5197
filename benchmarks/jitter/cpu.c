/* Jitter analysis on a CPU: edges and the clock. */
#include "benchmarks/jitter/cpu_edges.h"
#include "benchmarks/jitter/cpu_select.h"
#include "benchmarks/jitter/keys.h"
#include "benchmarks/primitives/cpu_arrays.h"

static struct jitter_signal signal_of(const struct cpu_call *call) {
    return *(const struct jitter_signal *)call->arguments;
}

static void jitter_mark(const struct cpu_call *call) {
    const struct jitter_signal signal = signal_of(call);
    const struct range words = cpu_share(call, (size_t)signal.tiles * (JITTER_TILE / 32));
    for (size_t i = words.begin; i < words.end; i++)
        ((uint32_t *)call->buffers[1])[i] =
            crossings_of_word((const float *)call->buffers[0] + 32 * i, signal.threshold);
}

static void jitter_time(const struct cpu_call *call) {
    const struct jitter_signal signal = signal_of(call);
    const float *samples = call->buffers[0];
    const struct range edges = cpu_share(call, signal.edges);
    for (size_t i = edges.begin; i < edges.end; i++) {
        const uint64_t place = ((const uint32_t *)call->buffers[1])[i];
        ((uint64_t *)call->buffers[2])[i] =
            (place << JITTER_TICK_BITS) +
            ticks_to_crossing(samples[place], samples[place + 1], signal.threshold);
    }
}

static void jitter_gaps(const struct cpu_call *call) {
    const uint64_t *times = call->buffers[0];
    const struct range gaps = cpu_share(call, signal_of(call).edges - 1);
    for (size_t i = gaps.begin; i < gaps.end; i++)
        ((float *)call->buffers[1])[i] = gap_between(times[i], times[i + 1]);
}

static void jitter_pack(const struct cpu_call *call) {
    const uint32_t *slots = call->buffers[0];
    const uint32_t *starts = call->buffers[1];
    for (struct range tiles = {0}; cpu_has_item(call, signal_of(call).tiles, PIECE_TILES, &tiles);
         tiles.begin++) {
        const uint32_t tile = (uint32_t)tiles.begin;
        const size_t count = starts[tile + 1] - starts[tile];
        const uint32_t *slot = slots + (size_t)tile * JITTER_TILE;
        uint64_t *restrict times = (uint64_t *)call->buffers[2] + starts[tile];
        float *restrict gaps = (float *)call->buffers[3] + starts[tile];
        for (size_t i = 0; i < count; i += 16)
            simd_prefetch(slot + i, 2 * sizeof *slot * JITTER_TILE);
        for (size_t i = 0; i < count; i++)
            times[i] = ((uint64_t)tile << 32) + slot[i];
        for (size_t i = 1; i < count; i++)
            gaps[i - 1] = (float)(slot[i] - slot[i - 1]);
        if (count > 0 && starts[tile] > 0)
            gaps[-1] = gap_between(time_before(slots, starts, tile), times[0]);
    }
}

/* The counts of as many of a vector's gaps as there are. */
KERNEL_INLINE vu32 counts_at(const float *gaps, size_t first, struct jitter_clock clock) {
    const size_t left = first < clock.edges ? size_min(clock.edges - 1 - first, F32_LANES) : 0;
    return (vu32)(simd_round(simd_load(gaps + first) * clock.counts_in_tick) &
                  (simd_lane_numbers() < (int32_t)left));
}

static void jitter_count(const struct cpu_call *call) {
    const struct jitter_clock clock = *(const struct jitter_clock *)call->arguments;
    const struct range tiles = cpu_share(call, clock.tiles);
    for (size_t tile = tiles.begin; tile < tiles.end; tile++) {
        vu32 sums = {0};
        for (size_t i = 0; i < JITTER_EDGE_TILE; i += F32_LANES)
            sums += counts_at(call->buffers[0], tile * JITTER_EDGE_TILE + i, clock);
        ((uint32_t *)call->buffers[1])[tile] = simd_running_sums(sums)[F32_LANES - 1];
    }
}

/* Returns the number of the tile's edges. */
KERNEL_INLINE size_t measure_tile(const struct cpu_call *call, size_t tile,
                                  uint32_t *restrict counts, float *restrict errors) {
    const struct jitter_clock clock = *(const struct jitter_clock *)call->arguments;
    const uint64_t *times = (const uint64_t *)call->buffers[0] + tile * JITTER_EDGE_TILE;
    vu32 before = (vu32){0} + ((const uint32_t *)call->buffers[1])[tile];
    for (size_t i = 0; i < JITTER_EDGE_TILE; i += F32_LANES) {
        const vu32 own = counts_at(call->buffers[3], tile * JITTER_EDGE_TILE + i, clock);
        const vu32 through = simd_running_sums(own);
        *(vu32 *)(counts + i) = before + through - own;
        before += through[F32_LANES - 1];
        simd_prefetch(times + i, 0);
        simd_prefetch(times + i, CACHE_LINE);
    }
    const size_t count = size_min(clock.edges - tile * JITTER_EDGE_TILE, JITTER_EDGE_TILE);
    for (size_t i = 0; i < count; i++)
        errors[i] = interval_error(times[i], counts[i], clock);
    return count;
}

static void jitter_fit(const struct cpu_call *call) {
    const struct jitter_clock clock = *(const struct jitter_clock *)call->arguments;
    uint32_t *counts = call->scratch;
    float *errors = (float *)call->scratch + JITTER_EDGE_TILE;
    for (struct range tiles = {0}; cpu_has_item(call, clock.tiles, PIECE_TILES, &tiles);
         tiles.begin++) {
        const size_t tile = tiles.begin;
        const size_t count = measure_tile(call, tile, counts, errors);
        float x_sum = 0, xx_sum = 0, y_sum = 0, xy_sum = 0;
#pragma omp simd reduction(+ : x_sum, xx_sum, y_sum, xy_sum)
        for (size_t i = 0; i < count; i++) {
            const float x = abscissa(counts[i], clock);
            x_sum += x;
            xx_sum += x * x;
            y_sum += errors[i];
            xy_sum += x * errors[i];
        }
        const float sums[JITTER_MOMENTS] = {x_sum, xx_sum, y_sum, xy_sum};
        for (size_t i = 0; i < JITTER_MOMENTS; i++)
            ((float *)call->buffers[2])[i * clock.tiles + tile] = sums[i];
    }
}

static void jitter_errors(const struct cpu_call *call) {
    const size_t count = ((const struct jitter_clock *)call->arguments)->tiles;
    for (struct range tiles = {0}; cpu_has_item(call, count, PIECE_TILES, &tiles); tiles.begin++)
        measure_tile(call, tiles.begin, call->scratch,
                     (float *)call->buffers[2] + tiles.begin * JITTER_EDGE_TILE);
}

CPU_KERNELS = {{"jitter_draw", jitter_draw},
               {"jitter_histogram", jitter_histogram},
               {"jitter_narrow", jitter_narrow},
               {"jitter_mark", jitter_mark},
               {"jitter_time", jitter_time},
               {"jitter_gaps", jitter_gaps},
               {"jitter_keep", jitter_keep},
               {"jitter_cross", jitter_cross},
               {"jitter_pack", jitter_pack},
               {"jitter_count", jitter_count},
               {"jitter_fit", jitter_fit},
               {"jitter_errors", jitter_errors},
               PRIMITIVE_CPU_KERNELS,
               {0}};
