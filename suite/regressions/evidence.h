/* What a row's runs and their rounds show of its last run. All values are logarithms. */
#pragma once

#include "base/shift.h"
#include "suite/regressions/baseline.h"
#include "suite/regressions/drift.h"
#include "suite/regressions/series.h"

struct evidence {
    /* The caller sets these. Each row is ok and has the metric, and the last is judged. */
    const struct stored_row *const *rows;
    size_t runs;
    enum metric metric;
    double threshold;
    size_t tests;
    bool is_shared;
    double allowance;

    struct {
        size_t count;
        struct reading *items;
    } readings;
    struct run_summary *rates, *adjusted; /* for each run; the second without the host's drift */
    struct run_summary *yardsticks[YARDSTICKS + 1]; /* and the roof */
    struct drift drift;
};

/* Of the last run against its baseline, or of a lasting loss against the runs before it. */
struct finding {
    enum trend trend;
    struct shift shift;
    size_t before[MOST_BASELINE_RUNS], before_count, since;
    size_t lost_since; /* the first run of a loss that has lasted; or 0 */
};

void evidence_gather(struct evidence *evidence);
void evidence_free(struct evidence *evidence);

/* Whether it has `adjusted` values for the last run and an earlier one. */
bool evidence_has_drift(const struct evidence *evidence);

/* `values` are its rates, or the adjusted ones. */
struct finding evidence_find(const struct evidence *evidence, const struct run_summary *values);

/* The finding's runs, for any of its series. */
struct run_groups evidence_groups(const struct evidence *evidence, const struct finding *finding,
                                  const struct run_summary *values);

/* The deepest fall of a yardstick or the roof that chance does not explain, and that the
 * earlier rounds have hardly seen; or 0. */
double evidence_fall(const struct evidence *evidence, const struct finding *finding);

bool rows_share_setting(const struct stored_row *a, const struct stored_row *b);

/* A row's yardsticks, and then its roof. */
void yardsticks_of(const struct stored_row *row, double values[YARDSTICKS + 1]);
