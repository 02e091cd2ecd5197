/* Hardware and software events of the cpu device's threads, counted in passes of their own. */
#pragma once

#include "harness/measure/prepared_job.h"

enum { MAX_COUNTERS = 32 };

/* Which events are counted in which pass. It is found once for a run, by really counting. */
struct counter_plan {
    size_t count, passes;
    bool chosen; /* by the user */
    struct planned_counter {
        const char *event;
        size_t pass;       /* from 1; 0 if it cannot be counted */
        const char *cause; /* why not */
    } items[MAX_COUNTERS];
    size_t metric_count; /* for the kernels of a card; 0 unless the user chose counters */
    const char *metrics[MAX_COUNTERS];
    const char *library;
    struct error missing; /* why nothing, or no hardware event, can be counted; or empty */
};

/* `names` is the value of --counters, or NULL for the usual events. */
bool counters_choose(struct counter_plan *plan, const char *names, struct error *error);

/* Finds the passes, in a child process. */
void counters_probe(struct counter_plan *plan);

/* For one job, summed over the threads, in the plan's order; NaN where there is no count. */
struct counts {
    size_t jobs; /* in each pass; 0 if nothing was tried */
    double values[MAX_COUNTERS];
    const char *left_out; /* why no pass was made; or NULL */
};

bool counters_measure(struct prepared_job *prepared, const struct counter_plan *plan, size_t jobs,
                      struct counts *counts, struct error *error);

/* Of the processes that `run` starts and waits for. If it is NULL, there is no time for passes. */
bool counters_measure_children(const struct counter_plan *plan, void (*run)(void *context),
                               void *context, struct counts *counts, struct error *error);

/* NaN unless both were counted. */
double instructions_per_cycle(const struct counter_plan *plan, const struct counts *counts);
