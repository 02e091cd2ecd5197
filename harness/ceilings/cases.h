/* The ceilings are cases like any other, so they are tuned, checked and sampled by the same code.
 * Their setting `elements` is a multiple of CEILING_BLOCK, or for a cache of CEILING_CHUNK. */
#pragma once

#include "benchmarks/workload.h"

extern const struct bench_case ceiling_cases[CEILING_COUNT];

bool ceiling_counts_flops(enum ceiling ceiling);
