#include "base/shift.h"

#include "base/statistics.h"
#include "tests/support/made_runs.h"

#include <criterion/criterion.h>
#include <math.h>

enum { TRIALS = 1000, ROWS = 30, MOST_RUNS = 24 };

static void draw(double *values, size_t count, double mean, double deviation, unsigned *seed) {
    for (size_t i = 0; i < count; i++)
        values[i] = mean + deviation * seeded_normal(seed);
}

static struct shift pairs(size_t count, double change, double deviation, unsigned *seed) {
    double differences[MOST_RUNS];
    draw(differences, count, change, deviation, seed);
    return shift_of_pairs(differences, count);
}

struct noise {
    double run, round, scatter;
    size_t rounds;
};

/* So many runs, and then one more that has changed. */
static struct shift runs_of(size_t count, double change, struct noise noise, unsigned *seed) {
    struct run_summary runs[MOST_RUNS + 1] = {0};
    size_t before[MOST_RUNS];
    for (size_t i = 0; i <= count; i++) {
        double rounds[MOST_RUNS];
        draw(rounds, noise.rounds, noise.run * seeded_normal(seed) + (i == count ? change : 0),
             noise.round, seed);
        runs[i] = (struct run_summary){noise.rounds, .scatter = noise.scatter, .samples = 10};
        for (size_t j = 0; j < noise.rounds; j++)
            runs[i].mean += rounds[j] / (double)noise.rounds;
        for (size_t j = 0; j < noise.rounds; j++)
            runs[i].squares += pow(rounds[j] - runs[i].mean, 2);
        before[i % count] = i % count;
    }
    return shift_between_runs(&(struct run_groups){runs, before, count, count, count + 1});
}

static struct shift runs(size_t count, double change, double deviation, double scatter,
                         unsigned *seed) {
    return runs_of(count, change, (struct noise){deviation, 0, scatter, 1}, seed);
}

Test(shift, the_interval_of_runs_covers_the_truth_whichever_level_the_noise_is_of) {
    static const struct noise noises[] = {
        {0.03, 0.001, 0.001, 1}, {0.02, 0.06, 0.01, 16}, {0, 0.06, 0.01, 16}};
    unsigned seed = 5;
    for (size_t i = 0; i < 3; i++) {
        int covered = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            const struct shift shift = runs_of(10, -0.1, noises[i], &seed);
            covered += fabs(shift.change + 0.1) <= shift_margin(shift);
        }
        cr_expect(covered >= 0.935 * TRIALS && covered <= 0.995 * TRIALS, "%zu: %d", i, covered);
    }
}

Test(shift, a_few_wild_pairs_hide_no_loss) {
    double differences[12] = {0.4,    -0.5,  -0.031, -0.029, -0.03, -0.032,
                              -0.028, -0.03, -0.031, -0.029, -0.03, -0.03};
    cr_expect_eq(trend_of(shift_of_pairs(differences, 12), 0.015, 10), TREND_SLOWER);
}

Test(shift, students_limits_are_those_of_the_tables) {
    cr_expect_float_eq(student_limit(1, 0.05), 12.706, 1e-3);
    cr_expect_float_eq(student_limit(5, 0.05), 2.571, 1e-3);
    cr_expect_float_eq(student_limit(10, 0.001), 4.587, 1e-3);
    cr_expect_float_eq(student_limit(40, 0.01), 2.704, 1e-3);
}

Test(shift, the_interval_of_pairs_covers_the_truth_19_times_in_20) {
    unsigned seed = 1;
    int covered = 0;
    for (int trial = 0; trial < 4 * TRIALS; trial++) {
        const struct shift shift = pairs(6, -0.1, 0.05, &seed);
        covered += fabs(shift.change + 0.1) <= shift_margin(shift);
    }
    cr_expect_float_eq(covered / (4.0 * TRIALS), 0.95, 0.012);
}

Test(shift, many_noisy_rows_raise_a_false_alarm_less_than_once_in_20) {
    unsigned seed = 2;
    int paired = 0;
    int separate = 0;
    int uncorrected = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        bool alarms[3] = {false};
        for (int row = 0; row < ROWS; row++) {
            const struct shift shift = pairs(6, 0, 0.15, &seed);
            alarms[0] |= trend_of(shift, 0.05, ROWS) == TREND_SLOWER;
            alarms[1] |= trend_of(shift, 0.05, 1) == TREND_SLOWER;
            alarms[2] |= trend_of(runs(8, 0, 0.08, 0.04, &seed), 0.05, ROWS) == TREND_SLOWER;
        }
        paired += alarms[0];
        uncorrected += alarms[1];
        separate += alarms[2];
    }
    cr_expect_leq(paired, TRIALS / 20);
    cr_expect_leq(separate, TRIALS / 20);
    cr_expect_gt(uncorrected, TRIALS / 4);
}

Test(shift, a_folder_shows_the_variance_that_steady_samples_hide) {
    unsigned seed = 3;
    int single = 0;
    int folder = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        single += trend_of(runs(1, 0, 0.06, 0.002, &seed), 0.05, ROWS) == TREND_SLOWER;
        folder += trend_of(runs(20, 0, 0.06, 0.002, &seed), 0.05, ROWS) == TREND_SLOWER;
    }
    cr_expect_gt(single, TRIALS / 10);
    cr_expect_leq(folder, TRIALS / 200);
}

Test(shift, a_tenth_is_found_more_than_9_times_in_10) {
    unsigned seed = 4;
    int paired = 0;
    int separate = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        paired += trend_of(pairs(12, -log(1.1), 0.04, &seed), 0.05, ROWS) == TREND_SLOWER;
        separate += trend_of(runs(10, -log(1.1), 0.01, 0.01, &seed), 0.05, ROWS) == TREND_SLOWER;
    }
    cr_expect_gt(paired, TRIALS * 9 / 10);
    cr_expect_gt(separate, TRIALS * 9 / 10);
}

Test(shift, same_needs_an_interval_within_the_least_effect) {
    cr_expect_eq(trend_of((struct shift){-0.03, 0.001, 20}, 0.05, 1), TREND_SAME);
    cr_expect_eq(trend_of((struct shift){-0.03, 0.001, 20}, 0.02, 1), TREND_SLOWER);
    cr_expect_eq(trend_of((struct shift){0.08, 0.001, 20}, 0.05, 1), TREND_FASTER);
    cr_expect_eq(trend_of((struct shift){0, 0.1, 20}, 0.05, 1), TREND_INCONCLUSIVE);
    cr_expect_eq(trend_of(shift_of_pairs((double[]){-1}, 1), 0.05, 1), TREND_INCONCLUSIVE);
}
