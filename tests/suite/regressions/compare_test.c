#include "base/text.h"
#include "tests/support/made_runs.h"
#include "tests/support/shell.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

TestSuite(compare, IN_SCRATCH_FOLDER);

static const char *verdict_of(const struct csv_table *table, const char *name) {
    return csv_cell(table, row_with(table, "case", name), "verdict");
}

Test(compare, each_row_and_ceiling_gets_its_verdict) {
    MAKE_RUN("old", {{"heat", 100}, {"cmp", 100}, {"mjpeg", 100}, {"inpaint", 100}},
             {{"copy", 1e9}, {"launch", 1e-6}});
    MAKE_RUN("new", {{"heat", 80}, {"cmp", 125}, {"mjpeg", 101}, {"inpaint", 95.5}},
             {{"copy", 1e9}, {"launch", 2e-6}}, .day = 1);
    const struct csv_table table = csv_from(1, "archbench compare old new --csv");
    cr_expect_str_eq(verdict_of(&table, "heat"), "slower");
    cr_expect_str_eq(verdict_of(&table, "cmp"), "faster");
    cr_expect_str_eq(verdict_of(&table, "mjpeg"), "same");
    cr_expect_str_eq(verdict_of(&table, "inpaint"), "inconclusive");
    cr_expect_str_eq(verdict_of(&table, "copy"), "same");
    cr_expect_str_eq(verdict_of(&table, "launch"), "slower");
    expect_cell(&table, "heat", "change", -0.2);
    cr_expect_lt(csv_cell_number(&table, 0, "change_low"), -0.2);
    cr_expect_gt(csv_cell_number(&table, 0, "change_high"), -0.2);
    expect_reply("archbench compare old new --threshold 150", 0, "No regression:");
}

Test(compare, an_unfinished_run_on_either_side_is_no_pass) {
    MAKE_RUN("whole", {{"heat", 100}, {"cmp", 100}});
    MAKE_RUN("cut", {{"heat", 100}}, .day = 1, .unfinished = true);
    MAKE_RUN("short", {{"heat", 100}}, .day = 2);
    expect_reply("archbench compare cut whole", 3, "cut is unfinished");
    expect_reply("archbench compare short cut", 3, "cut is unfinished");
}

Test(compare, a_row_that_is_lost_fails) {
    MAKE_RUN("old", {{"heat", 100}, {"cmp", 100}});
    static const char *const states[] = {"invalid", "error", "skipped"};
    for (size_t i = 0; i < 3; i++) {
        MAKE_RUN("new", {{"heat", 100}, {"cmp", .status = states[i]}}, .day = 1);
        expect_reply("archbench compare old new", 1, states[i]);
    }
    MAKE_RUN("new", {{"heat", 100}, {"cmp", 100, .size = "small"}}, .day = 1);
    expect_reply("archbench compare old new", 1, "the run has size 'small', not 'standard'");
    MAKE_RUN("more", {{"heat", 100}, {"cmp", 100}, {"mjpeg", 1}}, .day = 1);
    expect_reply("archbench compare old more", 0, "(new): the baseline has no such case");
}

Test(compare, it_is_never_green_while_blind) {
    MAKE_RUN("old", {{"heat", 100}}, {{"copy", 1e9}});
    MAKE_RUN("other", {{"cmp", 100}}, {{"copy", 1e9}}, .day = 1);
    MAKE_RUN("noisy", {{"heat", 90}}, .day = 1, .spread = 0.1);
    expect_reply("archbench compare old other --junit blind.xml", 3, "Nothing could be judged");
    expect_contains(succeed("cat blind.xml"), "name=\"anything is judged\"><failure");
    expect_reply("archbench compare old noisy", 3, "1 inconclusive. No result rules out a loss.");
    MAKE_RUN("gain", {{"heat", 105}}, .day = 1);
    expect_reply("archbench compare old gain", 0, "1 inconclusive");
    expect_reply("archbench compare old gain --strict", 3, "1 inconclusive");
}

Test(compare, cards_are_matched_by_what_they_are) {
    MAKE_RUN("old",
             {{"heat", 100, "cuda0", "Fast", "GPU-a"}, {"heat", 10, "cuda1", "Slow", "GPU-b"}});
    MAKE_RUN("swapped",
             {{"heat", 10, "cuda0", "Slow", "GPU-b"}, {"heat", 100, "cuda1", "Fast", "GPU-c"}},
             .day = 1);
    MAKE_RUN("gone", {{"heat", 10, "cuda0", "Slow", "GPU-b"}}, .day = 1);
    expect_reply("archbench compare old swapped --strict", 0, "2 the same");
    expect_reply("archbench compare old gone", 1, "the run has no row of that device (Fast)");
}

Test(compare, transfers_and_measured_energy_can_be_judged) {
    MAKE_RUN("old", {{"heat", 1e9, "cuda0", .transfer_seconds = 1, .watts = 200}});
    MAKE_RUN("new", {{"heat", 1e9, "cuda0", .transfer_seconds = 3, .watts = 250}}, .day = 1);
    MAKE_RUN("guessed", {{"heat", 1e9, "cuda0", .watts = 900, .meter = "model"}}, .day = 1);
    succeed("archbench compare old new");
    const struct csv_table total = csv_from(1, "archbench compare old new --metric total --csv");
    expect_cell(&total, "heat", "change", -0.5);
    const struct csv_table energy = csv_from(1, "archbench compare old new --metric energy --csv");
    expect_cell(&energy, "heat", "change", -0.2);
    expect_reply("archbench compare guessed guessed --metric energy", 3, "no row has that figure");
}

Test(compare, it_shows_what_changed_as_text) {
    MAKE_RUN("old", {{"a<b>|c", 100, .tuning = "ROWS=1"}}, .facts = "cpu.driver,550\nload,0\n");
    MAKE_RUN("new", {{"a<b>|c", 50, .tuning = "ROWS=2"}}, .facts = "cpu.driver,560\nload,9\n",
             .day = 1);
    const char *said = shell("archbench compare old new --junit new.xml").out;
    expect_contains(said, "cpu.driver: 550 -> 560");
    expect_contains(said, "ROWS=1 -> ROWS=2");
    cr_expect_null(strstr(said, "load"));
    expect_contains(succeed("cat new.xml"), "a&lt;b&gt;|c tuned standard\"><failure");
    expect_reply("archbench compare old new --markdown", 1, "| a\\<b\\>\\|c |");
}

static void make_nights(int count, double deviation) {
    unsigned seed = 1;
    for (int day = 0; day < count; day++) {
        const char *path = text_format("nights/%d", day);
        MAKE_RUN(path, {{"heat", 100 * exp(deviation * seeded_normal(&seed))}}, .day = day);
    }
}

Test(compare, a_folder_teaches_how_much_runs_differ) {
    MAKE_RUN("tonight", {{"heat", 88}}, .day = 30);
    make_nights(12, 0.005);
    expect_reply("archbench compare nights tonight", 1, "1 slower");
    make_nights(12, 0.1);
    expect_reply("archbench compare nights tonight", 3, "1 inconclusive");
}

Test(compare, a_run_is_no_part_of_its_own_baseline) {
    make_nights(2, 0.001);
    MAKE_RUN("nights/last", {{"heat", 80}}, .day = 30);
    const struct csv_table table = csv_from(1, "archbench compare nights nights/last --csv");
    expect_cell(&table, "heat", "runs", 2);
}

Test(compare, a_case_that_was_added_last_night_must_not_vanish) {
    make_nights(6, 0.001);
    MAKE_RUN("nights/6", {{"heat", 100}, {"cmp", 100}}, .day = 6);
    MAKE_RUN("nights/7", {{"heat", 100}}, .day = 7);
    expect_reply("archbench compare nights nights/7", 1, "missing");
}

Test(compare, the_cpu_under_opencl_may_be_left_out_but_not_a_card) {
    for (int day = 0; day < 5; day++)
        MAKE_RUN(text_format("nights/%d", day),
                 {{"heat", 100}, {"heat", 50, "opencl0", .id = "cpu"}, {"heat", 900, "opencl1"}},
                 .day = day);
    MAKE_RUN("nights/5", {{"heat", 100}, {"heat", 900, "opencl1"}}, .day = 5);
    expect_reply("archbench compare nights nights/5", 0, "unjudged");
    succeed("archbench history nights --strict --no-report");
    MAKE_RUN("nights/6", {{"heat", 100}}, .day = 6);
    expect_reply("archbench compare nights nights/6", 1, "missing");
    expect_reply("archbench history nights --strict --no-report", 1, "missing");
}

Test(compare, a_damaged_run_is_named_and_passed_over_only_in_a_baseline) {
    make_nights(4, 0.001);
    succeed("sed -i '2s/,cells,[^,]*,[^,]*,/,cells,1,fast,/' nights/1/results.csv");
    expect_reply("archbench compare nights nights/3", 0,
                 "passed over: nights/1/results.csv: line 2, column rate: 'fast'");
    succeed("mkdir blind && cp -r nights/1 nights/3 blind");
    expect_reply("archbench compare blind blind/3", 3, "every other run in blind is damaged");
    expect_refusal("compare nights/0 nights/1", "nights/1/results.csv: line 2");
    expect_refusal("compare nights/0 nowhere", "cannot open nowhere");
    expect_refusal("compare nights/0 nights/2 --quick", "--quick is only for --paired");
}

#define ONE_CARD " heat --size tiny --device card0 --tune-time 0 --sample-time 0 --set steps=1"

/* The stand-in cards wait for as long as they are told, so no verdict rests on this machine. */
Test(compare, paired_programs_take_turns) {
    write_text("old", "#!/bin/sh\nCARD0=2 exec archbench-cards \"$@\"\n");
    write_text("new", "#!/bin/sh\nCARD0=100 exec archbench-cards \"$@\"\n");
    succeed("chmod +x old new");
    const struct csv_table table =
        csv_from(1, "archbench compare --paired ./old ./new --out runs --csv" ONE_CARD);
    cr_expect_str_eq(verdict_of(&table, "heat"), "slower");
    succeed("test -e runs/old-6/results.csv -a -e runs/new-6/results.csv");
    expect_refusal("compare --paired ./old ./new --out runs", "already holds paired runs");
    expect_refusal("compare --paired ./old ./absent --out other" ONE_CARD,
                   "./absent: it cannot be started");
}

Test(compare, an_earlier_runs_picks_are_used_again) {
    succeed("archbench run heat --size tiny --device cpu --out first" BRIEFLY);
    const struct csv_table first = read_csv("first/results.csv");
    const char *other = succeed("archbench run heat --device cpu --shape x 2>&1 | "
                                "sed \"s/.*, '//; s/'//\" | tr -d '\\n'");
    cr_assert_str_neq(csv_cell(&first, 0, "tuning"), other);
    succeed("archbench run heat --size tiny --device cpu --shape '%s' --out second" BRIEFLY, other);
    succeed(
        "archbench run heat cmp --size tiny --device cpu --tuning-from second --out third" BRIEFLY);
    const struct csv_table third = read_csv("third/results.csv");
    cr_expect_str_eq(csv_cell(&third, 0, "tuning"), other);
    expect_contains(csv_cell(&third, 0, "flags"), "reused-tuning");
    expect_contains(csv_cell(&third, 1, "flags"), "own-tuning");
}

Test(compare, dashboards_get_google_benchmarks_json) {
    succeed("archbench run heat --size tiny --device cpu --out run --json run.json" BRIEFLY);
    const struct csv_table results = read_csv("run/results.csv");
    json_t *root = json_load_file("run.json", 0, NULL);
    const char *name = NULL;
    const char *unit = NULL;
    double nanoseconds = 0;
    double rate = 0;
    cr_assert_eq(json_unpack(root, "{s:{}, s:[{s:s, s:s, s:f, s:f}!]}", "context", "benchmarks",
                             "name", &name, "time_unit", &unit, "real_time", &nanoseconds,
                             "items_per_second", &rate),
                 0);
    cr_expect_str_eq(name, "heat/cpu/tuned/tiny");
    cr_expect_str_eq(unit, "ns");
    expect_cell(&results, "1", "seconds", nanoseconds / 1e9);
    expect_cell(&results, "1", "rate", rate);
    json_decref(root);
}

Test(compare, a_disturbed_row_is_no_baseline) {
    MAKE_RUN("nights/first", {{"heat", 50, .flags = "disturbed"}});
    MAKE_RUN("new", {{"heat", 50}}, .day = 2);
    expect_reply("archbench compare nights new", 3, "another archbench disturbed its baseline");
    MAKE_RUN("nights/second", {{"heat", 100}}, .day = 1);
    expect_reply("archbench compare nights new", 1, "1 slower");
}
