#include "base/statistics.h"

#include "base/sizes.h"

#include <criterion/criterion.h>
#include <math.h>

/* count, count - 1, ..., 1, so that a value is its own rank. */
static struct estimate estimate_of_ranks(size_t count) {
    struct samples samples = {count};
    for (size_t i = 0; i < count; i++)
        samples.values[i] = (double)(count - i);
    return estimate_median(&samples);
}

Test(statistics, the_interval_has_the_ranks_of_the_sign_test) {
    static const int table[][3] = {{6, 1, 6},   {9, 2, 8},    {10, 2, 9},
                                   {20, 6, 15}, {50, 18, 33}, {100, 40, 61}};
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        const struct estimate estimate = estimate_of_ranks((size_t)table[i][0]);
        cr_expect_eq(estimate.median, (table[i][0] + 1) / 2.0);
        cr_expect(estimate.low == table[i][1] && estimate.high == table[i][2], "%d: %g to %g",
                  table[i][0], estimate.low, estimate.high);
    }
}

Test(statistics, five_samples_give_a_median_but_no_interval) {
    const struct estimate estimate = estimate_of_ranks(5);
    cr_expect_eq(estimate.median, 3);
    cr_expect(isnan(estimate.low) && isnan(estimate.high) && isinf(estimate_spread(estimate)));
    cr_expect(isnan(estimate_of_ranks(0).median));
}

Test(statistics, student_matches_the_printed_tables) {
    cr_expect_float_eq(student_limit(1, 0.05), 12.706, 1e-3);
    cr_expect_float_eq(student_limit(2, 0.05), 4.303, 1e-3);
    cr_expect_float_eq(student_limit(5, 0.01), 4.032, 1e-3);
    cr_expect_float_eq(student_limit(30, 0.001), 3.646, 1e-3);
}
