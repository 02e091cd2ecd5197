/* From pixels to quantised coefficients, in local memory. Part of gpu.cl.
 *
 * A group takes a segment. Four threads convert each MCU's colours; then every thread transforms a
 * block in its registers. Threads are in the order of the coefficients' buffer, so a warp holds the
 * same block of 32 MCUs. The samples and then the coefficients use the same memory. */
#include "benchmarks/mjpeg/element.h"

typedef float lanes;
#include "benchmarks/mjpeg/fast_dct.h"

#define SEGMENT_VECTORS (64 * MJPEG_BLOCKS / 8)

/* Of one of a block's 16 words of samples. The four threads of an MCU write to different banks. */
FUNCTION uint32_t sample_word(uint32_t block, uint32_t mcu, uint32_t word) {
    return word * MJPEG_BLOCKS + block * MJPEG_MCUS +
           (mcu + 8 * (word % 2) + 16 * (block % 2)) % MJPEG_MCUS;
}

/* Four pixels. */
struct packed_pixels {
    uint32_t words[3];
};

FUNCTION struct packed_pixels load_pixels(struct place place, struct mjpeg_layout layout,
                                          uint32_t down) {
    GLOBAL const uint32_t *words =
        (GLOBAL const uint32_t *)(row_at(place, layout, down) + 3 * place.x);
    const struct packed_pixels pixels = {{words[0], words[1], words[2]}};
    return pixels;
}

FUNCTION struct rgb unpack_pixel(struct packed_pixels pixels, int i) {
    int parts[3];
    UNROLL
    for (int part = 0; part < 3; part++)
        parts[part] = (int)(pixels.words[(3 * i + part) / 4] >> (3 * i + part) % 4 * 8 & 255);
    const struct rgb pixel = {parts[0], parts[1], parts[2]};
    return pixel;
}

/* Two rows of a quarter of an MCU's width. `place` is that quarter's. */
FUNCTION void convert_rows(LOCAL uint32_t *samples, struct place place, struct mjpeg_layout layout,
                           uint32_t pair, const struct packed_pixels *loaded, bool at_edge) {
    const uint32_t mcu = local_index() / 4;
    const uint32_t quarter = local_index() % 4;
    struct rgb sums[2] = {{0, 0, 0}, {0, 0, 0}};
    UNROLL
    for (uint32_t row = 2 * pair, i = 0; i < 2; row++, i++) {
        uint32_t luma = 0;
        UNROLL
        for (int x = 0; x < 4; x++) {
            const struct rgb pixel =
                at_edge ? pixel_at(place, layout, x, row) : unpack_pixel(loaded[i], x);
            luma |= luma_of(pixel) << 8 * x;
            sums[x / 2] = rgb_add(sums[x / 2], pixel);
        }
        samples[sample_word(row / 8 * 2 + quarter / 2, mcu, row % 8 * 2 + quarter % 2)] = luma;
    }
    LOCAL uint16_t *halves = (LOCAL uint16_t *)samples + quarter % 2;
    halves[2 * sample_word(4, mcu, 2 * pair + quarter / 2)] =
        (uint16_t)(cb_of(sums[0]) | cb_of(sums[1]) << 8);
    halves[2 * sample_word(5, mcu, 2 * pair + quarter / 2)] =
        (uint16_t)(cr_of(sums[0]) | cr_of(sums[1]) << 8);
}

FUNCTION void convert_quarter(LOCAL uint32_t *samples, GLOBAL const uint8_t *frames,
                              struct mjpeg_layout layout) {
    struct place place = place_of(frames, layout, group_index(), local_index() / 4);
    place.x += local_index() % 4 * 4;
    struct packed_pixels loaded[16];
    if (place.x + 4 > layout.width) {
        for (uint32_t pair = 0; pair < 8; pair++)
            convert_rows(samples, place, layout, pair, loaded, true);
        return;
    }
    UNROLL
    for (uint32_t row = 0; row < 16; row++)
        loaded[row] = load_pixels(place, layout, row);
    UNROLL
    for (uint32_t pair = 0; pair < 8; pair++)
        convert_rows(samples, place, layout, pair, &loaded[2 * pair], false);
}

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
        values[i] = (float)(words[i / 4] >> i % 4 * 8 & 255);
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
            const int value =
                round_to_int((values[8 * row + column] - (k == 0 ? DC_OFFSET : 0)) * gains[column]);
            ((LOCAL int16_t *)memory)[k * MJPEG_BLOCKS + local_index()] = (int16_t)value;
            if (k > 0 && value != 0)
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
