/* The median and its interval, with no assumption about the distribution. */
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
