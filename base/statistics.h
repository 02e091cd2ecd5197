/* The median with its interval, which assumes no distribution, and Student's t. */
#pragma once

#include <stddef.h>

enum { MAX_SAMPLES = 400, LEAST_SAMPLES_FOR_INTERVAL = 6 };

struct samples {
    size_t count;
    double values[MAX_SAMPLES];
};

/* `low` and `high` cover the true median at least 95 % of the time. What is unknown is NaN. */
struct estimate {
    double median, low, high;
};

struct estimate estimate_median(const struct samples *samples);

/* The interval's longer side as a fraction of the median; infinite without an interval. */
double estimate_spread(struct estimate estimate);

/* It leaves the values sorted. NaN if there are none. */
double median_of(double *values, size_t count);

/* Student's t: the multiple of a standard error that chance exceeds, to either side, with
 * probability `risk`. */
double student_limit(size_t freedom, double risk);
