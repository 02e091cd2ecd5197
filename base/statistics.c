#include "base/statistics.h"

#include <math.h>
#include <stdbool.h>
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
    estimate.median = median_of(sorted.values, count);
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

double median_of(double *values, size_t count) {
    if (count == 0)
        return NAN;
    qsort(values, count, sizeof *values, ascending);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

/* The probability within t = sqrt(freedom) tan(angle). For whole degrees it is a finite series. */
static double student_within(size_t freedom, double angle) {
    const bool odd = freedom % 2;
    double term = odd ? cos(angle) : 1;
    double sum = 0;
    for (size_t power = odd; power + 2 <= freedom; power += 2) {
        sum += term;
        term *= cos(angle) * cos(angle) * (double)(power + 1) / (double)(power + 2);
    }
    return odd ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
}

double student_limit(size_t freedom, double risk) {
    double low = 0;
    double high = M_PI_2;
    for (int i = 0; i < 48; i++) {
        const double middle = (low + high) / 2;
        *(student_within(freedom, middle) < 1 - risk ? &low : &high) = middle;
    }
    return freedom > 0 ? sqrt((double)freedom) * tan(high) : INFINITY;
}
