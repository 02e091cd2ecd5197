/* The CMP problem: traces grouped into gathers, from a file or synthetic. */
#pragma once

#include "benchmarks/formats/seismic.h"
#include "benchmarks/problem.h"

enum {
    CMP_GATHERS,
    CMP_TRACES,
    CMP_SAMPLES,
    CMP_DT,
    CMP_VELOCITIES,
    CMP_VMIN,
    CMP_VMAX,
    CMP_WINDOW
};

struct gather {
    int32_t cdp;
    size_t first_trace, fold;
    double delay_seconds;
};

struct trace {
    int32_t cdp;
    size_t gather;
    size_t position; /* in the file */
    double offset_metres;
};

/* In `problem->data`. Gathers are in rising CDP order. */
struct survey {
    struct seismic_file file; /* zeroed for synthetic data */
    size_t gather_count, trace_count, sample_count;
    size_t largest_fold;
    double interval_seconds;
    struct gather *gathers;
    struct trace *traces;
};

struct gather_summary {
    double peak;        /* the largest magnitude of a sample */
    double mean_square; /* of the samples */
    double stack_peak;  /* the largest magnitude of the reference's stack */
};

/* The parts of `problem->shared`. */
struct cmp_shared {
    struct gather_summary *summaries; /* [gather] */
    double *best_semblance;           /* [gather][sample] */
    float *samples;                   /* [trace][sample] */
};

bool cmp_define(struct problem *problem, struct error *error);
void cmp_release(struct problem *problem);
struct cmp_shared cmp_shared(const struct problem *problem);

/* Decodes or synthesises a gather's samples, and measures their peak and mean square. */
void cmp_load_gather(const struct problem *problem, size_t index);

double cmp_velocity_step(const struct problem *problem);

static inline double cmp_velocity(const struct problem *problem, size_t index) {
    return problem->values[CMP_VMIN] + (double)index * cmp_velocity_step(problem);
}
