/* The ceilings are cases like any other, so they are tuned, checked and sampled by the same code.
 * Their setting `elements` is a multiple of CEILING_BLOCK, or for a cache of CEILING_CHUNK. */
#pragma once

#include "benchmarks/workload.h"

extern const struct bench_case ceiling_cases[CEILING_COUNT];

bool ceiling_counts_flops(enum ceiling ceiling);

static inline bool is_matrix_ceiling(const struct bench_case *bench) {
    return bench >= &ceiling_cases[CEILING_MATRIX_FP64] &&
           bench <= &ceiling_cases[CEILING_MATRIX_BF16];
}
