/* What all kernels share, on the CPU and the GPU alike. */
#pragma once

#include "benchmarks/mjpeg/arguments.h"

/* JFIF's weights in 15 bits. The offset of chroma rounds the sums of four pixels, halves down. */
#define LUMA_RED 9798
#define LUMA_GREEN 19235
#define LUMA_BLUE 3735
#define LUMA_OFFSET 16384
#define CB_RED (-5529)
#define CB_GREEN (-10855)
#define CR_GREEN (-13720)
#define CR_BLUE (-2664)
#define CHROMA_OWN 16384
#define CHROMA_OFFSET (128 * 131072 + 65535)

struct rgb {
    int red, green, blue;
};

FUNCTION uint32_t luma_of(struct rgb pixel) {
    return (uint32_t)(LUMA_RED * pixel.red + LUMA_GREEN * pixel.green + LUMA_BLUE * pixel.blue +
                      LUMA_OFFSET) >>
           15;
}

FUNCTION uint32_t cb_of(struct rgb sum) {
    return (uint32_t)(CB_RED * sum.red + CB_GREEN * sum.green + CHROMA_OWN * sum.blue +
                      CHROMA_OFFSET) >>
           17;
}

FUNCTION uint32_t cr_of(struct rgb sum) {
    return (uint32_t)(CHROMA_OWN * sum.red + CR_GREEN * sum.green + CR_BLUE * sum.blue +
                      CHROMA_OFFSET) >>
           17;
}

FUNCTION struct rgb rgb_add(struct rgb a, struct rgb b) {
    const struct rgb sum = {a.red + b.red, a.green + b.green, a.blue + b.blue};
    return sum;
}

FUNCTION uint32_t at_most(uint32_t value, uint32_t limit) {
    return value < limit ? value : limit;
}

/* Where an MCU is. Those that fill up a frame's last segment lie below the frame. */
struct place {
    GLOBAL const uint8_t *frame;
    uint32_t x, y;
};

FUNCTION struct place place_of(GLOBAL const uint8_t *frames, struct mjpeg_layout layout,
                               uint32_t segment, uint32_t mcu) {
    const uint32_t number = segment % layout.segments * MJPEG_MCUS + mcu;
    const struct place place = {frames + (size_t)(segment / layout.segments) * layout.height *
                                             layout.pitch,
                                number % layout.mcus_across * 16, number / layout.mcus_across * 16};
    return place;
}

/* Both repeat the frame's edges. */
FUNCTION GLOBAL const uint8_t *row_at(struct place place, struct mjpeg_layout layout,
                                      uint32_t down) {
    return place.frame + (size_t)at_most(place.y + down, layout.height - 1) * layout.pitch;
}

FUNCTION struct rgb pixel_at(struct place place, struct mjpeg_layout layout, uint32_t across,
                             uint32_t down) {
    GLOBAL const uint8_t *bytes =
        row_at(place, layout, down) + 3 * at_most(place.x + across, layout.width - 1);
    const struct rgb pixel = {bytes[0], bytes[1], bytes[2]};
    return pixel;
}

FUNCTION uint32_t mcus_in(struct mjpeg_layout layout, uint32_t segment) {
    return at_most(layout.mcus - segment % layout.segments * MJPEG_MCUS, MJPEG_MCUS);
}

/* Diagonals are walked down and up in turn. */
FUNCTION int zigzag_position(int row, int column) {
    const int diagonal = row + column;
    const int along = diagonal % 2 ? row : column;
    return diagonal < 8 ? diagonal * (diagonal + 1) / 2 + along
                        : 64 - (15 - diagonal) * (16 - diagonal) / 2 + along - (diagonal - 7);
}

struct symbol {
    uint32_t bits, length;
};

/* `codes` is a table's entry for this run of zeros and a value of size 0. A macro, because OpenCL
 * has no pointer to both global and local memory. */
#define SYMBOL_FOR(codes, value) symbol_of((codes)[size_of(value)], value)

FUNCTION uint32_t size_of(int value) {
    return 32 - leading_zeros((uint32_t)(value < 0 ? -value : value));
}

FUNCTION struct symbol symbol_of(uint32_t entry, int value) {
    const uint32_t value_bits = (uint32_t)(value - (value < 0)) & ((1U << size_of(value)) - 1);
    const struct symbol symbol = {entry >> MJPEG_LENGTH_BITS | value_bits,
                                  entry % (1U << MJPEG_LENGTH_BITS)};
    return symbol;
}

FUNCTION uint32_t header_before(struct mjpeg_layout layout, uint32_t segment) {
    return segment % layout.segments == 0 ? layout.header_bytes : 0;
}

FUNCTION uint32_t size_in_stream(struct mjpeg_layout layout, uint32_t segment,
                                 uint32_t stuffed_bytes) {
    return header_before(layout, segment) + stuffed_bytes + 2;
}

/* The scan may wrap around; differences within a frame do not. */
FUNCTION GLOBAL uint8_t *start_in_stream(GLOBAL uint8_t *streams, GLOBAL const uint32_t *offsets,
                                         struct mjpeg_layout layout, uint32_t segment) {
    const uint32_t frame = segment / layout.segments;
    return streams + (size_t)frame * layout.stream_bytes +
           (offsets[segment] - offsets[frame * layout.segments]);
}

/* A restart marker, or the end of the image. */
FUNCTION void put_marker(GLOBAL uint8_t *out, struct mjpeg_layout layout, uint32_t segment) {
    const uint32_t number = segment % layout.segments;
    out[0] = 0xFF;
    out[1] = (uint8_t)(number + 1 == layout.segments ? 0xD9 : 0xD0 + number % 8);
}
