/* The ceilings are cases like any other, so they are tuned, checked and sampled by the same code.
 * Their one setting is `elements`, a multiple of CEILING_BLOCK. */
#pragma once

#include "benchmarks/workload.h"

extern const struct bench_case ceiling_cases[CEILING_COUNT];
