/* The work on one value or edge, for the CPU and the GPU alike. */
#pragma once

#include "benchmarks/jitter/arguments.h"

FUNCTION uint32_t key_of(uint32_t bits) {
    return bits ^ ((0 - (bits >> 31)) | 0x80000000U);
}

FUNCTION float value_of(uint32_t key) {
    return float_of_bits(key >> 31 ? key & 0x7FFFFFFFU : ~key);
}

FUNCTION float middle_of(uint32_t low_key, uint32_t high_key) {
    return (value_of(low_key) + value_of(high_key)) * 0.5F;
}

struct bins {
    uint32_t low, span, shift;
};

FUNCTION struct bins bins_of(GLOBAL const struct jitter_range *ranges,
                             struct jitter_selection selection, uint32_t target) {
    struct bins bins = {0, ~0U, 0};
    if (!selection.is_first) {
        bins.low = ranges[target].low;
        bins.span = ranges[target].high - bins.low;
    }
    if (bins.span >= JITTER_BINS)
        bins.shift = 32 - JITTER_BIN_BITS - leading_zeros(bins.span);
    return bins;
}

/* One from each stretch, at a place that follows no clock. */
FUNCTION uint32_t drawn_place(struct jitter_selection selection, uint32_t index) {
    const uint32_t stride = selection.count / selection.drawn;
    const uint32_t mixed = (index ^ index >> 7) * 0x9E3779B1U;
    return (uint32_t)((uint64_t)index * selection.count / selection.drawn) +
           (mixed ^ mixed >> 15) % stride;
}

/* The keys among which a rank lies, from the running sums of a histogram. */
FUNCTION struct jitter_range range_of_rank(GLOBAL const uint32_t *sums, struct bins bins,
                                           uint32_t rank) {
    struct jitter_range range = {0, ~0U};
    if (rank < sums[1] - sums[0]) {
        range.high = bins.low - 1;
    } else if (rank >= sums[JITTER_BINS + 1] - sums[0]) {
        range.low = bins.low + bins.span + 1;
    } else {
        uint32_t bin = 0;
        for (uint32_t stride = JITTER_BINS / 2; stride > 0; stride /= 2)
            bin += sums[1 + bin + stride] - sums[0] <= rank ? stride : 0;
        const uint32_t last = (bin << bins.shift) + ((1U << bins.shift) - 1);
        range.low = bins.low + (bin << bins.shift);
        range.high = bins.low + (last < bins.span ? last : bins.span);
    }
    return range;
}

FUNCTION void narrow(GLOBAL const uint32_t *sums, GLOBAL struct jitter_range *ranges,
                     struct jitter_selection selection, uint32_t target) {
    const struct bins bins = bins_of(ranges, selection, target);
    const struct jitter_range ranks = target ? selection.ranks[1] : selection.ranks[0];
    sums += (size_t)target * (JITTER_BINS + 1);
    ranges[target].low = range_of_rank(sums, bins, ranks.low).low;
    ranges[target].high = range_of_rank(sums, bins, ranks.high).high;
}

FUNCTION uint32_t crossings_of_word(GLOBAL const float *samples, float threshold) {
    uint32_t bits = 0;
    for (uint32_t i = 0; i < 32; i++)
        bits |= (uint32_t)((samples[i] > threshold) != (samples[i + 1] > threshold)) << i;
    return bits;
}

FUNCTION uint32_t count_of(float gap, struct jitter_clock clock) {
    return (uint32_t)round_to_int(gap * clock.counts_in_tick);
}

FUNCTION float gap_between(uint64_t earlier, uint64_t later) {
    return (float)(int64_t)(later - earlier);
}

FUNCTION uint64_t time_due(uint32_t count, struct jitter_clock clock) {
    return clock.origin + count * clock.step + ((uint64_t)count * clock.step_fraction >> 32);
}

/* In unit intervals. */
FUNCTION float interval_error(uint64_t time, uint32_t count, struct jitter_clock clock) {
    return gap_between(time_due(count, clock), time) * clock.units_in_tick;
}

/* From -1/2 to 1/2 along the capture. */
FUNCTION float abscissa(uint32_t count, struct jitter_clock clock) {
    return (float)count * clock.inverse_total - 0.5F;
}

FUNCTION uint64_t slot_time(GLOBAL const uint32_t *slots, uint32_t tile, uint32_t index) {
    return ((uint64_t)tile << 32) + slots[(size_t)tile * JITTER_TILE + index];
}

/* Of the last edge before a tile, which must not have the first. */
FUNCTION uint64_t time_before(GLOBAL const uint32_t *slots, GLOBAL const uint32_t *starts,
                              uint32_t tile) {
    uint32_t earlier = tile - 1;
    while (starts[earlier] == starts[tile])
        earlier--;
    return slot_time(slots, earlier, starts[tile] - 1 - starts[earlier]);
}
