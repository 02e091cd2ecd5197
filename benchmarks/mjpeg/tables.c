#include "benchmarks/mjpeg/tables.h"

#include "base/sizes.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include <jpeglib.h>

void mjpeg_zigzag(uint8_t places[64]) {
    for (int diagonal = 0, position = 0; diagonal < 15; diagonal++) {
        for (int i = 0; i <= diagonal; i++) {
            const int row = diagonal % 2 ? i : diagonal - i;
            if (row < 8 && diagonal - row < 8)
                places[position++] = (uint8_t)(8 * row + diagonal - row);
        }
    }
}

static double fast_dct_gain(int frequency) {
    return frequency == 0 ? sqrt(8) : 4 * cos(frequency * M_PI / 16);
}

static void make_quantiser(const JQUANT_TBL *table, float steps[64], float gains[64]) {
    for (int i = 0; i < 64; i++) {
        steps[i] = table->quantval[i];
        gains[i] = (float)(1 / (table->quantval[i] * fast_dct_gain(i / 8) * fast_dct_gain(i % 8)));
    }
}

/* Codes of each length count up from where the shorter ones ended. Returns the number of symbols.
 */
static size_t make_codes(const JHUFF_TBL *table, uint32_t *entries) {
    size_t count = 0;
    for (uint32_t length = 1, code = 0; length <= 16; length++, code *= 2) {
        for (int i = 0; i < table->bits[length]; i++, code++) {
            const uint32_t symbol = table->huffval[count++];
            entries[symbol] = code << symbol % 16 << MJPEG_LENGTH_BITS | (length + symbol % 16);
        }
    }
    return count;
}

#define PUT(next, ...)                                                                             \
    mempcpy(next, (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))
#define TWO_BYTES(value) (uint8_t)((value) >> 8), (uint8_t)(value)

static uint8_t *put_quantiser(uint8_t *next, uint8_t number, const JQUANT_TBL *table) {
    uint8_t places[64];
    mjpeg_zigzag(places);
    next = PUT(next, 0xFF, 0xDB, 0, 67, number);
    for (int i = 0; i < 64; i++)
        *next++ = (uint8_t)table->quantval[places[i]];
    return next;
}

static uint8_t *put_codes(uint8_t *next, uint8_t kind_and_number, const JHUFF_TBL *table,
                          uint32_t *entries) {
    const size_t count = make_codes(table, entries);
    next = PUT(next, 0xFF, 0xC4, TWO_BYTES(19 + count), kind_and_number);
    return mempcpy(mempcpy(next, table->bits + 1, 16), table->huffval, count);
}

void mjpeg_make_tables(int quality, struct mjpeg_layout *layout, struct mjpeg_tables *tables) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&jpeg);
    jpeg.in_color_space = JCS_RGB;
    jpeg.input_components = 3;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, quality, TRUE);

    *tables = (struct mjpeg_tables){0};
    for (int u = 0; u < 8; u++) {
        for (int x = 0; x < 8; x++)
            tables->basis[u][x] =
                (float)(cos((2 * x + 1) * u * M_PI / 16) * (u ? 0.5 : sqrt(0.125)));
    }
    uint8_t *next = PUT(tables->header, 0xFF, 0xD8, 0xFF, 0xE0, 0, 16, 'J', 'F', 'I', 'F', 0, 1, 1,
                        0, 0, 1, 0, 1, 0, 0);
    for (uint8_t i = 0; i < 2; i++) {
        make_quantiser(jpeg.quant_tbl_ptrs[i], tables->steps[i], tables->gains[i]);
        next = put_quantiser(next, i, jpeg.quant_tbl_ptrs[i]);
    }
    next = PUT(next, 0xFF, 0xC0, 0, 17, 8, TWO_BYTES(layout->height), TWO_BYTES(layout->width), 3,
               1, 0x22, 0, 2, 0x11, 1, 3, 0x11, 1);
    for (uint8_t i = 0; i < 2; i++) {
        next = put_codes(next, i, jpeg.dc_huff_tbl_ptrs[i], tables->codes[i] + MJPEG_DC_CODES);
        next = put_codes(next, 0x10 | i, jpeg.ac_huff_tbl_ptrs[i], tables->codes[i]);
    }
    next = PUT(next, 0xFF, 0xDD, 0, 4, TWO_BYTES(MJPEG_MCUS));
    next = PUT(next, 0xFF, 0xDA, 0, 12, 3, 1, 0x00, 2, 0x11, 3, 0x11, 0, 63, 0);
    layout->header_bytes = (uint32_t)(next - tables->header);
    jpeg_destroy_compress(&jpeg);
}

static size_t bits_of(const uint32_t *codes, size_t symbol) {
    return codes[symbol] % (1U << MJPEG_LENGTH_BITS);
}

/* In bits. longest[k] is the most for a block up to a non-zero coefficient k. An AC coefficient of
 * 8-bit samples is at most 1020 before it is divided by its step. */
static size_t longest_block(const float steps[64], const uint32_t *codes) {
    uint8_t places[64];
    mjpeg_zigzag(places);
    size_t longest[64] = {bits_of(codes, MJPEG_DC_CODES + 11)};
    size_t most = 0;
    for (size_t k = 1; k < 64; k++) {
        const long largest = lroundf(1021 / steps[places[k]]);
        for (size_t size = 1; largest >> (size - 1) > 0; size++) {
            for (size_t run = 0; run < k; run++)
                longest[k] =
                    size_max(longest[k], longest[k - 1 - run] +
                                             run / 16 * bits_of(codes, MJPEG_SIXTEEN_ZEROS) +
                                             bits_of(codes, run % 16 * 16 + size));
        }
        most = size_max(most, longest[k]);
    }
    return most + bits_of(codes, MJPEG_END_OF_BLOCK);
}

size_t mjpeg_longest_segment(const struct mjpeg_tables *tables) {
    const size_t mcu = 4 * longest_block(tables->steps[0], tables->codes[0]) +
                       2 * longest_block(tables->steps[1], tables->codes[1]);
    return size_divide_up(MJPEG_MCUS * mcu, 8);
}
