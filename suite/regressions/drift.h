/* How much of a row's change the yardsticks account for, by regression on them. All values are
 * logarithms. */
#pragma once

#include "harness/record/columns.h"

#include <stdbool.h>
#include <stddef.h>

/* One round of a row. */
struct reading {
    size_t run;
    double value;
    double yardsticks[YARDSTICKS]; /* NaN where it has none */
};

struct drift {
    size_t count; /* of the yardsticks in use; 0 if the readings are too few */
    size_t used[YARDSTICKS];
    double variance; /* of a reading, that they leave */
    double slopes[YARDSTICKS], covariances[YARDSTICKS][YARDSTICKS];
};

/* The readings of a group have one true level. `group_of[run]` is below `runs`. It uses the
 * yardsticks that the last reading has. */
struct drift drift_fit(const struct reading *readings, size_t count, const size_t *group_of,
                       size_t runs);

/* What goes with these yardsticks, or with their differences; NaN if one is missing. */
double drift_of(const struct drift *drift, const double *yardsticks);

/* Its standard error, for differences. It is large far from all that was fitted. */
double drift_error(const struct drift *drift, const double *differences);
