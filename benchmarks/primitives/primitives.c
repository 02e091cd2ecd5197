#include "benchmarks/primitives/primitives.h"

#include "base/sizes.h"
#include "benchmarks/primitives/arguments.h"

/* With room for the item that takes the total. */
static size_t tile_count(size_t count) {
    return count / PRIMITIVE_TILE + 1;
}

size_t primitive_scratch_bytes(size_t count) {
    return tile_count(count) * sizeof(uint32_t);
}

static void launch(struct job *job, const char *kernel, const int *buffers,
                   struct primitive_extent extent, size_t groups) {
    job_launch(job, buffers,
               (struct launch){kernel, {0}, &extent, sizeof extent, groups, PRIMITIVE_GROUP});
}

/* Leaves in `scratch` the sum before each tile. No group waits on another. */
static void find_tile_starts(struct job *job, int items, int scratch,
                             struct primitive_extent extent) {
    const size_t tiles = tile_count(extent.count);
    launch(job, "scan_totals", BUFFERS(items, scratch), extent, tiles);
    launch(job, "scan_starts", BUFFERS(scratch), (struct primitive_extent){(uint32_t)tiles}, 1);
}

void primitive_scan(struct job *job, int numbers, int sums, int scratch, size_t count) {
    const struct primitive_extent extent = {(uint32_t)count};
    find_tile_starts(job, numbers, scratch, extent);
    launch(job, "scan_tiles", BUFFERS(numbers, scratch, sums), extent, tile_count(count));
}

void primitive_compact(struct job *job, int bitmap, int ranks, int list, int scratch,
                       size_t words) {
    const struct primitive_extent extent = {(uint32_t)words, .is_bitmap = 1};
    find_tile_starts(job, bitmap, scratch, extent);
    launch(job, "compact_tiles", BUFFERS(bitmap, scratch, ranks, list), extent, tile_count(words));
}

void primitive_reduce(struct job *job, int values, int sums, size_t rows, size_t length) {
    launch(job, "reduce_rows", BUFFERS(values, sums),
           (struct primitive_extent){(uint32_t)length, (uint32_t)rows}, rows);
}
