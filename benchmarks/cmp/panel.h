/* The semblance panel of one gather: velocity across, time down. */
#pragma once

#include "benchmarks/problem.h"

/* The colours are the reference's semblance. The dots are a device's picks, at its clear peaks. */
bool cmp_draw_panel(const struct problem *problem, size_t gather, const float *semblance,
                    const float *velocity, const char *path, struct error *error);
