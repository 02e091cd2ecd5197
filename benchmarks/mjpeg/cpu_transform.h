/* From pixels to quantised coefficients on a CPU, with an MCU in each lane of a vector. The pixels
 * are transposed once as they are loaded; the transform and the zigzag order then need no shuffle.
 */
#pragma once

#include "backends/cpu/dialect.h"
#include "backends/cpu/simd.h"

#include "benchmarks/mjpeg/element.h"

#include <string.h>

typedef vf32 lanes;
#include "benchmarks/mjpeg/fast_dct.h"

enum { MCU_ROW_BYTES = 16 * 3, BATCH_ROW_BYTES = F32_LANES * MCU_ROW_BYTES };

/* F32_LANES consecutive MCUs. To stay in the first-level cache, block b has its samples at b + 1,
 * and its coefficients at b. */
struct batch {
    union {
        vf32 samples[64];      /* each row transformed */
        vi32 coefficients[64]; /* in zigzag order */
    } blocks[MJPEG_MCU_BLOCKS + 1];
    vu32 present[MJPEG_MCU_BLOCKS][2]; /* bit k: the AC coefficient k is not zero */
};

struct batch_pixels {
    const uint8_t *first;
    size_t pitch;
};

/* MCUs that lie side by side inside the frame are read in place, and others are copied together. */
KERNEL_INLINE struct batch_pixels find_pixels(const uint8_t *frames, struct mjpeg_layout layout,
                                              uint32_t segment, uint32_t mcu,
                                              uint8_t copy[16][BATCH_ROW_BYTES]) {
    const struct place first = place_of(frames, layout, segment, mcu);
    if (first.x + 16 * F32_LANES <= layout.width && first.y + 16 <= layout.height)
        return (struct batch_pixels){row_at(first, layout, 0) + 3 * first.x, layout.pitch};
    for (uint32_t lane = 0; lane < F32_LANES; lane++) {
        const struct place place = place_of(frames, layout, segment, mcu + lane);
        const uint32_t inside = at_most(layout.width - place.x, 16);
        for (uint32_t y = 0; y < 16; y++) {
            const uint8_t *row = row_at(place, layout, y) + 3 * place.x;
            uint8_t *out = &copy[y][lane * MCU_ROW_BYTES];
            memcpy(out, row, MCU_ROW_BYTES);
            for (uint32_t x = inside; x < 16; x++)
                memcpy(out + 3 * x, row + 3 * (inside - 1), 3);
        }
    }
    return (struct batch_pixels){copy[0], BATCH_ROW_BYTES};
}

/* In pairs of 16 bits. Green's partner is whatever followed the pixel. */
struct pixel_pairs {
    vi32 red_blue, green;
};

KERNEL_INLINE struct pixel_pairs pixel_from(const vi32 *words, int x) {
    const int word = 3 * x / 4;
    const int shift = 3 * x % 4 * 8;
    vu32 pixel = (vu32)words[word] >> shift;
    if (shift > 8)
        pixel |= (vu32)words[word + 1] << (32 - shift);
    return (struct pixel_pairs){(vi32)(pixel & 0x00FF00FF), (vi32)(pixel >> 8 & 0x00FF00FF)};
}

KERNEL_INLINE vf32 weigh(struct pixel_pairs pixel, int red, int green, int blue, int offset,
                         int shift) {
    return simd_to_float((simd_weigh_pairs(pixel.red_blue, red, blue) +
                          simd_weigh_pairs(pixel.green, green, 0) + offset) >>
                         shift);
}

/* Adds the row's pixels to `sums` in twos, or starts them. */
KERNEL_INLINE void convert_row(const uint8_t *row, struct batch *batch, int y,
                               struct pixel_pairs sums[8], bool adds) {
    vi32 words[12];
    UNROLL
    for (int i = 0; i < 12; i += 4)
        simd_load_transposed(row + 4 * i, MCU_ROW_BYTES, words + i);
    UNROLL
    for (int half = 0; half < 2; half++) {
        vf32 luma[8];
        UNROLL
        for (int x = 0; x < 8; x++) {
            const struct pixel_pairs pixel = pixel_from(words, 8 * half + x);
            luma[x] = weigh(pixel, LUMA_RED, LUMA_GREEN, LUMA_BLUE, LUMA_OFFSET, 15);
            struct pixel_pairs *sum = &sums[4 * half + x / 2];
            *sum = adds || x % 2 ? (struct pixel_pairs){sum->red_blue + pixel.red_blue,
                                                        sum->green + pixel.green}
                                 : pixel;
        }
        fast_dct(luma, 1);
        UNROLL
        for (int x = 0; x < 8; x++)
            batch->blocks[1 + y / 8 * 2 + half].samples[y % 8 * 8 + x] = luma[x];
    }
}

KERNEL_INLINE void convert_batch(struct batch_pixels pixels, struct batch *batch) {
    for (int y = 0; y < 16; y += 2) {
        const uint8_t *row = pixels.first + y * pixels.pitch;
        UNROLL
        for (size_t ahead = BATCH_ROW_BYTES; ahead < 2L * BATCH_ROW_BYTES; ahead += CACHE_LINE) {
            simd_prefetch(row, ahead);
            simd_prefetch(row, ahead + pixels.pitch);
        }
        struct pixel_pairs sums[8];
        convert_row(row, batch, y, sums, false);
        convert_row(row + pixels.pitch, batch, y + 1, sums, true);
        vf32 *cb = &batch->blocks[1 + 4].samples[4 * y];
        vf32 *cr = &batch->blocks[1 + 5].samples[4 * y];
        UNROLL
        for (int x = 0; x < 8; x++)
            cb[x] = weigh(sums[x], CB_RED, CB_GREEN, CHROMA_OWN, CHROMA_OFFSET, 17);
        fast_dct(cb, 1);
        UNROLL
        for (int x = 0; x < 8; x++)
            cr[x] = weigh(sums[x], CHROMA_OWN, CR_GREEN, CR_BLUE, CHROMA_OFFSET, 17);
        fast_dct(cr, 1);
    }
}

KERNEL_INLINE void quantise_block(const vf32 *restrict samples, const float *restrict gains,
                                  vi32 *restrict coefficients, vu32 *restrict present) {
    vu32 found[2] = {{0}};
    UNROLL
    for (int column = 0; column < 8; column++) {
        vf32 values[8];
        UNROLL
        for (int row = 0; row < 8; row++)
            values[row] = samples[8 * row + column];
        fast_dct(values, 1);
        if (column == 0)
            values[0] -= DC_OFFSET;
        UNROLL
        for (int row = 0; row < 8; row++) {
            const int k = zigzag_position(row, column);
            coefficients[k] = simd_round(values[row] * gains[8 * row + column]);
            if (k > 0)
                found[k / 32] |= (vu32)(coefficients[k] != 0) & 1U << k % 32;
        }
    }
    present[0] = found[0];
    present[1] = found[1];
}

KERNEL_INLINE void transform_batch(const struct cpu_call *call, uint32_t segment, uint32_t mcu,
                                   struct batch *batch) {
    const struct mjpeg_layout *layout = call->arguments;
    const struct mjpeg_tables *tables = call->buffers[1];
    uint8_t copy[16][BATCH_ROW_BYTES];
    convert_batch(find_pixels(call->buffers[0], *layout, segment, mcu, copy), batch);
    for (int block = 0; block < MJPEG_MCU_BLOCKS; block++)
        quantise_block(batch->blocks[block + 1].samples, tables->gains[block >= 4],
                       batch->blocks[block].coefficients, batch->present[block]);
}
