/* One job as launches. The host reads back a few numbers between them. */
#pragma once

#include "benchmarks/workload.h"

enum {
    SAMPLES,
    DRAWN,
    HISTOGRAMS,
    RANGES,
    BITMAP,
    PLACES,
    TOTALS,
    STARTS,
    SCRATCH,
    TIMES,
    GAPS,
    PARTIAL_SUMS,
    SUMS,
    ERRORS,
    RECOVERED
};

/* The buffer RECOVERED: what a job has found. Times are in samples. */
struct recovered_clock {
    double origin, unit_interval;
    size_t edges;
    float low, high;
};

void jitter_plan(const struct problem *problem, const struct variant *variant,
                 const struct device_info *device, struct plan *plan);
void jitter_reset(struct job *job);
void jitter_run(struct job *job);
