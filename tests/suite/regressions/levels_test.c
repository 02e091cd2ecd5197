#include "suite/regressions/levels.h"

#include "tests/support/made_runs.h"
#include "tests/support/shell.h"

#include <math.h>

enum { TRIALS = 200, LENGTH = 100, STEP_AT = 60 };

static struct levels find(double step, double drift, double noise, unsigned *seed) {
    double values[LENGTH];
    for (int i = 0; i < LENGTH; i++)
        values[i] = (i >= STEP_AT) * step + drift * i / (LENGTH - 1) + noise * seeded_normal(seed);
    const struct levels levels = levels_find(values, LENGTH, log(1.05));
    keep(levels.items);
    return levels;
}

Test(levels, noise_alone_seldom_gives_an_event) {
    unsigned seed = 1;
    int events = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        const struct levels levels = find(0, 0, 0.08, &seed);
        events += levels.count > 1 || levels.items[0].drift != 0;
    }
    cr_expect_leq(events, TRIALS / 50);
}

Test(levels, a_step_is_found_where_it_is) {
    unsigned seed = 2;
    int found = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        const struct levels levels = find(-0.1, 0, 0.015, &seed);
        found += levels.count == 2 && levels.items[1].first == STEP_AT &&
                 fabs(levels.items[1].step + 0.1) < 0.03;
    }
    cr_expect_geq(found, TRIALS * 95 / 100);
}

Test(levels, a_slow_drift_is_no_step) {
    unsigned seed = 3;
    int found = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        const struct levels levels = find(0, -0.12, 0.015, &seed);
        found += levels.count == 1 && fabs(levels.items[0].drift + 0.12) < 0.02;
    }
    cr_expect_geq(found, TRIALS * 9 / 10);
}

Test(levels, one_bad_night_and_a_small_step_are_passed_over) {
    const double values[] = {0, 0.01, 0, -0.01, -0.7, 0, 0.01, 0, -0.01, 0};
    const struct levels levels = levels_find(values, 10, log(1.05));
    keep(levels.items);
    cr_expect(levels.count == 1 && levels.items[0].drift == 0);
    unsigned seed = 4;
    cr_expect_eq(find(-0.03, 0, 0.001, &seed).count, 1);
}

Test(levels, a_fall_that_goes_on_is_a_step) {
    const double values[] = {log(16), log(16.3), log(16), log(8), log(0.18)};
    const struct levels levels = levels_find(values, 5, log(1.05));
    keep(levels.items);
    cr_assert(levels.count == 2 && levels.items[1].first == 3);
    cr_expect_float_eq(exp(levels.items[1].step), 0.5, 0.01);
}
