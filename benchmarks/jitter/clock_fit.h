/* From the edges' times to the clock, and each edge's error against it. */
#pragma once

#include "benchmarks/jitter/driver.h"

struct clock_fit {
    struct job *job;
    bool is_short;    /* TIMES has 32 bits for each, and there are no GAPS */
    uint64_t ends[2]; /* the caller sets them */
    struct jitter_clock clock;
};

struct clock_fit clock_fit_start(struct job *job, size_t edges, bool is_short);

/* Queues the counting, which leaves each tile's first count in STARTS, and then the last edge's. */
void clock_fit_queue_count(const struct clock_fit *fit);

/* Sets the unit interval that edges are counted by. */
void clock_fit_count_by(struct clock_fit *fit, double ticks);

/* By the short gap, and then by the mean that this gives. Returns the last edge's count. */
double clock_fit_count_twice(struct clock_fit *fit, double short_gap);

/* Leaves the errors in ERRORS. False if short times cannot hold them. */
bool clock_fit_finish(struct clock_fit *fit, double total, struct recovered_clock *found);
