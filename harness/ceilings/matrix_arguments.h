/* What the driver passes to the CPU kernels of the matrix ceilings. */
#pragma once

#include <stdint.h>

/* Whether this compiler knows AVX512-BF16 and AMX. */
#if defined(__x86_64__) &&                                                                         \
    ((defined(__clang_major__) && __clang_major__ >= 12) || (defined(__GNUC__) && __GNUC__ >= 11))
#define HAS_MATRIX_INSTRUCTIONS 1
#else
#define HAS_MATRIX_INSTRUCTIONS 0
#endif

/* What multiplies matrices. The first takes tf32 and bf16 as fp32. */
enum matrix_engine { BY_VECTORS, BY_PAIRS, BY_TILES, BY_LIBRARY };

/* On a CPU, B is in panels of MATRIX_DEPTH rows of so many bytes, in which bf16 has two depths side
 * by side. Each product is added up so many times, so that its factors are in the first cache. */
#define MATRIX_PANEL_BYTES 128
#define MATRIX_ROWS 96
#define MATRIX_DEPTH 128
#define MATRIX_REPEATS 64

struct matrix_arguments {
    uint32_t panels;
};
