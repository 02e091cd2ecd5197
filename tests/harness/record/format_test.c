/* The folders format-1* are runs as the first release stored them. They must never change.
 */
#include "base/sizes.h"
#include "tests/support/shell.h"
#include <string.h>

static void enter_with_run(void) {
    enter_scratch_folder();
    succeed("mkdir runs && cp -r \"$SOURCE/tests/harness/record/format-1\" runs/example");
}

TestSuite(format, .init = enter_with_run, .fini = leave_scratch_folder);

static const char *const commands[][2] = {
    {"archbench report runs/example --out page && cat page/report.html", "Every result is valid"},
    {"archbench compare runs/example original", "rtm-iso"},
    {"archbench history runs", "One run, from 2026-12-26"},
    /* The host was busy when this run was made. */
    {"archbench check runs/example; test $? = 1", "all 15 rates follow from their samples"},
    {"archbench rank runs/example", "1.000"},
    {"archbench fleet runs; test $? = 1", "640 Mpoints/s"},
    {"archbench project runs/example", "scaled"},
    {"archbench run rtm-iso --size tiny --device cpu --tuning-from runs/example" BRIEFLY,
     "points/s"},
};

static void expect_every_command_opens_it(void) {
    succeed("cp -r \"$SOURCE/tests/harness/record/format-1\" original");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const struct reply reply = shell("%s", commands[i][0]);
        cr_expect(reply.status == 0 || reply.status == 3, "%s: %s", commands[i][0], reply.err);
        expect_contains(reply.out, commands[i][1]);
    }
}

Test(format, every_command_opens_format_1) {
    expect_every_command_opens_it();
}

Test(format, every_command_opens_format_1_from_a_card) {
    static const char *const answers[][2] = {
        {"archbench report runs/example --out page && cat page/report.html", "NVIDIA H100"},
        {"archbench compare runs/example original", "No regression"},
        {"archbench history runs --no-report", "One run, from 2026-12-29"},
        {"archbench check runs/example", "Passed."},
        {"archbench rank runs/example --by device", "cuda0"},
        {"archbench fleet runs", "378 Gcells/s"},
        {"archbench project runs/example --set scheme=thesis", "181 Gpoints/s"},
        {"archbench run heat --size tiny --device cpu --tuning-from runs/example" BRIEFLY,
         "cells/s"},
        {"archbench run --resume runs/example 2>&1", "another build"}};
    succeed(
        "rm -r runs/example && cp -r \"$SOURCE/tests/harness/record/format-1-h100\" original && "
        "cp -r original runs/example");
    for (size_t i = 0; i < COUNT_OF(answers); i++)
        expect_contains(shell("%s", answers[i][0]).out, answers[i][1]);
}

Test(format, unknown_columns_and_a_spreadsheets_line_ends_are_passed_over) {
    succeed("sed -i '1s/^/\\xEF\\xBB\\xBFlater,/; 2,$s/^/x,/; s/$/\\r/' runs/example/*.csv");
    expect_every_command_opens_it();
}

Test(format, a_newer_format_is_refused_by_name) {
    succeed("cp -r runs/example original && sed -i '2,$s/^1,/2,/' runs/example/results.csv");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const struct reply reply = shell("%.*s", (int)strcspn(commands[i][0], ";"), commands[i][0]);
        cr_expect(reply.status == 1 || reply.status == 2, "%s", commands[i][0]);
        expect_contains(*reply.err ? reply.err : reply.out, "is in format 2");
    }
}

Test(format, a_link_to_a_run_is_the_same_run_and_a_copy_is_another) {
    expect_contains(succeed("ln -s example runs/link; archbench history runs --no-report"),
                    "One run");
    expect_contains(succeed("cp -r runs/example runs/copy; archbench history runs --no-report"),
                    "2 runs");
}
