/* A synthetic line: hyperbolic reflections that speed up with depth, under band-limited noise. */
#pragma once

#include "benchmarks/cmp/survey.h"

/* Fills the survey's lists, whose counts are set. Folds lie within two of their mean. */
void synthetic_geometry(struct survey *survey);

void synthetic_trace(const struct survey *survey, size_t trace, float *samples);
