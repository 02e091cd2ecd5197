/* The statistics of a change. All values are logarithms of rates. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* A variance with fewer degrees of freedom says too little to be used. */
enum { LEAST_FREEDOM = 4 };

struct shift {
    double change; /* positive is better */
    double error;  /* its standard error */
    size_t freedom;
    double allowance; /* so much of the change may be the host's, beyond chance */
};

/* One row in one run, in which several processes may have measured it. */
struct run_summary {
    size_t rounds;        /* 0 for a run that takes no part */
    double mean, squares; /* of those; the squares are about the mean */
    double scatter;       /* the standard deviation of one round's samples */
    double samples;       /* in a round */
};

/* Some earlier runs, and all from `since` to `end`. */
struct run_groups {
    const struct run_summary *runs;
    const size_t *before;
    size_t before_count, since, end;
    size_t slopes;    /* that were fitted to these values */
    bool is_shared;   /* the host is, so even rounds that agree say little of another day */
    double allowance; /* for a shift whose variance rests on samples alone */
};

/* From the first group to the second, by a model with a random effect for each run. */
struct shift shift_between_runs(const struct run_groups *groups);

/* The mean of the first group, weighted as for that. */
double shift_level(const struct run_groups *groups);

/* From the differences of rounds in which both were measured side by side. It sorts them. */
struct shift shift_of_pairs(double *differences, size_t count);

enum trend { TREND_SAME, TREND_FASTER, TREND_SLOWER, TREND_INCONCLUSIVE };

/* `threshold` is the least effect, as a share. A change counts only if chance would give it in
 * fewer than 1 of 20 whole comparisons, each of which makes so many `tests`. */
enum trend trend_of(struct shift shift, double threshold, size_t tests);

/* Half of the 95 % interval. */
double shift_margin(struct shift shift);
