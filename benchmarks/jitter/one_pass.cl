/* Levels and edges from one pass over the samples. Part of gpu.cl.
 *
 * Drawn values bracket both levels, and so the threshold. The pass counts the samples within the
 * brackets, and keeps the pairs that cross the lowest possible threshold. In a clean signal, the
 * true threshold moves such an edge by one sample at most. Any other signal is marked as unusual.
 *
 * `counts` has a histogram for each target, then each tile's number of edges; `sums` is its scan.
 */

#define HISTOGRAM (JITTER_BINS + 1)
#define OWN_DRAWS (JITTER_DRAWS / JITTER_DRAWING_GROUP)

/* A tile's slot has so many pairs of samples, and then their places in 16 bits. */
#define SLOT_EDGES 1536

FUNCTION uint32_t key_of_gap(uint32_t gap) {
    return key_of(bits_of_float((float)gap));
}

/* Each group finds the percentiles of its own draws, bit by bit. It also clears the histograms. */
KERNEL(JITTER_DRAWING_GROUP)
void jitter_sample(GLOBAL const uint32_t *RESTRICT values, GLOBAL uint32_t *RESTRICT drawn,
                   GLOBAL uint32_t *RESTRICT counts, struct jitter_search search) {
    LOCAL_ARRAY uint32_t below[32];
    uint32_t keys[OWN_DRAWS];
    UNROLL
    for (uint32_t i = 0; i < OWN_DRAWS; i++) {
        const uint32_t mixed = ((uint32_t)global_index() * OWN_DRAWS + i) * 0x9E3779B1U;
        const uint32_t place =
            (uint32_t)((uint64_t)((mixed ^ mixed >> 15) * 0x85EBCA6BU) * search.count >> 32);
        keys[i] = search.first_target == JITTER_GAP_TARGET
                      ? key_of_gap(values[place + 1] - values[place])
                      : key_of(values[place]);
    }
    for (uint32_t i = (uint32_t)global_index(); i < search.targets * HISTOGRAM;
         i += JITTER_DRAWING_GROUPS * JITTER_DRAWING_GROUP)
        counts[i] = i == HISTOGRAM ? search.count : 0;
    if (local_index() < 32)
        below[local_index()] = 0;
    group_barrier();
    uint32_t found[JITTER_TARGETS] = {0, 0};
    for (uint32_t bit = 32; bit-- > 0;) {
        const uint32_t tried[JITTER_TARGETS] = {found[0] | 1U << bit, found[1] | 1U << bit};
        uint32_t own = 0;
        UNROLL
        for (uint32_t i = 0; i < OWN_DRAWS; i++)
            own += (keys[i] < tried[0] ? 1 : 0) + (keys[i] < tried[1] ? 1U << 16 : 0);
        atomic_add_u32(&below[bit], own);
        group_barrier();
        found[0] = (below[bit] & 0xFFFF) <= search.drawn_ranks[0] ? tried[0] : found[0];
        found[1] = below[bit] >> 16 <= search.drawn_ranks[1] ? tried[1] : found[1];
    }
    if (local_index() < JITTER_TARGETS)
        drawn[local_index() * JITTER_DRAWING_GROUPS + group_index()] =
            local_index() ? found[1] : found[0];
}

/* Half of the groups' percentiles lie below the true one, give or take 5.7. A group for each
 * target. */
KERNEL(JITTER_DRAWING_GROUPS)
void jitter_bracket(GLOBAL const uint32_t *RESTRICT drawn, GLOBAL struct jitter_findings *findings,
                    struct jitter_search search) {
    const uint32_t margin = 27;
    LOCAL_ARRAY uint32_t keys[JITTER_DRAWING_GROUPS];
    const uint32_t target = search.first_target + group_index();
    const uint32_t own = keys[local_index()] = drawn[global_index()];
    group_barrier();
    uint32_t rank = 0;
    for (uint32_t i = 0; i < JITTER_DRAWING_GROUPS; i++)
        rank += keys[i] < own || (keys[i] == own && i < local_index());
    if (rank == JITTER_DRAWING_GROUPS / 2 - margin)
        findings->ranges[target].low = own;
    if (rank == JITTER_DRAWING_GROUPS / 2 - 1 + margin)
        findings->ranges[target].high = own;
    if (local_index() == 0)
        findings->keys[target] = findings->found[target] = 0;
    if (global_index() == 0 && target == 0)
        findings->unusual = findings->doubtful = findings->wraps = 0;
}

FUNCTION void count_in_bin(GLOBAL uint32_t *histogram, struct jitter_range range, uint32_t key) {
    if (key - range.low <= min(range.high - range.low, (uint32_t)JITTER_BINS - 1))
        atomic_add_u32(&histogram[1 + key - range.low], 1U);
}

/* One that may be on either side of the threshold must lie between a low and a high one. */
FUNCTION bool is_clean(GLOBAL const float *samples, uint32_t index, float lowest, float highest) {
    if (!(samples[index] > lowest && samples[index] <= highest))
        return true;
    const float before = samples[index - (index > 0)];
    const float after = samples[index + 1];
    return (before <= lowest && after > highest) || (after <= lowest && before > highest);
}

KERNEL(JITTER_GROUP)
void jitter_survey(GLOBAL const float *RESTRICT samples, GLOBAL struct jitter_findings *findings,
                   GLOBAL uint32_t *RESTRICT counts, GLOBAL uint32_t *RESTRICT slots,
                   struct jitter_search search) {
    LOCAL_ARRAY uint32_t shared[GROUP_SCRATCH(JITTER_GROUP)];
    LOCAL_ARRAY uint32_t outer[JITTER_TARGETS]; /* below the lower bracket; from the upper on */
    const uint32_t first = (uint32_t)global_index() * OWN_SAMPLES;
    GLOBAL const float *own = samples + first;
    const struct jitter_range lower = findings->ranges[0];
    const struct jitter_range upper = findings->ranges[1];
    const float lowest = middle_of(lower.low, upper.low);
    const float highest = middle_of(lower.high, upper.high);
    const float near = highest - lowest;
    const float far = fmin(lowest - value_of(lower.high), value_of(upper.low) - lowest);
    uint32_t above = (uint32_t)(own[OWN_SAMPLES] > lowest) << OWN_SAMPLES;
    uint32_t rare = 0;
    UNROLL
    for (uint32_t i = 0; i < OWN_SAMPLES; i += 4) {
        const float4 quad = *(GLOBAL const float4 *)(own + i);
        const float four[4] = {quad.x, quad.y, quad.z, quad.w};
        UNROLL
        for (uint32_t j = 0; j < 4; j++) {
            if (four[j] > lowest)
                above |= 1U << (i + j);
            if ((fabs(four[j] - lowest) <= near) | (fabs(four[j] - lowest) >= far))
                rare |= 1U << (i + j);
        }
    }
    if (local_index() < JITTER_TARGETS)
        outer[local_index()] = 0;
    group_barrier();
    for (; rare != 0; rare ^= 0x80000000U >> leading_zeros(rare)) {
        const uint32_t index = first + 31 - leading_zeros(rare);
        const uint32_t key = key_of(bits_of_float(samples[index]));
        if (index >= search.count)
            continue;
        if (key < lower.low || key >= upper.low)
            atomic_add_u32(&outer[key >= upper.low], 1U);
        count_in_bin(counts, lower, key);
        count_in_bin(counts + HISTOGRAM, upper, key);
        if (!is_clean(samples, index, lowest, highest))
            atomic_or_u32(&findings->unusual, 1U);
    }
    uint32_t bits = (above ^ above >> 1) & ((1U << OWN_SAMPLES) - 1);
    uint32_t total = 0;
    uint32_t rank = group_scan(shared, JITTER_GROUP, count_ones(bits), &total);
    GLOBAL float2 *pairs = (GLOBAL float2 *)(slots + (size_t)group_index() * JITTER_TILE);
    for (; bits != 0 && total <= SLOT_EDGES; bits &= bits - 1, rank++) {
        const uint32_t place = 31 - leading_zeros(bits & (0 - bits));
        const float2 pair = {own[place], own[place + 1]};
        pairs[rank] = pair;
        ((GLOBAL uint16_t *)(pairs + SLOT_EDGES))[rank] =
            (uint16_t)(local_index() * OWN_SAMPLES + place);
    }
    if (local_index() > 0)
        return;
    counts[JITTER_TARGETS * HISTOGRAM + group_index()] = total;
    atomic_add_u32(&counts[0], outer[0]);
    atomic_add_u32(&counts[HISTOGRAM], 0 - outer[1]);
    if (total > SLOT_EDGES)
        atomic_or_u32(&findings->unusual, 1U);
}

/* A thread for each bin of each target. */
KERNEL(JITTER_GROUP)
void jitter_pick(GLOBAL const uint32_t *RESTRICT sums, GLOBAL struct jitter_findings *findings,
                 struct jitter_search search) {
    const uint32_t number = (uint32_t)global_index() / JITTER_BINS;
    const uint32_t bin = (uint32_t)global_index() % JITTER_BINS;
    const uint32_t rank = number ? search.ranks[1] : search.ranks[0];
    const uint32_t target = search.first_target + number;
    GLOBAL const uint32_t *own = sums + number * HISTOGRAM;
    if (own[1 + bin] - own[0] <= rank && rank < own[2 + bin] - own[0]) {
        findings->keys[target] = findings->ranges[target].low + bin;
        findings->found[target] = 1;
    }
    if (global_index() == 0 && target == 0)
        findings->edges =
            sums[JITTER_TARGETS * HISTOGRAM + search.tiles] - sums[JITTER_TARGETS * HISTOGRAM];
}

FUNCTION uint64_t time_of_pair(GLOBAL const float *samples, uint32_t place, float2 kept,
                               float threshold) {
    float pair[2] = {kept.x, kept.y};
    if (kept.x <= threshold && kept.y <= threshold) {
        place += kept.y > kept.x ? 1 : ~0U;
        pair[0] = samples[place];
        pair[1] = samples[place + 1];
    }
    return ((uint64_t)place << JITTER_TICK_BITS) + ticks_between(pair[0], pair[1], threshold);
}

/* Lists the low 32 bits of the edges' times. A thread's loads are all in flight at once. */
KERNEL(JITTER_GROUP)
void jitter_resolve(GLOBAL const float *RESTRICT samples, GLOBAL const uint32_t *RESTRICT slots,
                    GLOBAL const uint32_t *RESTRICT sums, GLOBAL struct jitter_findings *findings,
                    GLOBAL uint32_t *RESTRICT times, struct jitter_search search) {
    enum { THREADS = JITTER_GROUP / JITTER_TILES_IN_GROUP, AT_ONCE = 5 };
    const uint32_t tile =
        (group_count() - 1 - group_index()) * JITTER_TILES_IN_GROUP + local_index() / THREADS;
    GLOBAL const uint32_t *starts = sums + JITTER_TARGETS * HISTOGRAM;
    const uint32_t start = starts[min(tile, search.tiles)] - starts[0];
    const uint32_t count = starts[min(tile + 1, search.tiles)] - starts[0] - start;
    const uint32_t edges = findings->edges;
    const float threshold = middle_of(findings->keys[0], findings->keys[1]);
    if (findings->unusual | !findings->found[0] | !findings->found[1] | (edges > search.most_edges))
        return;
    GLOBAL const float2 *pairs = (GLOBAL const float2 *)(slots + (size_t)tile * JITTER_TILE);
    for (uint32_t first = local_index() % THREADS; first < count; first += AT_ONCE * THREADS) {
        float2 kept[AT_ONCE];
        uint32_t places[AT_ONCE];
        UNROLL
        for (uint32_t i = 0; i < AT_ONCE; i++) {
            kept[i] = pairs[min(first + i * THREADS, count - 1)];
            places[i] = ((
                GLOBAL const uint16_t *)(pairs + SLOT_EDGES))[min(first + i * THREADS, count - 1)];
        }
        UNROLL
        for (uint32_t i = 0; i < AT_ONCE; i++) {
            const uint32_t edge = start + first + i * THREADS;
            if (first + i * THREADS >= count)
                break;
            const uint64_t time =
                time_of_pair(samples, tile * JITTER_TILE + places[i], kept[i], threshold);
            times[edge] = (uint32_t)time;
            if (edge == 0 || edge + 1 == edges)
                findings->ends[edge > 0] = time;
        }
    }
}
