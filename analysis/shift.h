/* The statistics of a change. All values are logarithms of rates. */
#pragma once

#include <stddef.h>

struct shift {
    double change; /* positive is better */
    double error;  /* its standard error */
    size_t freedom;
};

/* Between separate runs. `scatter` is the standard deviation of samples within a run. From it comes
 * a cautious guess at that between runs, which gives way to what the earlier runs show. */
struct shift shift_between_runs(const double *earlier, size_t count, double now, double scatter);

/* From the differences of rounds in which both were measured side by side. */
struct shift shift_of_pairs(const double *differences, size_t count);

enum trend { TREND_SAME, TREND_FASTER, TREND_SLOWER, TREND_INCONCLUSIVE };

/* `threshold` is the least effect, as a share. A change counts only if chance would give it in
 * fewer than 1 of 20 whole comparisons, each of which makes so many `tests`. */
enum trend trend_of(struct shift shift, double threshold, size_t tests);

/* Half of the 95 % interval. */
double shift_margin(struct shift shift);
