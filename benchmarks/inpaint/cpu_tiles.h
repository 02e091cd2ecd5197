/* Up to INPAINT_DEPTH steps on a tile's holes, in a core's own cache. Part of cpu.c.
 *
 * A thread lists the holes of a region: the tile, and a halo that holds all that can reach it. So
 * memory is passed over once, however many the steps. Errors enter at the region's edge, and come
 * one pixel nearer with each step. */
#pragma once

#include "backends/cpu/dialect.h"
#include "backends/cpu/simd.h"
#include "benchmarks/inpaint/cpu_region.h"
#include "benchmarks/inpaint/element.h"
#include "benchmarks/inpaint/keys.h"

#include <string.h>

/* Its place in the image, whose rows and columns it may overhang. */
struct tile {
    struct inpaint_image image;
    int left, top; /* of the region */
    size_t holes;
};

KERNEL_INLINE int column_of(const struct tile *tile, uint32_t place) {
    return tile->left + (int)(place % PLACE_PITCH);
}

KERNEL_INLINE int row_of(const struct tile *tile, uint32_t place) {
    return tile->top + (int)(place / PLACE_PITCH) - 1;
}

KERNEL_INLINE size_t position_of(const struct tile *tile, uint32_t place) {
    return (size_t)row_of(tile, place) * tile->image.pitch + (size_t)column_of(tile, place);
}

/* The 64 bits from a column that lies in the middle of a word. */
KERNEL_INLINE uint64_t bits_from(const uint32_t *row, int column, uint32_t words) {
    const uint32_t first = (uint32_t)(column + INPAINT_WORD) / INPAINT_WORD - 1;
    uint64_t parts[3];
    UNROLL
    for (uint32_t i = 0; i < 3; i++)
        parts[i] = first + i < words ? row[first + i] : 0;
    return parts[0] >> 16 | parts[1] << 16 | parts[2] << 48;
}

/* It writes beyond the last place, so that the usual word needs no branch. */
KERNEL_INLINE void list_holes(const uint32_t *bitmap, struct tile *tile, struct region *region) {
    enum { AT_ONCE = 6 };
    const uint32_t words = tile->image.pitch / INPAINT_WORD;
    const uint32_t unreached = INPAINT_DEPTH - tile->image.steps;
    size_t count = 1;
    for (uint32_t row = 0; row < REGION_HEIGHT; row++) {
        const uint32_t y = (uint32_t)tile->top + row;
        region->row_starts[row] = (uint32_t)count;
        if (y >= tile->image.height || row < unreached || row >= REGION_HEIGHT - unreached)
            continue;
        simd_prefetch(bitmap + (size_t)y * words, (size_t)(tile->left + REGION_WIDTH + 256) / 8);
        for (uint32_t x = 0; x < REGION_WIDTH; x += 64) {
            uint64_t bits = bits_from(bitmap + (size_t)y * words, tile->left + (int)x, words);
            uint32_t *next = region->places + count;
            count += (size_t)__builtin_popcountll(bits);
            do {
                UNROLL
                for (int i = 0; i < AT_ONCE; i++, bits &= bits - 1)
                    *next++ = (row + 1) * PLACE_PITCH + x +
                              (uint32_t)__builtin_ctzll(bits | (uint64_t)1 << 63);
            } while (bits != 0);
        }
    }
    region->row_starts[REGION_HEIGHT] = (uint32_t)count;
    tile->holes = count - 1;
    for (size_t hole = 1; hole < count; hole++)
        region->numbers[region->places[hole]] = (uint16_t)hole;
    memset(region->links + count, 0, F32_LANES * sizeof *region->links);
}

/* A product, where a choice would be a branch that cannot be predicted. */
KERNEL_INLINE float if_known(bool is_known, float pixel) {
    static const float factors[] = {0, 1};
    return factors[is_known] * pixel;
}

/* Links each hole, and sets what its known neighbours add at every step. Holes are too far apart
 * for the hardware's prefetcher, so their pixels are asked for `ahead` holes early. */
KERNEL_INLINE void link_holes(const struct tile *tile, const float *plane, size_t ahead,
                              bool at_border, struct region *region) {
    const struct inpaint_image image = tile->image;
    for (size_t hole = 1; hole <= tile->holes; hole++) {
        const float *later =
            plane + position_of(tile, region->places[size_min(hole + ahead, tile->holes)]);
        UNROLL
        for (int row = -1; row <= 1; row++)
            simd_prefetch(later, (size_t)row * image.pitch * sizeof *plane);
        const uint32_t place = region->places[hole];
        const bool has_north = !at_border || row_of(tile, place) > 0;
        const bool has_south = !at_border || row_of(tile, place) + 1 < (int)image.height;
        const bool has_west = !at_border || column_of(tile, place) > 0;
        const bool has_east = !at_border || column_of(tile, place) + 1 < (int)image.width;
        const uint16_t *own = region->numbers + place;
        const struct link link = {own[has_north ? -PLACE_PITCH : 0],
                                  own[has_south ? PLACE_PITCH : 0]};
        const bool west = own[-1] != KNOWN;
        const bool east = own[1] != KNOWN;
        const float *pixel = plane + position_of(tile, place);
        region->links[hole] = link;
        region->flags[hole] =
            (uint8_t)(west * WEST | east * EAST | (6 - has_west - has_east) << WEIGHT_SHIFT);
        region->sources[hole] =
            if_known(link.north == KNOWN, *(pixel - (has_north ? image.pitch : 0))) +
            if_known(link.south == KNOWN, pixel[has_south ? image.pitch : 0]) +
            (if_known(has_west & !west, *(pixel - has_west)) +
             if_known(has_east & !east, pixel[has_east]));
    }
}

/* In whole vectors, so it may spoil values beyond the last. */
KERNEL_INLINE void step_holes(const struct region *region, struct range holes, const float *in,
                              float *out) {
    for (size_t hole = holes.begin; hole < holes.end; hole += F32_LANES) {
        vf32 across = {0};
        UNROLL
        for (int lane = 0; lane < F32_LANES; lane++)
            across[lane] =
                in[region->links[hole + lane].north] + in[region->links[hole + lane].south];
        const vi32 flag = simd_widen_bytes(region->flags + hole);
        const vf32 along = (vf32)((vi32)simd_load(in + hole - 1) & ((flag & WEST) != 0)) +
                           (vf32)((vi32)simd_load(in + hole + 1) & ((flag & EAST) != 0));
        const vf32 own = simd_to_float(flag >> WEIGHT_SHIFT) * simd_load(in + hole) +
                         simd_load(region->sources + hole);
        simd_store(out + hole, (across + (along + own)) * 0.125F);
    }
}

/* Of the tile's rows, and so many more on either side. */
KERNEL_INLINE struct range holes_within(const struct region *region, uint32_t rows) {
    return (struct range){region->row_starts[INPAINT_DEPTH - rows],
                          region->row_starts[REGION_HEIGHT - INPAINT_DEPTH + rows]};
}

KERNEL_INLINE void diffuse_channel(const struct cpu_call *call, const struct tile *tile,
                                   size_t channel) {
    const struct inpaint_image image = tile->image;
    struct region *region = call->scratch;
    const float *plane = (const float *)call->buffers[0] + channel * plane_size(image);
    const float *before = (const float *)call->buffers[1] + channel * plane_size(image);
    float *after = (float *)call->buffers[2] + channel * plane_size(image);
    const float mean = ((const float *)call->buffers[4])[channel] / image.known;
    const size_t ahead = (size_t)call->constants[KEY_AHEAD];
    if (tile->left > 0 && tile->top > 0 && tile->left + REGION_WIDTH < (int)image.width &&
        tile->top + REGION_HEIGHT < (int)image.height)
        link_holes(tile, plane, ahead, false, region);
    else
        link_holes(tile, plane, ahead, true, region);
    for (size_t hole = 1; image.is_first && hole <= tile->holes; hole++)
        region->values[0][hole] = mean;
    for (size_t hole = 1; !image.is_first && hole <= tile->holes; hole++)
        region->values[0][hole] = before[position_of(tile, region->places[hole])];
    for (uint32_t step = 0; step < image.steps; step++)
        step_holes(region, holes_within(region, image.steps - 1 - step), region->values[step % 2],
                   region->values[1 - step % 2]);
    const struct range own = holes_within(region, 0);
    for (size_t hole = own.begin; hole < own.end; hole++) {
        const uint32_t place = region->places[hole];
        if (place % PLACE_PITCH - REGION_LEFT < CPU_TILE_WIDTH)
            after[position_of(tile, place)] = region->values[image.steps % 2][hole];
    }
}

static void inpaint_tiles(const struct cpu_call *call) {
    enum { PIECE = 2 };
    struct tile tile = {*(const struct inpaint_image *)call->arguments};
    struct region *region = call->scratch;
    const size_t across = size_divide_up(tile.image.width, CPU_TILE_WIDTH);
    const size_t count = across * size_divide_up(tile.image.height, CPU_TILE_HEIGHT);
    memset(region->numbers, KNOWN, sizeof region->numbers);
    region->values[0][KNOWN] = region->values[1][KNOWN] = 0;
    for (struct range tiles = {0}; cpu_has_item(call, count, PIECE, &tiles); tiles.begin++) {
        tile.left = (int)(tiles.begin % across) * CPU_TILE_WIDTH - REGION_LEFT;
        tile.top = (int)(tiles.begin / across) * CPU_TILE_HEIGHT - INPAINT_DEPTH;
        list_holes(call->buffers[3], &tile, region);
        for (size_t channel = 0; channel < tile.image.channels; channel++)
            diffuse_channel(call, &tile, channel);
        for (size_t hole = 1; hole <= tile.holes; hole++)
            region->numbers[region->places[hole]] = KNOWN;
    }
}
