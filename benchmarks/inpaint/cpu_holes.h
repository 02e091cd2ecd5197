/* The work on one hole of the whole image's list. */
#pragma once

#include "backends/cpu/dialect.h"
#include "benchmarks/inpaint/element.h"

/* Each channel's hole values have a zero after them. */
KERNEL_INLINE size_t value_index(struct inpaint_image image, uint32_t channel, uint32_t hole) {
    return (size_t)channel * (image.holes + 1) + hole;
}

KERNEL_INLINE bool is_hole(const uint32_t *bitmap, uint32_t position) {
    return bitmap[position / INPAINT_WORD] >> position % INPAINT_WORD & 1;
}

KERNEL_INLINE uint32_t hole_at(const uint32_t *bitmap, const uint32_t *ranks, uint32_t position,
                               uint32_t otherwise) {
    const uint32_t word = bitmap[position / INPAINT_WORD];
    const uint32_t bit = 1U << position % INPAINT_WORD;
    const uint32_t hole = ranks[position / INPAINT_WORD] + count_ones(word & (bit - 1));
    return word & bit ? hole : otherwise;
}

struct neighbourhood {
    uint32_t positions[4]; /* north, south, west, east; the hole's own if outside the image */
    bool known[4];
    struct inpaint_link link;
    uint8_t flags;
};

KERNEL_INLINE struct neighbourhood look_around(const uint32_t *bitmap, const uint32_t *ranks,
                                               uint32_t position, struct inpaint_image image) {
    const uint32_t y = position / image.pitch;
    const uint32_t x = position % image.pitch;
    const bool has_west = x > 0;
    const bool has_east = x + 1 < image.width;
    struct neighbourhood around;
    around.positions[0] = position - (y > 0 ? image.pitch : 0);
    around.positions[1] = position + (y + 1 < image.height ? image.pitch : 0);
    around.positions[2] = position - has_west;
    around.positions[3] = position + has_east;
    around.link.north = hole_at(bitmap, ranks, around.positions[0], image.holes);
    around.link.south = hole_at(bitmap, ranks, around.positions[1], image.holes);
    around.known[0] = around.link.north == image.holes;
    around.known[1] = around.link.south == image.holes;
    around.known[2] = !is_hole(bitmap, around.positions[2]);
    around.known[3] = !is_hole(bitmap, around.positions[3]);
    around.flags = (uint8_t)((has_west & !around.known[2]) * INPAINT_WEST |
                             (has_east & !around.known[3]) * INPAINT_EAST |
                             (6 - has_west - has_east) << INPAINT_WEIGHT_SHIFT);
    return around;
}

/* Sets what a hole's known neighbours add at every step, and its value after the first step, in
 * which all other neighbours hold the mean. */
KERNEL_INLINE void start_hole(const struct neighbourhood *around, const float *plane, float mean,
                              float *source, float *value) {
    float sum = 0;
    int means = 8;
    UNROLL
    for (int i = 0; i < 4; i++) {
        /* A product, where a choice would be a branch that cannot be predicted. */
        sum += (float)around->known[i] * plane[around->positions[i]];
        means -= around->known[i];
    }
    *source = sum;
    *value = (sum + (float)means * mean) * 0.125F;
}

KERNEL_INLINE float diffuse_hole(const float *values, uint32_t hole, struct inpaint_link link,
                                 uint32_t flags, float source) {
    const float along = (float)(int)(flags & INPAINT_WEST) * values[hole - (hole > 0)] +
                        (float)(int)(flags / INPAINT_EAST & 1) * values[hole + 1];
    const float own = (float)(int)(flags >> INPAINT_WEIGHT_SHIFT) * values[hole] + source;
    return ((values[link.north] + values[link.south]) + (along + own)) * 0.125F;
}
