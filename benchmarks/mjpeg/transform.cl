/* From pixels to quantised coefficients, in local memory. Part of gpu.cl.
 *
 * A group takes a segment. Four threads convert each MCU's colours; then every thread transforms a
 * block in its registers. Threads are in the order of the coefficients' buffer, so a warp holds the
 * same block of 32 MCUs. The samples and then the coefficients use the same memory. */
#include "benchmarks/mjpeg/element.h"

typedef float lanes;
#include "benchmarks/mjpeg/fast_dct.h"

#define SEGMENT_VECTORS (64 * MJPEG_BLOCKS / 8)

FUNCTION uint32_t own_segment(struct mjpeg_layout layout) {
    return layout.first_segment + group_index();
}

/* Of one of a block's 16 words of samples. The four threads of an MCU write to different banks. */
FUNCTION uint32_t sample_word(uint32_t block, uint32_t mcu, uint32_t word) {
    return word * MJPEG_BLOCKS + block * MJPEG_MCUS +
           (mcu + 8 * (word % 2) + 16 * (block % 2)) % MJPEG_MCUS;
}

/* Four pixels. */
struct packed_pixels {
    uint32_t words[3];
};

/* For an MCU at the frame's right edge. */
FUNCTION struct packed_pixels gather_pixels(struct place place, struct mjpeg_layout layout,
                                            uint32_t down) {
    struct packed_pixels pixels = {{0, 0, 0}};
    UNROLL
    for (uint32_t i = 0; i < 12; i++)
        pixels.words[i / 4] |=
            (uint32_t)row_at(place, layout,
                             down)[3 * at_most(place.x + i / 3, layout.width - 1) + i % 3]
            << i % 4 * 8;
    return pixels;
}

/* Adds the weighted colours of `count` pixels from `first`, two bytes at a time. */
FUNCTION int weigh_pixels(struct packed_pixels pixels, int first, int count, struct rgb weights,
                          int sum) {
    const int of_byte[3] = {weights.red, weights.green, weights.blue};
    UNROLL
    for (int i = 3 * first / 2 * 2; i < 3 * (first + count); i += 2)
        sum = weigh_bytes(pixels.words[i / 4], i % 4, i >= 3 * first ? of_byte[i % 3] : 0,
                          i + 1 < 3 * (first + count) ? of_byte[(i + 1) % 3] : 0, sum);
    return sum;
}

FUNCTION uint32_t luma_word(struct packed_pixels pixels) {
    const struct rgb weights = {LUMA_RED, LUMA_GREEN, LUMA_BLUE};
    uint32_t doubled[4];
    UNROLL
    for (int x = 0; x < 4; x++)
        doubled[x] = 2 * (uint32_t)weigh_pixels(pixels, x, 1, weights, LUMA_OFFSET);
    return pick_bytes(pick_bytes(doubled[0], doubled[1], 0x62),
                      pick_bytes(doubled[2], doubled[3], 0x62), 0x5410);
}

FUNCTION uint16_t chroma_pair(const struct packed_pixels *rows, struct rgb weights) {
    uint32_t halved[2];
    UNROLL
    for (int x = 0; x < 2; x++)
        halved[x] =
            (uint32_t)weigh_pixels(rows[1], 2 * x, 2, weights,
                                   weigh_pixels(rows[0], 2 * x, 2, weights, CHROMA_OFFSET)) >>
            1;
    return (uint16_t)pick_bytes(halved[0], halved[1], 0x62);
}

/* Two rows of a quarter of an MCU's width. */
FUNCTION void convert_rows(LOCAL uint32_t *samples, uint32_t pair,
                           const struct packed_pixels *rows) {
    const uint32_t mcu = local_index() / 4;
    const uint32_t quarter = local_index() % 4;
    const struct rgb cb = {CB_RED, CB_GREEN, CHROMA_OWN};
    const struct rgb cr = {CHROMA_OWN, CR_GREEN, CR_BLUE};
    UNROLL
    for (uint32_t row = 2 * pair, i = 0; i < 2; row++, i++)
        samples[sample_word(quarter / 2, mcu, quarter % 2) + row / 8 * 2 * MJPEG_MCUS +
                row % 8 * 2 * MJPEG_BLOCKS] = luma_word(rows[i]);
    LOCAL uint16_t *halves = (LOCAL uint16_t *)(samples + 2 * pair * MJPEG_BLOCKS) + quarter % 2;
    halves[2 * sample_word(4, mcu, quarter / 2)] = chroma_pair(rows, cb);
    halves[2 * sample_word(5, mcu, quarter / 2)] = chroma_pair(rows, cr);
}

FUNCTION void convert_quarter(LOCAL uint32_t *samples, GLOBAL const uint8_t *frames,
                              struct mjpeg_layout layout) {
    struct place place = place_of(frames, layout, own_segment(layout), local_index() / 4);
    place.x += local_index() % 4 * 4;
    if (place.x + 4 > layout.width) {
        for (uint32_t pair = 0; pair < 8; pair++) {
            const struct packed_pixels rows[2] = {gather_pixels(place, layout, 2 * pair),
                                                  gather_pixels(place, layout, 2 * pair + 1)};
            convert_rows(samples, pair, rows);
        }
        return;
    }
    GLOBAL const uint8_t *top = row_at(place, layout, 0) + 3 * place.x;
    const uint32_t last = layout.height - 1 - at_most(place.y, layout.height - 1);
    struct packed_pixels loaded[16];
    UNROLL
    for (uint32_t row = 0; row < 16; row++) {
        GLOBAL const uint32_t *words =
            (GLOBAL const uint32_t *)(top + (size_t)at_most(row, last) * layout.pitch);
        UNROLL
        for (uint32_t i = 0; i < 3; i++)
            loaded[row].words[i] = words[i];
    }
    UNROLL
    for (uint32_t pair = 0; pair < 8; pair++)
        convert_rows(samples, pair, &loaded[2 * pair]);
}

/* Conversions between integers and floats are slow. A byte within the bits of SAMPLE_BIAS is added
 * to it, and a sum with ROUNDING_BIAS has the nearest integer in its low bits. */
#define SAMPLE_BIAS 32768.0F
#define ROUNDING_BIAS 12582912.0F

/* Returns which of this thread's AC coefficients are not zero: position k is bit 63 - k. */
FUNCTION uint64_t transform_segment(LOCAL uint4 *memory, GLOBAL const uint8_t *frames,
                                    GLOBAL const struct mjpeg_tables *tables,
                                    struct mjpeg_layout layout) {
    LOCAL uint32_t *samples = (LOCAL uint32_t *)memory;
    if (local_index() < 4 * MJPEG_MCUS)
        convert_quarter(samples, frames, layout);
    group_barrier();
    const uint32_t block = local_index() / MJPEG_MCUS;
    uint32_t words[16];
    UNROLL
    for (uint32_t i = 0; i < 16; i++)
        words[i] = samples[sample_word(block, local_index() % MJPEG_MCUS, i)];
    group_barrier();

    float values[64];
    UNROLL
    for (int i = 0; i < 64; i++)
        values[i] = float_of_bits(
            pick_bytes(words[i / 4], bits_of_float(SAMPLE_BIAS), 0x7604 + i % 4 * 16));
    UNROLL
    for (int column = 0; column < 8; column++)
        fast_dct(values + column, 8);
    uint32_t present[2] = {0, 0};
    UNROLL
    for (int row = 0; row < 8; row++) {
        fast_dct(values + 8 * row, 1);
        GLOBAL const float4 *gain_row = (GLOBAL const float4 *)tables->gains[block >= 4] + 2 * row;
        const float4 left = gain_row[0];
        const float4 right = gain_row[1];
        const float gains[8] = {left.x, left.y, left.z, left.w, right.x, right.y, right.z, right.w};
        UNROLL
        for (int column = 0; column < 8; column++) {
            const int k = zigzag_position(row, column);
            const float rounded =
                fma(values[8 * row + column] - (k == 0 ? DC_OFFSET + 64 * SAMPLE_BIAS : 0),
                    gains[column], ROUNDING_BIAS);
            ((LOCAL uint16_t *)memory)[k * MJPEG_BLOCKS + local_index()] =
                (uint16_t)bits_of_float(rounded);
            if (k > 0 && rounded != ROUNDING_BIAS)
                present[k / 32] |= 0x80000000u >> k % 32;
        }
    }
    group_barrier();
    return (uint64_t)present[0] << 32 | present[1];
}

KERNEL(MJPEG_BLOCKS)
void mjpeg_colour_dct(GLOBAL const uint8_t *RESTRICT frames,
                      GLOBAL const struct mjpeg_tables *RESTRICT tables,
                      GLOBAL uint4 *RESTRICT coefficients, struct mjpeg_layout layout) {
    LOCAL_ARRAY uint4 memory[SEGMENT_VECTORS];
    transform_segment(memory, frames, tables, layout);
    UNROLL
    for (uint32_t i = 0; i < SEGMENT_VECTORS; i += MJPEG_BLOCKS)
        coefficients[(size_t)group_index() * SEGMENT_VECTORS + i + local_index()] =
            memory[i + local_index()];
}
