/* Matrix products on a CPU. A task is a panel of B, for all rows of A. */
#pragma once

#include "backends/cpu/simd.h"
#include "harness/ceilings/keys.h"
#include "harness/ceilings/matrix_arguments.h"

struct panel {
    const char *a, *b;
    char *c;
    size_t c_pitch; /* in bytes */
};

/* A block's sums are two vectors wide, and fill most of the registers. */
enum { BLOCK_ROWS = VECTOR_REGISTERS == 32 ? 12 : 6 };

/* `word` is what a lane holds of A or B, `spread` gives it to all lanes, and `add` adds the product
 * of two vectors to a third. */
#define MULTIPLY_PANEL(vector, word, depth, spread, add)                                           \
    for (size_t block = 0; block < (size_t)MATRIX_ROWS * MATRIX_PANEL_BYTES;                       \
         block += (size_t)BLOCK_ROWS * 2 * VECTOR_BYTES) {                                         \
        const size_t left = block / ((size_t)MATRIX_ROWS * 2 * VECTOR_BYTES) * 2 * VECTOR_BYTES;   \
        const size_t top = block / (2UL * VECTOR_BYTES) % MATRIX_ROWS;                             \
        vector sums[BLOCK_ROWS][2] = {{{0}}};                                                      \
        for (size_t step = 0; step < (size_t)MATRIX_REPEATS * (depth); step++) {                   \
            const word *a = (const word *)panel.a + top * (depth) + step % (depth);                \
            const vector *b =                                                                      \
                (const vector *)(panel.b + step % (depth)*MATRIX_PANEL_BYTES + left);              \
            UNROLL                                                                                 \
            for (size_t i = 0; i < 2UL * BLOCK_ROWS; i++)                                          \
                sums[i / 2][i % 2] =                                                               \
                    add(spread(a[i / 2 * (depth)]), b[i % 2], sums[i / 2][i % 2]);                 \
        }                                                                                          \
        UNROLL                                                                                     \
        for (size_t i = 0; i < 2UL * BLOCK_ROWS; i++)                                              \
            ((vector *)(panel.c + (top + i / 2) * panel.c_pitch + left))[i % 2] =                  \
                sums[i / 2][i % 2];                                                                \
    }

#define SPREAD_FP64(value) ((value) - (vf64){0})

static void multiply_fp64(struct panel panel) {
    MULTIPLY_PANEL(vf64, double, MATRIX_DEPTH, SPREAD_FP64, simd_fma_f64)
}

static void multiply_fp32(struct panel panel) {
    MULTIPLY_PANEL(vf32, float, MATRIX_DEPTH, simd_broadcast, simd_fma_f32)
}

#if VECTOR_BYTES == 64 && HAS_MATRIX_INSTRUCTIONS
#define ADD_PAIRS(a, b, sums) _mm512_dpbf16_ps(sums, (__m512bh)(a), (__m512bh)(b))

__attribute__((target("avx512bf16"))) static void multiply_pairs(struct panel panel) {
    MULTIPLY_PANEL(__m512, int32_t, MATRIX_DEPTH / 2, _mm512_set1_epi32, ADD_PAIRS)
}

/* Tiles 0 to 3 hold 32 x 32 sums, 4 and 5 are of A, and 6 and 7 of B. */
__attribute__((target("amx-tile,amx-bf16"))) static void multiply_tiles(struct panel panel) {
    enum { SIDE = 16, ROW = 64, A_PITCH = 2 * MATRIX_DEPTH };
    static const struct {
        uint8_t palette[16];
        uint16_t row_bytes[16];
        uint8_t rows[16];
    } shapes = {{1},
                {ROW, ROW, ROW, ROW, ROW, ROW, ROW, ROW},
                {SIDE, SIDE, SIDE, SIDE, SIDE, SIDE, SIDE, SIDE}};
    _tile_loadconfig(&shapes);
    for (size_t top = 0; top < MATRIX_ROWS; top += 2UL * SIDE) {
        _tile_zero(0);
        _tile_zero(1);
        _tile_zero(2);
        _tile_zero(3);
        for (size_t step = 0; step < MATRIX_REPEATS * A_PITCH / ROW; step++) {
            const char *a = panel.a + top * A_PITCH + step * ROW % A_PITCH;
            const char *b = panel.b + step % (A_PITCH / ROW) * SIDE * MATRIX_PANEL_BYTES;
            _tile_loadd(4, a, A_PITCH);
            _tile_loadd(6, b, MATRIX_PANEL_BYTES);
            _tile_dpbf16ps(0, 4, 6);
            _tile_loadd(7, b + ROW, MATRIX_PANEL_BYTES);
            _tile_dpbf16ps(1, 4, 7);
            _tile_loadd(5, a + (size_t)SIDE * A_PITCH, A_PITCH);
            _tile_dpbf16ps(2, 5, 6);
            _tile_dpbf16ps(3, 5, 7);
        }
        char *c = panel.c + top * panel.c_pitch;
        _tile_stored(0, c, panel.c_pitch);
        _tile_stored(1, c + ROW, panel.c_pitch);
        _tile_stored(2, c + SIDE * panel.c_pitch, panel.c_pitch);
        _tile_stored(3, c + SIDE * panel.c_pitch + ROW, panel.c_pitch);
    }
    _tile_release();
}
#else
#define multiply_pairs NULL
#define multiply_tiles NULL
#endif

static void ceiling_matrices(const struct cpu_call *call) {
    static void (*const engines[])(struct panel) = {
        [BY_VECTORS] = multiply_fp32, [BY_PAIRS] = multiply_pairs, [BY_TILES] = multiply_tiles};
    const int engine = call->constants[KEY_ENGINE];
    const size_t panels = ((const struct matrix_arguments *)call->arguments)->panels;
    const size_t panel_bytes =
        (size_t)MATRIX_PANEL_BYTES * MATRIX_DEPTH / (engine == BY_VECTORS ? 1 : 2);
    for (size_t i; (i = cpu_next_task(call, panels)) < panels;)
        (call->constants[KEY_FP64] ? multiply_fp64 : engines[engine])((struct panel){
            call->buffers[0], (const char *)call->buffers[1] + i * panel_bytes,
            (char *)call->buffers[2] + i * MATRIX_PANEL_BYTES, panels * MATRIX_PANEL_BYTES});
}
