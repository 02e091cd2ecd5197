#include "suite/regressions/levels.h"

#include "base/list.h"
#include "base/sizes.h"
#include "base/statistics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SHORTEST_DRIFT = 8, NEAR = 8 };

/* In variances of the noise: the cost of a step, for each doubling of the series' length; by how
 * much a step must fit better than a slope; and by how much a slope must fit better than a level.
 */
#define STEP_COST 2.5
#define STEP_OVER_SLOPE 5
#define SLOPE_OVER_LEVEL 16

/* Running sums, from which any stretch is fitted at once. */
struct sums {
    double y, yy, xy;
};

struct fit {
    double about_level, about_slope; /* sums of squares */
    double slope;
};

static double squares_about_level(const struct sums *sums, size_t first, size_t end) {
    const double y = sums[end].y - sums[first].y;
    return sums[end].yy - sums[first].yy - y * y / (double)(end - first);
}

static struct fit fit_of(const struct sums *sums, size_t first, size_t end) {
    const double count = (double)(end - first);
    const double xy = sums[end].xy - sums[first].xy -
                      (sums[end].y - sums[first].y) * (double)(first + end - 1) / 2;
    const double slope = xy / (count * (count * count - 1) / 12);
    const double about_level = squares_about_level(sums, first, end);
    return (struct fit){about_level, about_level - slope * xy, slope};
}

double levels_noise_variance(const double *values, size_t count) {
    const double kept_share_of_variance = 0.4377;
    double *squares = list_of(count, sizeof *squares);
    for (size_t i = 1; i < count; i++)
        squares[i - 1] = pow(values[i] - values[i - 1], 2);
    median_of(squares, count - 1);
    const size_t kept = size_max((count - 1) * 4 / 5, 1);
    double sum = 0;
    for (size_t i = 0; i < kept; i++)
        sum += squares[i];
    free(squares);
    return fmax(sum / (double)kept / kept_share_of_variance / 2, 1e-6);
}

/* A value far from both its neighbours takes the median of the three. */
static double without_outlier(const double *values, size_t count, size_t index, double variance) {
    double near[3];
    memcpy(near, values + size_min(index - (index > 0), count - 3), sizeof near);
    const double median = median_of(near, 3);
    return pow(values[index] - median, 2) > 9 * variance ? median : values[index];
}

/* The division with the least squares plus a cost for each step. `starts[end]` is where the stretch
 * that ends there starts. */
static void divide(const struct sums *sums, size_t count, double step_cost, size_t *starts) {
    double *costs = list_of(count, sizeof *costs);
    for (size_t end = 1; end <= count; end++) {
        costs[end] = squares_about_level(sums, 0, end);
        for (size_t first = SHORTEST_LEVEL; first + SHORTEST_LEVEL <= end; first++) {
            const double cost = costs[first] + step_cost + squares_about_level(sums, first, end);
            if (cost < costs[end]) {
                costs[end] = cost;
                starts[end] = first;
            }
        }
    }
    free(costs);
}

static double median_between(const double *values, size_t first, size_t end) {
    double copy[NEAR];
    memcpy(copy, values + first, (end - first) * sizeof *copy);
    return median_of(copy, end - first);
}

/* A fall that goes on counts as noise in a short series. It is a step all the same where every
 * value from there on is far below those before it. */
static void split_at_collapse(const double *values, double least, struct levels *levels) {
    enum { FEWEST_BEFORE = 3, FAR = 10 };
    const struct level last = levels->items[levels->count - 1];
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t at = last.first + 1; at + SHORTEST_LEVEL <= last.end; at++) {
        low = fmin(low, values[at - 1]);
        high = fmax(high, values[at - 1]);
        double later = -INFINITY;
        for (size_t i = at; i < last.end; i++)
            later = fmax(later, values[i]);
        if (at >= last.first + FEWEST_BEFORE && low - later >= fmax(least, FAR * (high - low))) {
            levels->items[levels->count - 1].end = at;
            *LIST_ADD(*levels) = (struct level){at, last.end, later - (low + high) / 2};
            return;
        }
    }
}

struct levels levels_find(const double *values, size_t count, double least) {
    struct levels levels = {0};
    *LIST_ADD(levels) = (struct level){0, count};
    if (count < 2 * SHORTEST_LEVEL)
        return levels;
    const double variance = levels_noise_variance(values, count);
    struct sums *sums = list_of(count, sizeof *sums);
    for (size_t i = 0; i < count; i++) {
        const double y = without_outlier(values, count, i, variance) - values[0];
        sums[i + 1] = (struct sums){sums[i].y + y, sums[i].yy + y * y, sums[i].xy + (double)i * y};
    }
    size_t *starts = list_of(count, sizeof *starts);
    size_t *ends = list_of(count, sizeof *ends);
    /* A short series tells its own noise badly, so it pays as a longer one. */
    divide(sums, count, STEP_COST * log2((double)count + 200) * variance, starts);
    for (size_t end = count; end > 0; end = starts[end])
        ends[starts[end]] = end;
    for (size_t at = ends[0]; at < count; at = ends[at]) {
        const double step = median_between(values, at, size_min(ends[at], at + NEAR)) -
                            median_between(values, size_max(starts[at] + NEAR, at) - NEAR, at);
        const double as_step =
            squares_about_level(sums, starts[at], at) + squares_about_level(sums, at, ends[at]);
        if (fabs(step) >= least &&
            as_step + STEP_OVER_SLOPE * variance < fit_of(sums, starts[at], ends[at]).about_slope) {
            levels.items[levels.count - 1].end = at;
            *LIST_ADD(levels) = (struct level){at, count, step};
        }
    }
    split_at_collapse(values, least, &levels);
    FOR_EACH (level, levels) {
        const struct fit fit = fit_of(sums, level->first, level->end);
        const double drift = fit.slope * (double)(level->end - level->first - 1);
        const double left = fmax(variance, fit.about_slope / (double)(level->end - level->first));
        if (level->end - level->first >= SHORTEST_DRIFT && fabs(drift) >= least &&
            fit.about_level - fit.about_slope > SLOPE_OVER_LEVEL * left)
            level->drift = drift;
    }
    free(ends);
    free(starts);
    free(sums);
    return levels;
}
