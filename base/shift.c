#include "base/shift.h"

#include "base/sizes.h"
#include "base/statistics.h"

#include <math.h>

#define RISK 0.05

/* Student's t is as good as normal from here on. */
enum { MOST_FREEDOM = 200 };

static size_t group_size(const struct run_groups *groups, bool later) {
    return later ? groups->end - groups->since : groups->before_count;
}

static const struct run_summary *member(const struct run_groups *groups, bool later, size_t i) {
    return &groups->runs[later ? groups->since + i : groups->before[i]];
}

/* A variance for each run, and one for each round within it. */
struct variances {
    double run, round;
    size_t freedom;
    bool is_of_samples;
};

struct mean {
    double value, variance;
};

static struct mean mean_of(const struct run_groups *groups, bool later,
                           struct variances variances) {
    double sum = 0;
    double weights = 0;
    for (size_t i = 0; i < group_size(groups, later); i++) {
        const struct run_summary *run = member(groups, later, i);
        const double weight =
            run->rounds ? 1 / fmax(variances.run + variances.round / (double)run->rounds, 1e-18)
                        : 0;
        sum += weight * run->mean;
        weights += weight;
    }
    return (struct mean){sum / weights, 1 / weights};
}

struct sums {
    double runs, rounds, inverse_rounds, samples;
    double between, within;    /* squares */
    double scatter, of_median; /* variances */
};

static struct sums sums_of(const struct run_groups *groups) {
    struct sums sums = {0};
    for (int later = 0; later < 2; later++) {
        const double mean = mean_of(groups, later, (struct variances){.run = 1}).value;
        for (size_t i = 0; i < group_size(groups, later); i++) {
            const struct run_summary *run = member(groups, later, i);
            if (run->rounds == 0)
                continue;
            sums.runs++;
            sums.rounds += (double)run->rounds;
            sums.inverse_rounds += 1 / (double)run->rounds;
            sums.samples += run->samples;
            sums.between += pow(run->mean - mean, 2);
            sums.within += run->squares;
            sums.scatter += pow(run->scatter, 2);
            sums.of_median += M_PI_2 * pow(run->scatter, 2) / run->samples;
        }
    }
    return sums;
}

/* The runs' variance is what their means show beyond that of their rounds (Hedges, 1983). Few runs
 * may show none by chance, so it is at least its own standard error (Chung and others, 2013). */
static struct variances variances_of(const struct run_groups *groups) {
    const struct sums sums = sums_of(groups);
    double within = sums.rounds - sums.runs;
    double between = sums.runs - 2;
    *(within > between ? &within : &between) -= (double)groups->slopes;
    const double round = fmax(within > 0 ? sums.within / within : 0, sums.of_median / sums.runs);
    const double of_mean = round * sums.inverse_rounds / sums.runs;
    const double beyond = between > 0 ? sums.between / between - of_mean : 0;
    if (between >= LEAST_FREEDOM)
        return (struct variances){fmax(beyond, of_mean * sqrt(2 / between)), round,
                                  (size_t)between};
    if (within >= LEAST_FREEDOM)
        return (struct variances){fmax(beyond, groups->is_shared ? round : 0), round,
                                  (size_t)within};
    return (struct variances){fmax(fmax(beyond + of_mean, round), sums.scatter / sums.runs), 0,
                              (size_t)(sums.samples - sums.runs), true};
}

struct shift shift_between_runs(const struct run_groups *groups) {
    const struct variances variances = variances_of(groups);
    const struct mean before = mean_of(groups, false, variances);
    const struct mean after = mean_of(groups, true, variances);
    return (struct shift){after.value - before.value, sqrt(before.variance + after.variance),
                          size_min(variances.freedom, MOST_FREEDOM),
                          variances.is_of_samples ? groups->allowance : 0};
}

double shift_level(const struct run_groups *groups) {
    return mean_of(groups, false, variances_of(groups)).value;
}

/* The mean without a fifth at each end, with the error of Tukey and McLaughlin (1963), as a few
 * processes land far from the rest. */
struct shift shift_of_pairs(double *differences, size_t count) {
    median_of(differences, count);
    const size_t cut = count < 10 ? 0 : count / 5;
    const size_t kept = count - 2 * cut;
    double trimmed = 0;
    double sum = 0;
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        const double drawn_in =
            differences[size_min(size_max(i, cut), count - 1 - cut)] - differences[count / 2];
        trimmed += i >= cut && i < count - cut ? differences[i] : 0;
        sum += drawn_in;
        squares += drawn_in * drawn_in;
    }
    squares = fmax(squares - sum * sum / (double)count, 0);
    return (struct shift){trimmed / (double)kept,
                          kept > 1 ? sqrt(squares / (double)(kept * (kept - 1))) : INFINITY,
                          size_min(kept - 1, MOST_FREEDOM)};
}

static double limit_of(struct shift shift, double risk) {
    return student_limit(shift.freedom, risk) * shift.error + shift.allowance;
}

double shift_margin(struct shift shift) {
    return limit_of(shift, RISK);
}

enum trend trend_of(struct shift shift, double threshold, size_t tests) {
    const double least = log1p(threshold);
    if (fabs(shift.change) >= least && fabs(shift.change) > limit_of(shift, RISK / (double)tests))
        return shift.change > 0 ? TREND_FASTER : TREND_SLOWER;
    return fabs(shift.change) + shift_margin(shift) <= least ? TREND_SAME : TREND_INCONCLUSIVE;
}
