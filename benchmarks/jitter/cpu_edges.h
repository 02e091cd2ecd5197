/* Levels and edges on a CPU. Part of cpu.c.
 *
 * With KEEP they take one pass over the samples, which gains where vectors are wide or memory is
 * slow. Drawn values bracket both levels, and so the threshold. While the pass counts a tile's
 * samples, it keeps each pair that might cross a threshold within that bracket. A tile is read
 * again only if it has too many such pairs, or if the bracket missed. */
#pragma once

#include "benchmarks/jitter/cpu_select.h"

enum { PIECE_TILES = 64, MOST_KEPT = 1536 };

struct pair {
    float before, after;
};

/* It lies in the tile's slot, which later takes the times of its edges. */
struct kept_pairs {
    float lowest, highest; /* they hold every crossing of a threshold between these */
    uint32_t count;
    uint16_t places[MOST_KEPT];
    struct pair pairs[MOST_KEPT];
};

_Static_assert(sizeof(struct kept_pairs) <= JITTER_TILE * sizeof(uint32_t), "a slot holds them");

/* Slots are too far apart for the hardware's prefetcher. A later one is about as full as this. */
KERNEL_INLINE void prefetch_slot(const struct kept_pairs *kept, size_t count) {
    const size_t ahead = 2 * sizeof(uint32_t) * JITTER_TILE;
    for (size_t i = 0; i < count + 32; i += 8) {
        simd_prefetch(kept->pairs, ahead + i * sizeof *kept->pairs);
        if (i % 32 == 0)
            simd_prefetch(kept, ahead + i * sizeof *kept->places);
    }
}

/* A quotient of two floats is never so near a whole number of ticks that a double rounds to it. */
KERNEL_INLINE uint32_t ticks_to_crossing(float before, float after, float threshold) {
    const int32_t ticks =
        (int32_t)((double)(threshold - before) / (double)(after - before) * JITTER_TICKS);
    return (uint32_t)(ticks < JITTER_TICKS ? ticks : JITTER_TICKS - 1);
}

/* It writes beyond the last place, so that the usual word needs no branch. */
KERNEL_INLINE uint16_t *list_bits(uint64_t bits, uint32_t first, int at_once, uint16_t *next) {
    uint16_t *end = next + __builtin_popcountll(bits);
    do {
        UNROLL
        for (int i = 0; i < at_once; i++, bits &= bits - 1) {
            /* Volatile, as gcc would spend more on joining the stores. */
            *(volatile uint16_t *)next++ =
                (uint16_t)(first + (uint32_t)__builtin_ctzll(bits | (uint64_t)1 << 63));
        }
    } while (bits != 0);
    return end;
}

/* The threshold is from `lowest` to `highest`. Samples from `low` to `high` are between the
 * brackets of the levels. */
struct bounds {
    float lowest, highest, low, high;
};

/* Room for a tile's places. */
struct lists {
    uint16_t crossings[JITTER_TILE + 8], outer[JITTER_TILE + 8];
    size_t crossing_count, outer_count;
};

/* The pairs that might cross, and perhaps the samples that are not between the brackets. */
KERNEL_INLINE void list_places(const float *samples, struct bounds bounds, size_t ahead,
                               bool lists_outer, struct lists *lists) {
    const uint64_t last = (uint64_t)1 << 63;
    uint16_t *crossing = lists->crossings;
    uint16_t *outer = lists->outer;
    for (uint32_t first = 0; first < JITTER_TILE; first += 64) {
        uint64_t above = 0, below = 0, between = 0;
        UNROLL
        for (uint32_t i = 0; i < 64; i += 32) {
            const float *own = samples + first + i;
            simd_prefetch(own, ahead);
            simd_prefetch(own + 16, ahead);
            above |= (uint64_t)simd_bits_between(own, bounds.lowest, 0, false) << i;
            below |= (uint64_t)simd_bits_between(own, bounds.highest, 0, false) << i;
            between |= (uint64_t)simd_bits_between(own, bounds.low, bounds.high, true) << i;
        }
        below = ~below;
        crossing =
            list_bits((above | above >> 1 | (samples[first + 64] > bounds.lowest ? last : 0)) &
                          (below | below >> 1 | (samples[first + 64] > bounds.highest ? 0 : last)),
                      first, 6, crossing);
        if (lists_outer)
            outer = list_bits(~between, first, 4, outer);
    }
    lists->crossing_count = (size_t)(crossing - lists->crossings);
    lists->outer_count = (size_t)(outer - lists->outer);
}

/* All other samples are above the first target's range, and below the second's. */
KERNEL_INLINE void count_outer(const uint32_t *samples, size_t count, const struct lists *lists,
                               const struct bins *bins, uint32_t *histograms) {
    uint32_t below[JITTER_TARGETS] = {0, (uint32_t)count};
    for (size_t i = 0; i < lists->outer_count && lists->outer[i] < count; i++) {
        const uint32_t key = key_of(samples[lists->outer[i]]);
        below[0] += key < bins[0].low;
        below[1] -= key >= bins[1].low;
        count_in_bin(key, bins[0], histograms);
        count_in_bin(key, bins[1], histograms + JITTER_BINS + 1);
    }
    histograms[0] += below[0];
    histograms[JITTER_BINS + 1] += below[1];
}

/* jitter_histogram for the two levels, which also keeps the pairs. */
static void jitter_keep(const struct cpu_call *call) {
    const struct jitter_selection selection = *(const struct jitter_selection *)call->arguments;
    const struct jitter_range *ranges = call->buffers[1];
    const struct bins bins[] = {bins_of(ranges, selection, 0), bins_of(ranges, selection, 1)};
    const struct bounds bounds = {middle_of(ranges[0].low, ranges[1].low),
                                  middle_of(ranges[0].high, ranges[1].high),
                                  value_of(ranges[0].high), value_of(ranges[1].low)};
    const size_t ahead = (size_t)call->constants[KEY_AHEAD];
    const size_t length = (size_t)JITTER_TARGETS * (JITTER_BINS + 1);
    uint32_t *own = memset(call->scratch, 0, length * sizeof *own);
    struct lists lists;
    for (struct range tiles = {0};
         cpu_has_item(call, size_divide_up(selection.count, JITTER_TILE), PIECE_TILES, &tiles);
         tiles.begin++) {
        const size_t first = tiles.begin * JITTER_TILE;
        const float *samples = (const float *)call->buffers[0] + first;
        struct kept_pairs *kept = (void *)((uint32_t *)call->buffers[3] + first);
        list_places(samples, bounds, ahead, true, &lists);
        count_outer((const uint32_t *)call->buffers[0] + first,
                    size_min(selection.count - first, JITTER_TILE), &lists, bins, own);
        const size_t count = size_min(lists.crossing_count, MOST_KEPT);
        kept->lowest = count == lists.crossing_count ? bounds.lowest : NAN;
        kept->highest = bounds.highest;
        kept->count = (uint32_t)count;
        prefetch_slot(kept, count);
        memcpy(kept->places, lists.crossings, count * sizeof *kept->places);
        for (size_t i = 0; i < count; i++)
            memcpy(&kept->pairs[i], samples + lists.crossings[i], sizeof *kept->pairs);
    }
    add_histograms(own, length, call->buffers[2]);
}

KERNEL_INLINE void time_pairs(const uint16_t *places, const struct pair *pairs, size_t count,
                              float threshold, uint32_t *restrict times) {
    for (size_t i = 0; i < count; i++)
        times[i] = ((uint32_t)places[i] << JITTER_TICK_BITS) +
                   ticks_to_crossing(pairs[i].before, pairs[i].after, threshold);
}

KERNEL_INLINE bool crosses(struct pair pair, float threshold) {
    return (pair.before > threshold) != (pair.after > threshold);
}

/* Leaves the pairs that do cross. Returns their number. */
KERNEL_INLINE size_t drop_uncrossed(struct kept_pairs *kept, float threshold) {
    const size_t count = kept->count;
    uint32_t edges = 0;
    for (size_t i = 0; i < count; i++)
        edges += crosses(kept->pairs[i], threshold);
    for (size_t i = 0, next = 0; edges < count && i < count; i++) {
        const struct pair pair = kept->pairs[i];
        kept->places[next] = kept->places[i];
        kept->pairs[next] = pair;
        next += crosses(pair, threshold);
    }
    return edges;
}

static void jitter_cross(const struct cpu_call *call) {
    const struct jitter_signal signal = *(const struct jitter_signal *)call->arguments;
    const float threshold = signal.threshold;
    const size_t ahead = (size_t)call->constants[KEY_AHEAD];
    uint32_t *times = call->scratch;
    struct pair *pairs = (void *)(times + JITTER_TILE);
    struct lists lists;
    for (struct range tiles = {0}; cpu_has_item(call, signal.tiles, PIECE_TILES, &tiles);
         tiles.begin++) {
        const float *samples = (const float *)call->buffers[0] + tiles.begin * JITTER_TILE;
        void *slot = (uint32_t *)call->buffers[1] + tiles.begin * JITTER_TILE;
        struct kept_pairs *kept = slot;
        size_t count = 0;
        if (call->constants[KEY_KEEP] && kept->lowest <= threshold && threshold <= kept->highest) {
            prefetch_slot(kept, kept->count);
            count = drop_uncrossed(kept, threshold);
            time_pairs(kept->places, kept->pairs, count, threshold, times);
            memcpy(slot, times, count * sizeof *times);
        } else {
            list_places(samples, (struct bounds){threshold, threshold}, ahead, false, &lists);
            /* Memory would idle from here on, so this fetches ahead as well. */
            for (size_t i = 0; i < lists.crossing_count; i++) {
                memcpy(&pairs[i], samples + lists.crossings[i], sizeof *pairs);
                simd_prefetch(samples + JITTER_TILE + lists.crossings[i] / 2, ahead);
            }
            count = lists.crossing_count;
            time_pairs(lists.crossings, pairs, count, threshold, slot);
        }
        ((uint32_t *)call->buffers[2])[tiles.begin] = (uint32_t)count;
    }
}
