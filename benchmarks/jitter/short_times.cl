/* The clock from the low 32 bits of the edges' times, which is a third of the bytes. Part of
 * gpu.cl. It holds while gaps and errors are short; the driver learns when they are not. Passes go
 * up and down in turn, so that each starts on what the last has left in the cache. */

#define OWN_TIMES (JITTER_EDGE_TILE / JITTER_EDGE_GROUP)
#define LONGEST_GAP (1U << 30)
#define LARGEST_ERROR 134217728.0F

struct short_times {
    uint32_t first; /* edge */
    uint32_t times[OWN_TIMES + 1], gaps[OWN_TIMES];
};

/* Gaps beyond the last are 0. */
FUNCTION struct short_times load_times(GLOBAL const uint32_t *times, uint32_t tile,
                                       uint32_t edges) {
    struct short_times own;
    own.first = tile * JITTER_EDGE_TILE + local_index() * OWN_TIMES;
    UNROLL
    for (uint32_t i = 0; i < OWN_TIMES; i += 4) {
        const uint4 quad = *(GLOBAL const uint4 *)(times + own.first + i);
        own.times[i] = quad.x;
        own.times[i + 1] = quad.y;
        own.times[i + 2] = quad.z;
        own.times[i + 3] = quad.w;
    }
    own.times[OWN_TIMES] = times[own.first + OWN_TIMES];
    UNROLL
    for (uint32_t i = 0; i < OWN_TIMES; i++)
        own.gaps[i] = own.first + i + 1 < edges ? own.times[i + 1] - own.times[i] : 0;
    return own;
}

KERNEL(JITTER_EDGE_GROUP)
void jitter_short_histogram(GLOBAL const uint32_t *RESTRICT times,
                            GLOBAL struct jitter_findings *findings,
                            GLOBAL uint32_t *RESTRICT counts, struct jitter_search search) {
    LOCAL_ARRAY uint32_t shared[GROUP_SCRATCH(JITTER_EDGE_GROUP)];
    const struct short_times own = load_times(times, group_index(), search.count + 1);
    const struct jitter_range range = findings->ranges[JITTER_GAP_TARGET];
    uint32_t tally = 0; /* those below the range, and above them the wraps */
    uint32_t all_bits = 0;
    UNROLL
    for (uint32_t i = 0; i < OWN_TIMES; i++) {
        if (own.first + i >= search.count)
            break;
        tally += (key_of_gap(own.gaps[i]) < range.low ? 1 : 0) +
                 (own.times[i + 1] < own.times[i] ? 1U << 16 : 0);
        all_bits |= own.gaps[i];
        count_in_bin(counts, range, key_of_gap(own.gaps[i]));
    }
    if (all_bits >= LONGEST_GAP)
        atomic_or_u32(&findings->unusual, 1U);
    uint32_t total = 0;
    group_scan(shared, JITTER_EDGE_GROUP, tally, &total);
    if (local_index() == 0) {
        atomic_add_u32(&counts[0], total & 0xFFFF);
        atomic_add_u32(&findings->wraps, total >> 16);
    }
}

/* With no unit interval yet, it takes the short gap. */
KERNEL(JITTER_EDGE_GROUP)
void jitter_short_count(GLOBAL const uint32_t *RESTRICT times, GLOBAL uint32_t *RESTRICT totals,
                        GLOBAL struct jitter_findings *findings, struct jitter_clock clock) {
    LOCAL_ARRAY uint32_t shared[GROUP_SCRATCH(JITTER_EDGE_GROUP)];
    const uint32_t tile = clock.tiles - 1 - group_index();
    const struct short_times own = load_times(times, tile, clock.edges);
    if (clock.counts_in_tick == 0)
        clock.counts_in_tick =
            1 / -fmin(-value_of(findings->keys[JITTER_GAP_TARGET]), -(float)JITTER_TICKS);
    uint32_t sum = 0;
    bool doubtful = false;
    UNROLL
    for (uint32_t i = 0; i < OWN_TIMES; i++) {
        const uint32_t count = count_of((float)own.gaps[i], clock);
        const float exact = (float)own.gaps[i] * clock.counts_in_tick;
        doubtful |= fma(exact, 2 * JITTER_SURE_SHARE, fabs(exact - (float)count)) > 0.499F;
        sum += count;
    }
    if (doubtful)
        atomic_or_u32(&findings->doubtful, 1U);
    uint32_t total = 0;
    group_scan(shared, JITTER_EDGE_GROUP, sum, &total);
    if (local_index() == 0)
        totals[tile] = total;
}

/* Each edge's count, and its error in ticks. */
FUNCTION void measure_times(LOCAL uint32_t *shared, const struct short_times *own, uint32_t start,
                            struct jitter_clock clock, uint32_t *counts, float *errors) {
    uint32_t sum = 0;
    UNROLL
    for (uint32_t i = 0; i < OWN_TIMES; i++) {
        counts[i] = sum;
        sum += count_of((float)own->gaps[i], clock);
    }
    uint32_t total = 0;
    start += group_scan(shared, JITTER_EDGE_GROUP, sum, &total);
    UNROLL
    for (uint32_t i = 0; i < OWN_TIMES; i++) {
        counts[i] += start;
        errors[i] = (float)(int32_t)(own->times[i] - (uint32_t)time_due(counts[i], clock));
    }
}

/* An error that may have wrapped makes the sums infinite. */
KERNEL(JITTER_EDGE_GROUP)
void jitter_short_fit(GLOBAL const uint32_t *RESTRICT times, GLOBAL const uint32_t *RESTRICT starts,
                      GLOBAL float *RESTRICT partial_sums, GLOBAL const float *gaps,
                      struct jitter_clock clock) {
    LOCAL_ARRAY uint32_t shared[GROUP_SCRATCH(JITTER_EDGE_GROUP)];
    LOCAL_ARRAY float4 moments[JITTER_EDGE_GROUP + JITTER_EDGE_GROUP / 16];
    const struct short_times own = load_times(times, group_index(), clock.edges);
    uint32_t counts[OWN_TIMES];
    float errors[OWN_TIMES];
    measure_times(shared, &own, starts[group_index()], clock, counts, errors);
    float4 sums = {0, 0, 0, 0};
    UNROLL
    for (uint32_t i = 0; i < OWN_TIMES; i++) {
        if (own.first + i >= clock.edges)
            break;
        const float x = abscissa(counts[i], clock);
        const float y = fabs(errors[i]) < LARGEST_ERROR ? errors[i] * clock.units_in_tick
                                                        : float_of_bits(0x7F800000U);
        sums.x += x;
        sums.y += x * x;
        sums.z += y;
        sums.w += x * y;
    }
    moments[local_index()] = sums;
    LOCAL float *each = (LOCAL float *)moments;
    LOCAL float *parts = each + JITTER_MOMENTS * JITTER_EDGE_GROUP;
    enum { PARTS = JITTER_MOMENTS * JITTER_EDGE_GROUP / 16 };
    group_barrier();
    float sum = 0;
    for (uint32_t i = 0; local_index() < PARTS && i < 16; i++)
        sum += each[i * PARTS + local_index()];
    if (local_index() < PARTS)
        parts[local_index()] = sum;
    group_barrier();
    if (local_index() >= JITTER_MOMENTS)
        return;
    for (uint32_t i = JITTER_MOMENTS; i < PARTS; i += JITTER_MOMENTS)
        sum += parts[i + local_index()];
    partial_sums[local_index() * clock.tiles + group_index()] = sum;
}

KERNEL(JITTER_EDGE_GROUP)
void jitter_short_errors(GLOBAL const uint32_t *RESTRICT times,
                         GLOBAL const uint32_t *RESTRICT starts, GLOBAL float *RESTRICT out,
                         GLOBAL const float *gaps, struct jitter_clock clock) {
    LOCAL_ARRAY uint32_t shared[GROUP_SCRATCH(JITTER_EDGE_GROUP)];
    const uint32_t tile = clock.tiles - 1 - group_index();
    const struct short_times own = load_times(times, tile, clock.edges);
    uint32_t counts[OWN_TIMES];
    float errors[OWN_TIMES];
    measure_times(shared, &own, starts[tile], clock, counts, errors);
    UNROLL
    for (uint32_t i = 0; i < OWN_TIMES; i += 4) {
        const float4 quad = {errors[i] * clock.units_in_tick, errors[i + 1] * clock.units_in_tick,
                             errors[i + 2] * clock.units_in_tick,
                             errors[i + 3] * clock.units_in_tick};
        *(GLOBAL float4 *)(out + own.first + i) = quad;
    }
}
