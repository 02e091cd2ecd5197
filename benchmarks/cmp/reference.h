/* Semblance in double precision, straight from its definition. */
#pragma once

#include "benchmarks/cmp/survey.h"

struct coherence {
    double semblance, stack;
};

struct coherence cmp_coherence(const struct problem *problem, size_t gather, size_t sample,
                               double velocity);

/* Loads the samples, and finds the best semblance at every output time. */
bool cmp_solve(const struct problem *problem, struct error *error);
