/* One job as launches. The host reads back a few numbers between them. */
#pragma once

#include "benchmarks/workload.h"

#include "benchmarks/jitter/arguments.h"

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
    RECOVERED,
    FINDINGS
};

enum { HISTOGRAM_LENGTH = JITTER_TARGETS * (JITTER_BINS + 1) };

/* Of the two levels, and of the short gap. */
extern const size_t jitter_percents[JITTER_GAP_TARGET + 1];

#define JITTER_LAUNCH(job, kernel, buffers, arguments, groups, group_size)                         \
    job_launch(job, buffers,                                                                       \
               (struct launch){kernel,                                                             \
                               {0},                                                                \
                               &(arguments),                                                       \
                               sizeof(arguments),                                                  \
                               groups,                                                             \
                               group_size,                                                         \
                               HISTOGRAM_LENGTH * sizeof(uint32_t)})

static inline float value_of_key(uint32_t key) {
    const union {
        uint32_t bits;
        float value;
    } number = {key >> 31 ? key & INT32_MAX : ~key};
    return number.value;
}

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
