#include "harness/statistics.h"

#include <math.h>
#include <stdlib.h>

static int ascending(const void *left, const void *right) {
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* The number of samples below the true median is binomial. Returns how many can be dropped from
 * each end while each tail stays within 2.5 %. */
static size_t droppable(size_t count) {
    double probability = pow(0.5, (double)count);
    double tail = probability;
    for (size_t dropped = 0;; dropped++) {
        probability *= (double)(count - dropped) / (double)(dropped + 1);
        tail += probability;
        if (tail > 0.025)
            return dropped;
    }
}

struct estimate estimate_median(const struct samples *samples) {
    const size_t count = samples->count;
    struct estimate estimate = {NAN, NAN, NAN};
    if (count == 0)
        return estimate;
    struct samples sorted = *samples;
    qsort(sorted.values, count, sizeof *sorted.values, ascending);
    estimate.median = (sorted.values[(count - 1) / 2] + sorted.values[count / 2]) / 2;
    if (count >= LEAST_SAMPLES_FOR_INTERVAL) {
        estimate.low = sorted.values[droppable(count)];
        estimate.high = sorted.values[count - 1 - droppable(count)];
    }
    return estimate;
}

double estimate_spread(struct estimate estimate) {
    if (isnan(estimate.low))
        return INFINITY;
    return fmax(estimate.high - estimate.median, estimate.median - estimate.low) / estimate.median;
}
