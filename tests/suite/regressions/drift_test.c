/* Nights on a made-up host, whose pace the yardsticks show. */
#include "base/files.h"
#include "base/text.h"
#include "harness/record/schema.h"
#include "tests/support/made_runs.h"
#include "tests/support/shell.h"

#include <math.h>
#include <string.h>

TestSuite(drift, IN_SCRATCH_FOLDER);

struct night {
    double code, host; /* as factors of the rate */
    double mood;       /* by which the host differs from round to round */
    int rounds;
    const char *facts;
};

#define VIRTUAL "virtual,yes\n"

static struct stored_row round_of(struct night night, unsigned *seed) {
    const double pace = night.host * exp(night.mood * seeded_normal(seed));
    struct stored_row row = blank_row;
    row.name = "heat";
    row.device = row.device_id = "cpu";
    row.variant = "tuned";
    row.kind = "result";
    row.row = 1;
    row.samples = 10;
    row.rate = 100 * night.code * pace * exp(0.005 * seeded_normal(seed));
    row.rate_low = 0.998 * row.rate;
    row.rate_high = 1.002 * row.rate;
    row.yardstick_update = 7 * pace * exp(0.002 * seeded_normal(seed));
    row.yardstick_short = 3 * exp(0.002 * seeded_normal(seed));
    return row;
}

static void make_night(int day, struct night night) {
    unsigned seed = 77 * (unsigned)day + 1;
    const char *path = text_format("nights/%d", day);
    MAKE_RUN(path, .day = day, .facts = night.facts);
    for (int part = 0; part < 2; part++) {
        const enum run_file file = part ? RUN_ROUNDS : RUN_RESULTS;
        FILE *out = fopen(path_join(path, run_files[file].name), "we");
        cr_assert(out);
        line_write(out, file, NULL);
        for (int i = 0; i < (part ? night.rounds - 1 : 1); i++) {
            const struct stored_row row = round_of(night, &seed);
            line_write(out, file, &row);
        }
        fclose(out);
    }
}

static struct csv_table verdict_on(int day, int status) {
    return csv_from(status, text_format("archbench compare nights nights/%d --csv", day));
}

static void expect_verdict(const struct csv_table *table, const char *verdict, const char *cause) {
    cr_expect_str_eq(csv_cell(table, 0, "verdict"), verdict);
    cr_expect_str_eq(csv_cell(table, 0, "cause"), cause);
}

static void make_moody_nights(void) {
    for (int day = 0; day < 10; day++)
        make_night(day, (struct night){1, day % 2 ? 1.15 : 0.87, 0.1, 8, VIRTUAL});
}

Test(drift, a_loss_in_the_code_shows_on_a_fast_night) {
    make_moody_nights();
    make_night(10, (struct night){0.9, 1.25, 0.1, 8, VIRTUAL});
    const struct csv_table table = verdict_on(10, 1);
    expect_verdict(&table, "slower", "code");
    cr_expect_gt(csv_cell_number(&table, 0, "change"), 0);
    cr_expect_float_eq(csv_cell_number(&table, 0, "code_change"), -0.1, 0.01);
    cr_expect_float_eq(csv_cell_number(&table, 0, "machine_change"), 0.25, 0.1);
}

Test(drift, a_shared_hosts_slow_night_is_told_and_fails_only_once_it_lasts) {
    for (int day = 0; day < 10; day++)
        make_night(day, (struct night){1, 1, 0.05, 8, VIRTUAL});
    make_night(10, (struct night){1, 0.7, 0.05, 8, VIRTUAL});
    expect_reply("archbench compare nights nights/10", 0, "% slower today than in the baseline");
    for (int day = 11; day < 13; day++)
        make_night(day, (struct night){1, 0.7, 0.05, 8, VIRTUAL});
    const struct csv_table table = verdict_on(12, 1);
    expect_verdict(&table, "slower", "machine");
    expect_contains(csv_cell(&table, 0, "note"), "it has been slower since nights/10");
    expect_reply("archbench compare nights nights/12", 1, "The machine got slower, not the code.");
}

Test(drift, a_steady_machine_that_slows_down_fails_at_once_and_the_code_is_not_blamed) {
    for (int day = 0; day < 10; day++)
        make_night(day, (struct night){1, 1, 0, 8});
    make_night(10, (struct night){1, 0.8, 0, 8});
    const struct csv_table machine = verdict_on(10, 1);
    expect_verdict(&machine, "slower", "machine");
    make_night(10, (struct night){0.8, 1, 0, 8});
    const struct csv_table code = verdict_on(10, 1);
    expect_verdict(&code, "slower", "code");
}

Test(drift, yardsticks_of_another_instruction_set_excuse_nothing) {
    make_moody_nights();
    for (int day = 10; day < 12; day++) {
        make_night(day, (struct night){1, 0.55, 0.1, 8, VIRTUAL "cpu.instruction_set,baseline\n"});
        const struct csv_table table = verdict_on(day, 1);
        expect_verdict(&table, "slower", "code");
        cr_expect_str_empty(csv_cell(&table, 0, "machine_change"));
    }
}

Test(drift, a_small_loss_from_the_second_night_on_fails_until_it_is_accepted) {
    for (int day = 0; day < 45; day++)
        make_night(day, (struct night){day ? 0.92 : 1, day % 2 ? 1.15 : 0.87, 0.1, 8, VIRTUAL});
    const struct csv_table table = verdict_on(44, 1);
    expect_verdict(&table, "slower", "code");
    succeed("archbench history nights --accept 1 --reason known --no-report");
    const struct csv_table accepted = verdict_on(44, 0);
    expect_verdict(&accepted, "same", "");
}

Test(drift, a_slow_slide_is_found_and_a_loss_that_was_made_good_is_not) {
    for (int day = 0; day < 40; day++)
        make_night(day, (struct night){pow(0.996, day), 1, 0.1, 4, VIRTUAL});
    verdict_on(39, 1);
    make_night(40, (struct night){1, 1, 0.1, 4, VIRTUAL});
    verdict_on(40, 0);
}

Test(drift, against_one_run_a_shared_host_may_account_for_as_much_as_a_yardstick_moved) {
    make_night(0, (struct night){1, 1, 0, 1, VIRTUAL});
    make_night(1, (struct night){0.9, 0.75, 0, 1, VIRTUAL});
    verdict_on(1, 3);
    make_night(1, (struct night){0.8, 1, 0, 1, VIRTUAL});
    verdict_on(1, 1);
    make_night(1, (struct night){1, 0.2, 0, 1, VIRTUAL});
    verdict_on(1, 1);
}

Test(drift, a_ceiling_that_halves_on_a_shared_host_may_be_two_processors_on_one_core) {
    for (int day = 0; day < 6; day++)
        MAKE_RUN(text_format("nights/%d", day), {{"heat", 100}}, {{"fp32", 100}}, .day = day,
                 .facts = VIRTUAL);
    MAKE_RUN("halved", {{"heat", 100}}, {{"fp32", 52}}, .day = 6, .facts = VIRTUAL);
    MAKE_RUN("narrow", {{"heat", 100}}, {{"fp32", 25}}, .day = 6, .facts = VIRTUAL);
    expect_reply("archbench compare nights halved", 0, "1 inconclusive");
    expect_reply("archbench compare nights narrow", 1, "slower (machine)");
}
