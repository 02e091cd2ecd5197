#include "suite/regressions/drift.h"

#include "base/list.h"

#include <math.h>
#include <stdlib.h>

/* The yardsticks in use, and then the value. */
enum { TERMS = YARDSTICKS + 1 };

/* One yardstick alone would pass for the whole machine. */
enum { FEWEST = 2 };

struct products {
    double of[TERMS][TERMS]; /* about each group's means */
    double freedom;
};

static double term_of(const struct drift *drift, const struct reading *reading, size_t term) {
    return term < drift->count ? reading->yardsticks[drift->used[term]] : reading->value;
}

/* Welford's update, within each group. */
static struct products products_of(const struct drift *drift, const struct reading *readings,
                                   size_t count, const size_t *group_of, size_t runs) {
    struct group {
        double count, means[TERMS];
    } *groups = list_of(runs, sizeof *groups);
    struct products products = {0};
    for (const struct reading *reading = readings; reading < readings + count; reading++) {
        if (isnan(drift_of(drift, reading->yardsticks)))
            continue;
        struct group *group = &groups[group_of[reading->run]];
        products.freedom += group->count++ > 0;
        double gaps[TERMS];
        for (size_t i = 0; i <= drift->count; i++) {
            gaps[i] = term_of(drift, reading, i) - group->means[i];
            group->means[i] += gaps[i] / group->count;
            for (size_t j = 0; j <= i; j++) {
                products.of[i][j] += gaps[i] * gaps[j] * (1 - 1 / group->count);
                products.of[j][i] = products.of[i][j];
            }
        }
    }
    free(groups);
    return products;
}

/* Gauss and Jordan's, in place. A positive definite matrix needs no pivoting. */
static void invert(double matrix[YARDSTICKS][YARDSTICKS], size_t size) {
    for (size_t k = 0; k < size; k++) {
        const double pivot = matrix[k][k];
        matrix[k][k] = 1;
        for (size_t j = 0; j < size; j++)
            matrix[k][j] /= pivot;
        for (size_t i = 0; i < size; i++) {
            const double factor = i == k ? 0 : matrix[i][k];
            matrix[i][k] -= factor;
            for (size_t j = 0; j < size; j++)
                matrix[i][j] -= factor * matrix[k][j];
        }
    }
}

/* A ridge of the residual variance says that a slope is 0, give or take 1, until readings show
 * more. Returns the variance that is left. */
static double solve(struct drift *drift, const struct products *products, double variance) {
    const size_t size = drift->count;
    for (size_t i = 0; i < size; i++) {
        for (size_t j = 0; j < size; j++)
            drift->covariances[i][j] = products->of[i][j] / variance + (i == j);
    }
    invert(drift->covariances, size);
    double left = products->of[size][size];
    for (size_t i = 0; i < size; i++) {
        drift->slopes[i] = 0;
        for (size_t j = 0; j < size; j++)
            drift->slopes[i] += drift->covariances[i][j] * products->of[j][size] / variance;
        left -= drift->slopes[i] * (products->of[i][size] + variance * drift->slopes[i]);
    }
    return left / (products->freedom - (double)size);
}

struct drift drift_fit(const struct reading *readings, size_t count, const size_t *group_of,
                       size_t runs) {
    struct drift drift = {0};
    struct products products = {0};
    for (size_t i = 0; i < YARDSTICKS; i++) {
        if (!isnan(readings[count - 1].yardsticks[i]))
            drift.used[drift.count++] = i;
    }
    /* Each slope is given two degrees of freedom. */
    for (; drift.count >= FEWEST; drift.count--) {
        products = products_of(&drift, readings, count, group_of, runs);
        if (products.freedom >= (double)(2 * drift.count + 2))
            break;
    }
    if (drift.count < FEWEST)
        return (struct drift){0};
    drift.variance = products.of[drift.count][drift.count] / products.freedom;
    for (int pass = 0; pass < 3; pass++)
        drift.variance = solve(&drift, &products, fmax(drift.variance, 1e-10));
    return drift;
}

double drift_of(const struct drift *drift, const double *yardsticks) {
    double sum = 0;
    for (size_t i = 0; i < drift->count; i++)
        sum += drift->slopes[i] * yardsticks[drift->used[i]];
    return sum;
}

double drift_error(const struct drift *drift, const double *differences) {
    double sum = 0;
    for (size_t i = 0; i < drift->count; i++) {
        for (size_t j = 0; j < drift->count; j++)
            sum += differences[drift->used[i]] * drift->covariances[i][j] *
                   differences[drift->used[j]];
    }
    return sqrt(fmax(sum, 0));
}
