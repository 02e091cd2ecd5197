/* Jitter analysis on a GPU. Constants: QUADS, the loads of four values that a thread counts. */
#include "benchmarks/jitter/element.h"
#include "benchmarks/primitives/arrays.cl"

#define OWN_SAMPLES (JITTER_TILE / JITTER_GROUP)
#define OWN_EDGES (JITTER_EDGE_TILE / JITTER_GROUP)

KERNEL(JITTER_GROUP)
void jitter_draw(GLOBAL const uint32_t *values, GLOBAL uint32_t *drawn,
                 struct jitter_selection selection) {
    if (global_index() < selection.drawn)
        drawn[global_index()] = values[drawn_place(selection, (uint32_t)global_index())];
}

KERNEL(JITTER_GROUP)
void jitter_histogram(GLOBAL const uint4 *RESTRICT values, GLOBAL const struct jitter_range *ranges,
                      GLOBAL uint32_t *histograms, struct jitter_selection selection) {
    LOCAL_ARRAY uint32_t shared[GROUP_SCRATCH(JITTER_GROUP)];
    const uint32_t first = group_index() * (QUADS * JITTER_GROUP) + local_index();
    uint32_t keys[4 * QUADS];
    UNROLL
    for (uint32_t i = 0; i < QUADS; i++) {
        const uint4 quad = values[min(first + i * JITTER_GROUP, (selection.count - 1) / 4)];
        keys[4 * i] = key_of(quad.x);
        keys[4 * i + 1] = key_of(quad.y);
        keys[4 * i + 2] = key_of(quad.z);
        keys[4 * i + 3] = key_of(quad.w);
    }
    /* Each target's count has half of the word. */
    uint32_t below = 0;
    for (uint32_t target = 0; target < selection.targets; target++) {
        const struct bins bins = bins_of(ranges, selection, target);
        UNROLL
        for (uint32_t i = 0; i < 4 * QUADS; i++) {
            const bool counts = 4 * (first + i / 4 * JITTER_GROUP) + i % 4 < selection.count;
            below += counts && keys[i] < bins.low ? 1U << 16 * target : 0;
            if (counts && keys[i] - bins.low <= bins.span)
                atomic_add_u32(&histograms[target * (JITTER_BINS + 1) + 1 +
                                           ((keys[i] - bins.low) >> bins.shift)],
                               1U);
        }
    }
    uint32_t total = 0;
    group_scan(shared, JITTER_GROUP, below, &total);
    if (local_index() < selection.targets)
        atomic_add_u32(&histograms[local_index() * (JITTER_BINS + 1)],
                       total >> 16 * local_index() & 0xFFFF);
}

KERNEL(JITTER_GROUP)
void jitter_narrow(GLOBAL const uint32_t *sums, GLOBAL struct jitter_range *ranges,
                   struct jitter_selection selection) {
    if (local_index() < selection.targets)
        narrow(sums, ranges, selection, local_index());
}

/* The division may be a little off; the exact sign of each remainder puts that right. */
FUNCTION uint32_t ticks_between(float before, float after, float threshold) {
    const float part = fabs(threshold - before);
    const float whole = fabs(after - before);
    int32_t ticks = (int32_t)(part / whole * JITTER_TICKS);
    ticks -= fma_negated((float)ticks * (1.0F / JITTER_TICKS), whole, part) < 0;
    ticks += fma_negated((float)(ticks + 1) * (1.0F / JITTER_TICKS), whole, part) >= 0;
    return (uint32_t)min(ticks, JITTER_TICKS - 1);
}

#include "benchmarks/jitter/one_pass.cl"

KERNEL(JITTER_GROUP)
void jitter_mark(GLOBAL const float *samples, GLOBAL uint32_t *bitmap,
                 struct jitter_signal signal) {
    if (global_index() < (size_t)signal.tiles * (JITTER_TILE / 32))
        bitmap[global_index()] = crossings_of_word(samples + 32 * global_index(), signal.threshold);
}

KERNEL(JITTER_GROUP)
void jitter_time(GLOBAL const float *samples, GLOBAL const uint32_t *places, GLOBAL uint64_t *times,
                 struct jitter_signal signal) {
    if (global_index() >= signal.edges)
        return;
    const uint32_t place = places[global_index()];
    times[global_index()] = ((uint64_t)place << JITTER_TICK_BITS) +
                            ticks_between(samples[place], samples[place + 1], signal.threshold);
}

KERNEL(JITTER_GROUP)
void jitter_gaps(GLOBAL const uint64_t *times, GLOBAL float *gaps, struct jitter_signal signal) {
    if (global_index() + 1 < signal.edges)
        gaps[global_index()] = gap_between(times[global_index()], times[global_index() + 1]);
}

/* Finds and times a tile's edges in one pass, and leaves them at the start of its slot. */
KERNEL(JITTER_GROUP)
void jitter_cross(GLOBAL const float *RESTRICT samples, GLOBAL uint32_t *RESTRICT slots,
                  GLOBAL uint32_t *counts, struct jitter_signal signal) {
    LOCAL_ARRAY uint32_t shared[GROUP_SCRATCH(JITTER_GROUP)];
    GLOBAL const float *own = samples + global_index() * OWN_SAMPLES;
    uint32_t above = (uint32_t)(own[OWN_SAMPLES] > signal.threshold) << OWN_SAMPLES;
    UNROLL
    for (uint32_t i = 0; i < OWN_SAMPLES; i += 4) {
        const float4 quad = *(GLOBAL const float4 *)(own + i);
        above |= (uint32_t)((quad.x > signal.threshold) | (quad.y > signal.threshold) << 1 |
                            (quad.z > signal.threshold) << 2 | (quad.w > signal.threshold) << 3)
                 << i;
    }
    uint32_t bits = (above ^ above >> 1) & ((1U << OWN_SAMPLES) - 1);
    uint32_t total = 0;
    GLOBAL uint32_t *slot = slots + (size_t)group_index() * JITTER_TILE +
                            group_scan(shared, JITTER_GROUP, count_ones(bits), &total);
    for (; bits != 0; bits &= bits - 1) {
        const uint32_t place = 31 - leading_zeros(bits & (0 - bits));
        *slot++ = ((local_index() * OWN_SAMPLES + place) << JITTER_TICK_BITS) +
                  ticks_between(own[place], own[place + 1], signal.threshold);
    }
    if (local_index() == 0)
        counts[group_index()] = total;
}

KERNEL(JITTER_GROUP)
void jitter_pack(GLOBAL const uint32_t *RESTRICT slots, GLOBAL const uint32_t *RESTRICT starts,
                 GLOBAL uint64_t *RESTRICT times, GLOBAL float *RESTRICT gaps,
                 struct jitter_signal signal) {
    const uint32_t tile = group_index();
    const uint32_t start = starts[tile];
    for (uint32_t i = local_index(); i < starts[tile + 1] - start; i += JITTER_GROUP) {
        const uint64_t time = slot_time(slots, tile, i);
        times[start + i] = time;
        if (start + i > 0)
            gaps[start + i - 1] = gap_between(
                i > 0 ? slot_time(slots, tile, i - 1) : time_before(slots, starts, tile), time);
    }
}

KERNEL(JITTER_GROUP)
void jitter_count(GLOBAL const float *gaps, GLOBAL uint32_t *totals, struct jitter_clock clock) {
    LOCAL_ARRAY uint32_t shared[GROUP_SCRATCH(JITTER_GROUP)];
    uint32_t sum = 0;
    UNROLL
    for (uint32_t i = 0; i < JITTER_EDGE_TILE; i += JITTER_GROUP) {
        const uint32_t edge = group_index() * JITTER_EDGE_TILE + i + local_index();
        sum += edge + 1 < clock.edges ? count_of(gaps[edge], clock) : 0;
    }
    uint32_t total = 0;
    group_scan(shared, JITTER_GROUP, sum, &total);
    if (local_index() == 0)
        totals[group_index()] = total;
}

struct own_edges {
    uint32_t counts[OWN_EDGES];
    float errors[OWN_EDGES];
};

/* Those beyond the last repeat it. Gaps cost less to work out again than to read. */
FUNCTION struct own_edges count_own(LOCAL uint32_t *shared, GLOBAL const uint64_t *times,
                                    GLOBAL const uint32_t *starts, struct jitter_clock clock) {
    uint64_t own[OWN_EDGES + 1];
    UNROLL
    for (uint32_t i = 0; i <= OWN_EDGES; i++)
        own[i] = times[min((uint32_t)global_index() * OWN_EDGES + i, clock.edges - 1)];
    struct own_edges edges;
    uint32_t sum = 0;
    UNROLL
    for (uint32_t i = 0; i < OWN_EDGES; i++) {
        edges.counts[i] = sum;
        sum += count_of(gap_between(own[i], own[i + 1]), clock);
    }
    uint32_t total = 0;
    const uint32_t before = starts[group_index()] + group_scan(shared, JITTER_GROUP, sum, &total);
    UNROLL
    for (uint32_t i = 0; i < OWN_EDGES; i++) {
        edges.counts[i] += before;
        edges.errors[i] = interval_error(own[i], edges.counts[i], clock);
    }
    return edges;
}

KERNEL(JITTER_GROUP)
void jitter_fit(GLOBAL const uint64_t *RESTRICT times, GLOBAL const uint32_t *RESTRICT starts,
                GLOBAL float *partial_sums, GLOBAL const float *gaps, struct jitter_clock clock) {
    LOCAL_ARRAY uint32_t shared[GROUP_SCRATCH(JITTER_GROUP)];
    LOCAL_ARRAY float shared_sums[GROUP_SCRATCH(JITTER_GROUP)];
    const struct own_edges edges = count_own(shared, times, starts, clock);
    float sums[JITTER_MOMENTS] = {0, 0, 0, 0};
    UNROLL
    for (uint32_t i = 0; i < OWN_EDGES; i++) {
        const bool counts = global_index() * OWN_EDGES + i < clock.edges;
        const float x = counts ? abscissa(edges.counts[i], clock) : 0;
        sums[0] += x;
        sums[1] += x * x;
        sums[2] += counts ? edges.errors[i] : 0;
        sums[3] += x * edges.errors[i];
    }
    UNROLL
    for (uint32_t i = 0; i < JITTER_MOMENTS; i++) {
        const float sum = group_sum(shared_sums, JITTER_GROUP, sums[i]);
        if (local_index() == 0)
            partial_sums[i * clock.tiles + group_index()] = sum;
    }
}

KERNEL(JITTER_GROUP)
void jitter_errors(GLOBAL const uint64_t *RESTRICT times, GLOBAL const uint32_t *RESTRICT starts,
                   GLOBAL float4 *errors, GLOBAL const float *gaps, struct jitter_clock clock) {
    LOCAL_ARRAY uint32_t shared[GROUP_SCRATCH(JITTER_GROUP)];
    const struct own_edges edges = count_own(shared, times, starts, clock);
    const float4 quad = {edges.errors[0], edges.errors[1], edges.errors[2], edges.errors[3]};
    errors[global_index()] = quad;
}

#include "benchmarks/jitter/short_times.cl"
