/* The naive encoder: each stage makes a pass over memory, one element at a time. For the CPU and
 * the GPU alike. `samples` has 64 bytes for each block, in coding order. */
#pragma once

#include "benchmarks/mjpeg/element.h"

/* 2 x 2 pixels, of which an MCU has 64. */
FUNCTION void convert_square(GLOBAL const uint8_t *frames, GLOBAL uint8_t *samples,
                             struct mjpeg_layout layout, size_t square) {
    const size_t mcu = square / 64;
    const struct place place =
        place_of(frames, layout, (uint32_t)(mcu / MJPEG_MCUS), mcu % MJPEG_MCUS);
    GLOBAL uint8_t *blocks = samples + mcu * MJPEG_MCU_BLOCKS * 64;
    struct rgb sum = {0, 0, 0};
    for (uint32_t i = 0; i < 4; i++) {
        const uint32_t x = square % 8 * 2 + i % 2;
        const uint32_t y = square % 64 / 8 * 2 + i / 2;
        const struct rgb pixel = pixel_at(place, layout, x, y);
        blocks[(y / 8 * 2 + x / 8) * 64 + y % 8 * 8 + x % 8] = (uint8_t)luma_of(pixel);
        sum = rgb_add(sum, pixel);
    }
    blocks[4 * 64 + square % 64] = (uint8_t)cb_of(sum);
    blocks[5 * 64 + square % 64] = (uint8_t)cr_of(sum);
}

/* Of its first coefficient; the others follow MJPEG_BLOCKS apart. */
FUNCTION size_t coefficient_index(size_t block) {
    return block / MJPEG_BLOCKS * 64 * MJPEG_BLOCKS + block % MJPEG_MCU_BLOCKS * MJPEG_MCUS +
           block % MJPEG_BLOCKS / MJPEG_MCU_BLOCKS;
}

FUNCTION void transform_block(GLOBAL const uint8_t *samples,
                              GLOBAL const struct mjpeg_tables *tables,
                              GLOBAL int16_t *coefficients, size_t block) {
    float rows[8][8];
    for (int y = 0; y < 8; y++) {
        for (int u = 0; u < 8; u++) {
            rows[y][u] = 0;
            for (int x = 0; x < 8; x++)
                rows[y][u] += tables->basis[u][x] * (float)(samples[block * 64 + 8 * y + x] - 128);
        }
    }
    for (int v = 0; v < 8; v++) {
        for (int u = 0; u < 8; u++) {
            float sum = 0;
            for (int y = 0; y < 8; y++)
                sum += tables->basis[v][y] * rows[y][u];
            coefficients[coefficient_index(block) + zigzag_position(v, u) * MJPEG_BLOCKS] =
                (int16_t)round_to_int(sum /
                                      tables->steps[block % MJPEG_MCU_BLOCKS >= 4][8 * v + u]);
        }
    }
}

struct byte_writer {
    GLOBAL uint8_t *slot;
    uint32_t length, stuffing;
    uint64_t pending;
    uint32_t pending_bits;
};

FUNCTION void write_bytes(struct byte_writer *writer, struct symbol symbol) {
    writer->pending = writer->pending << symbol.length | symbol.bits;
    for (writer->pending_bits += symbol.length; writer->pending_bits >= 8;
         writer->pending_bits -= 8) {
        const uint8_t byte = (uint8_t)(writer->pending >> (writer->pending_bits - 8));
        writer->slot[writer->length++] = byte;
        writer->stuffing += byte == 0xFF;
    }
}

FUNCTION void code_segment(GLOBAL const int16_t *coefficients,
                           GLOBAL const struct mjpeg_tables *tables, GLOBAL uint8_t *slots,
                           GLOBAL uint32_t *lengths, GLOBAL uint32_t *sizes,
                           struct mjpeg_layout layout, uint32_t segment) {
    struct byte_writer writer = {slots + (size_t)segment * layout.slot_bytes, 0, 0, 0, 0};
    int previous[3] = {0, 0, 0};
    for (uint32_t i = 0; i < mcus_in(layout, segment) * MJPEG_MCU_BLOCKS; i++) {
        const uint32_t component = i % MJPEG_MCU_BLOCKS < 4 ? 0 : i % MJPEG_MCU_BLOCKS - 3;
        GLOBAL const uint32_t *codes = tables->codes[component > 0];
        GLOBAL const int16_t *block =
            coefficients + coefficient_index((size_t)segment * MJPEG_BLOCKS + i);
        write_bytes(&writer, SYMBOL_FOR(codes + MJPEG_DC_CODES, block[0] - previous[component]));
        previous[component] = block[0];
        int run = 0;
        for (int k = 1; k < 64; k++, run++) {
            if (block[k * MJPEG_BLOCKS] == 0)
                continue;
            for (; run >= 16; run -= 16)
                write_bytes(&writer, symbol_of(codes[MJPEG_SIXTEEN_ZEROS], 0));
            write_bytes(&writer, SYMBOL_FOR(codes + 16 * run, block[k * MJPEG_BLOCKS]));
            run = -1;
        }
        if (run > 0)
            write_bytes(&writer, symbol_of(codes[MJPEG_END_OF_BLOCK], 0));
    }
    const struct symbol padding = {0x7F, 7};
    write_bytes(&writer, padding);
    lengths[segment] = writer.length;
    sizes[segment] = size_in_stream(layout, segment, writer.length + writer.stuffing);
}

FUNCTION void stuff_segment(GLOBAL const uint8_t *slots, GLOBAL const uint32_t *lengths,
                            GLOBAL const uint32_t *offsets,
                            GLOBAL const struct mjpeg_tables *tables, GLOBAL uint8_t *streams,
                            struct mjpeg_layout layout, uint32_t segment) {
    GLOBAL const uint8_t *slot = slots + (size_t)segment * layout.slot_bytes;
    GLOBAL uint8_t *out = start_in_stream(streams, offsets, layout, segment);
    for (uint32_t i = 0; i < header_before(layout, segment); i++)
        *out++ = tables->header[i];
    for (uint32_t i = 0; i < lengths[segment]; i++) {
        *out++ = slot[i];
        if (slot[i] == 0xFF)
            *out++ = 0;
    }
    put_marker(out, layout, segment);
}
