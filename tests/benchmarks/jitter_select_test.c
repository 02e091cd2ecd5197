/* No signal makes a bracket miss on demand, so the step that mends a miss is tested alone. */
#include "backends/cpu/dialect.h"
#include "benchmarks/jitter/element.h"
#include "tests/support/shell.h"

Test(jitter_select, a_rank_outside_its_range_moves_the_range_to_that_side) {
    static uint32_t sums[JITTER_BINS + 2];
    /* After 7 of another target: 10 keys below the range, and 5 in its fourth bin. */
    for (size_t i = 0; i < JITTER_BINS + 2; i++)
        sums[i] = 7 + (i > 0) * 10 + (i > 4) * 5;
    const struct bins bins = {1000, 200000, 2};
    static const uint32_t expected[][3] = {
        {9, 0, 999}, {10, 1012, 1015}, {14, 1012, 1015}, {15, 201001, ~0U}};
    for (size_t i = 0; i < 4; i++) {
        const struct jitter_range range = range_of_rank(sums, bins, expected[i][0]);
        cr_expect(range.low == expected[i][1] && range.high == expected[i][2], "rank %u",
                  expected[i][0]);
    }
}
