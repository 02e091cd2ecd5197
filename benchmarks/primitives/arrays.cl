/* The GPU kernels behind primitives.h. A thread takes consecutive items of its group's tile. */
#include "benchmarks/primitives/arguments.h"
#include "benchmarks/primitives/group.cl"

#define PRIMITIVE_ITEMS (PRIMITIVE_TILE / PRIMITIVE_GROUP)

struct thread_items {
    uint32_t first, values[PRIMITIVE_ITEMS];
    uint32_t before, tile_total; /* sums within the tile */
};

FUNCTION struct thread_items scan_tile(LOCAL uint32_t *shared, GLOBAL const uint32_t *items,
                                       uint32_t tile, struct primitive_extent extent) {
    struct thread_items own;
    own.first = tile * PRIMITIVE_TILE + local_index() * PRIMITIVE_ITEMS;
    uint32_t sum = 0;
    UNROLL
    for (uint32_t i = 0; i < PRIMITIVE_ITEMS; i++) {
        own.values[i] = own.first + i < extent.count ? items[own.first + i] : 0;
        sum += extent.is_bitmap ? count_ones(own.values[i]) : own.values[i];
    }
    own.before = group_scan(shared, PRIMITIVE_GROUP, sum, &own.tile_total);
    return own;
}

FUNCTION void store_sums(GLOBAL uint32_t *sums, struct thread_items own, uint32_t start,
                         uint32_t end) {
    uint32_t sum = start + own.before;
    UNROLL
    for (uint32_t i = 0; i < PRIMITIVE_ITEMS; i++) {
        if (own.first + i < end)
            sums[own.first + i] = sum;
        sum += own.values[i];
    }
}

KERNEL(PRIMITIVE_GROUP)
void scan_totals(GLOBAL const uint32_t *items, GLOBAL uint32_t *totals,
                 struct primitive_extent extent) {
    LOCAL_ARRAY uint32_t shared[GROUP_SCRATCH(PRIMITIVE_GROUP)];
    const uint32_t total = scan_tile(shared, items, group_index(), extent).tile_total;
    if (local_index() == 0)
        totals[group_index()] = total;
}

KERNEL(PRIMITIVE_GROUP) void scan_starts(GLOBAL uint32_t *totals, struct primitive_extent extent) {
    LOCAL_ARRAY uint32_t shared[GROUP_SCRATCH(PRIMITIVE_GROUP)];
    uint32_t start = 0;
    for (uint32_t tile = 0; tile * PRIMITIVE_TILE < extent.count; tile++) {
        const struct thread_items own = scan_tile(shared, totals, tile, extent);
        store_sums(totals, own, start, extent.count);
        start += own.tile_total;
    }
}

KERNEL(PRIMITIVE_GROUP)
void scan_tiles(GLOBAL const uint32_t *numbers, GLOBAL const uint32_t *starts,
                GLOBAL uint32_t *sums, struct primitive_extent extent) {
    LOCAL_ARRAY uint32_t shared[GROUP_SCRATCH(PRIMITIVE_GROUP)];
    store_sums(sums, scan_tile(shared, numbers, group_index(), extent), starts[group_index()],
               extent.count + 1);
}

KERNEL(PRIMITIVE_GROUP)
void compact_tiles(GLOBAL const uint32_t *bitmap, GLOBAL const uint32_t *starts,
                   GLOBAL uint32_t *ranks, GLOBAL uint32_t *list, struct primitive_extent extent) {
    LOCAL_ARRAY uint32_t shared[GROUP_SCRATCH(PRIMITIVE_GROUP)];
    const struct thread_items own = scan_tile(shared, bitmap, group_index(), extent);
    uint32_t rank = starts[group_index()] + own.before;
    UNROLL
    for (uint32_t i = 0; i < PRIMITIVE_ITEMS; i++) {
        if (own.first + i <= extent.count)
            ranks[own.first + i] = rank;
        for (uint32_t bits = own.values[i]; bits != 0; bits &= bits - 1)
            list[rank++] = 32 * (own.first + i) + 31 - leading_zeros(bits & (0 - bits));
    }
}

/* Each thread's sum is compensated, as Kahan's is. */
KERNEL(PRIMITIVE_GROUP)
void reduce_rows(GLOBAL const float *values, GLOBAL float *sums, struct primitive_extent extent) {
    LOCAL_ARRAY float shared[GROUP_SCRATCH(PRIMITIVE_GROUP)];
    float sum = 0;
    float excess = 0;
    for (uint32_t i = local_index(); i < extent.count; i += PRIMITIVE_GROUP) {
        const float addend = values[(size_t)group_index() * extent.count + i] - excess;
        const float next = sum + addend;
        excess = (next - sum) - addend;
        sum = next;
    }
    sum = group_sum(shared, PRIMITIVE_GROUP, sum);
    if (local_index() == 0)
        sums[group_index()] = sum;
}
