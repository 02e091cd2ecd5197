#include "analysis/shift.h"

#include "base/statistics.h"

#include <math.h>

/* The guess: even a quiet machine's runs differ by this much, and a noisy one's by so many times
 * the scatter. */
#define QUIET_DEVIATION 0.007
#define SCATTER_FACTOR 1.5

/* How many runs the guess is worth, in the variance and in the width of the tails. */
enum { GUESS_WEIGHT = 2, GUESS_FREEDOM = 12 };

#define RISK 0.05

static double mean_of(const double *values, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum / (double)count;
}

static double squares_about_mean(const double *values, size_t count) {
    const double mean = mean_of(values, count);
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += pow(values[i] - mean, 2);
    return sum;
}

struct shift shift_between_runs(const double *earlier, size_t count, double now, double scatter) {
    const double guess = pow(QUIET_DEVIATION, 2) + pow(SCATTER_FACTOR * scatter, 2);
    const double variance = (GUESS_WEIGHT * guess + squares_about_mean(earlier, count)) /
                            (double)(GUESS_WEIGHT + count - 1);
    return (struct shift){now - mean_of(earlier, count), sqrt(variance * (1 + 1 / (double)count)),
                          GUESS_FREEDOM + count - 1};
}

struct shift shift_of_pairs(const double *differences, size_t count) {
    return (struct shift){
        mean_of(differences, count),
        count > 1 ? sqrt(squares_about_mean(differences, count) / (double)((count - 1) * count))
                  : INFINITY,
        count - 1};
}

double shift_margin(struct shift shift) {
    return student_limit(shift.freedom, RISK) * shift.error;
}

enum trend trend_of(struct shift shift, double threshold, size_t tests) {
    const double least = log1p(threshold);
    if (fabs(shift.change) >= least &&
        fabs(shift.change) > student_limit(shift.freedom, RISK / (double)tests) * shift.error)
        return shift.change > 0 ? TREND_FASTER : TREND_SLOWER;
    return fabs(shift.change) + shift_margin(shift) <= least ? TREND_SAME : TREND_INCONCLUSIVE;
}
