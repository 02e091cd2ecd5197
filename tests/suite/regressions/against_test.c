#include "base/sizes.h"
#include "base/text.h"
#include "tests/support/shell.h"

#include <string.h>

TestSuite(against, IN_SCRATCH_FOLDER);

/* The program prints the rate that a file holds, so no clock decides. */
#define NIGHT "archbench run --cases site.ini --device cpu --size tiny --against nightly" BRIEFLY

static void write_cases(const char *wobbly) {
    write_text("site.ini",
               "[steady]\ncommand = cat steady\nrate = (\\S+)\nunit = sums\nexpect = .\n"
               "[wobbly]\ncommand = sh wobbly\nrate = (\\S+)\nunit = sums\nexpect = .\n");
    write_text("steady", "100\n");
    write_text("wobbly", wobbly);
}

static size_t rounds_of(const char *run, const char *name) {
    const struct csv_table rounds = read_csv(text_format("%s/rounds.csv", run));
    size_t count = 0;
    for (size_t i = 0; i < rounds.row_count; i++)
        count += text_equal(csv_cell(&rounds, i, "case"), name);
    return count;
}

Test(against, a_night_is_one_command_and_its_verdict_can_be_had_again) {
    write_cases("echo 100\n");
    expect_refusal("run heat --against nightly", "there is no baseline nightly");
    succeed("mkdir nightly && touch nightly/.keep");
    expect_reply(NIGHT "--rounds 2", 0, "nothing was judged");
    succeed("test -e nightly/2*/rounds.csv");
    write_text("steady", "10\n");
    expect_reply(NIGHT "--rounds 3 --out slow --junit slow.xml", 1, "Regression: 1 slower");
    cr_expect_eq(rounds_of("slow", "steady"), 2);
    expect_contains(succeed("cat slow.xml"), "<failure");
    const struct csv_table table = csv_from(1, "archbench compare nightly slow --csv");
    expect_cell(&table, "steady", "change", -0.9);
    expect_cell(&table, "steady", "rounds", 3);
}

#define CARD                                                                                       \
    "archbench-cards run heat --size tiny --device card0 --set steps=1 --no-ceilings --no-report " \
    "--tune-time 0 "

Test(against, only_what_is_in_doubt_is_measured_again_and_only_within_the_budget) {
    succeed("mkdir nightly && CARD0=2 " CARD "--against nightly --rounds 1 --out nightly/first");
    cr_expect_eq(rounds_of("nightly/first", "heat"), 0);
    cr_expect_null(strstr(succeed("CARD0=2 " CARD "--against nightly --threshold 1000 --out same"),
                          "Not known"));
    cr_expect_eq(rounds_of("same", "heat"), 0);
    succeed("mkdir empty && CARD0=2 " CARD "--against empty --budget 0.001s --out hurried");
    cr_expect_leq(rounds_of("hurried", "heat"), 1);
}

Test(against, a_row_that_goes_wrong_in_a_later_round_fails) {
    write_cases("echo 100\n");
    succeed("mkdir nightly && " NIGHT "--rounds 1");
    write_text("wobbly", "test $(wc -l <broken/results.csv) = 3 || echo 1\n");
    expect_reply(NIGHT "--out broken --rounds 2", 1, "1 lost or broken");
}

Test(against, a_cpus_row_and_its_rounds_have_every_yardstick_unless_sampling_has_no_time) {
    write_cases("echo 100\n");
    succeed("mkdir nightly && archbench run --cases site.ini heat steady --size tiny --device cpu "
            "--against nightly --rounds 2 --out run --no-ceilings --no-report --tune-time 0 && "
            "archbench run heat --size tiny --device cpu --out brief" BRIEFLY);
    const struct csv_table tables[] = {read_csv("run/results.csv"), read_csv("run/rounds.csv")};
    const struct csv_table brief = read_csv("brief/results.csv");
    static const char *const names[] = {"update", "short", "launch", "mixed", "integer", "l1"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *column = text_format("yardstick_%s", names[i]);
        for (size_t j = 0; j < 4; j++) {
            const struct csv_table *table = &tables[j / 2];
            const size_t row = row_with(table, "case", j % 2 ? "heat" : "steady");
            cr_expect_gt(csv_cell_number(table, row, column), 0, "%s, %zu", column, j);
        }
        cr_expect_str_empty(csv_cell(&brief, 0, column));
    }
}

Test(against, its_options_are_refused_without_it) {
    expect_refusal("run heat --threshold 3", "--threshold is only for --against");
    expect_refusal("compare --paired a b --against c", "not both");
    succeed("mkdir nightly");
    expect_refusal("run heat --against nightly --junit none/verdicts.xml", "cannot write none/");
}
