#include "base/text.h"
#include "tests/support/made_runs.h"
#include "tests/support/shell.h"

#include <string.h>

TestSuite(tender, IN_SCRATCH_FOLDER);

#define SUBMIT "archbench run --rules rules.txt --device cpu" BRIEFLY "--out "
#define CHECK "archbench check offer --rules rules.txt"

Test(tender, rules_fix_the_runs_and_are_held_by_their_meaning) {
    write_text("rules.txt", "# Lot 1\ncases = heat, mandelbrot\nsize = tiny\n");
    succeed(SUBMIT "offer");
    cr_expect_eq(read_csv("offer/run-3/results.csv").row_count, 2);
    cr_expect_str_not_empty(machine_fact("offer/run-1", "kernels_hash"));
    expect_reply(CHECK, 0, "3 complete runs");
    write_text("rules.txt", "Rule;Value\r\nSize;Tiny\r\nCases;mandelbrot;heat\r\nRuns;3\r\n");
    succeed(CHECK);
    write_text("rules.txt", "cases = heat, mandelbrot, cmp\nsize = tiny\n");
    expect_reply(CHECK, 1, "followed other rules");
    expect_reply(CHECK, 1, "no device of offer/run-1 completed it");
    expect_refusal("run --rules rules.txt --quick", "leave out --quick");
    write_text("rules.txt", "cases = heat\nsise = tiny\n");
    expect_refusal("run --rules rules.txt",
                   "rules.txt: line 2: there is no rule 'sise'; near it: 'size'");
}

static void expect_found(const char *tampering, const char *finding) {
    succeed("rm -rf offer && cp -r honest offer && %s", tampering);
    expect_reply(CHECK, 1, finding);
}

#define SET_CELL(column, value)                                                                    \
    "awk -F, -v OFS=, 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == \"" column                    \
    "\") back = NF - i }"                                                                          \
    " NR == 2 { $(NF - back) = \"" value                                                           \
    "\" } 1' honest/run-1/results.csv >offer/run-1/results.csv"

Test(tender, an_inconsistent_submission_is_found) {
    write_text("rules.txt", "cases = heat\nsize = tiny\nruns = 2\n");
    succeed(SUBMIT "honest && " SUBMIT "again");
    expect_found(SET_CELL("rate", "1e15"), "line 2: the rate of heat on cpu does not follow");
    expect_found(SET_CELL("work", "1e15"), "the work or the tolerance is not that of the case");
    expect_found(SET_CELL("error", "1"), "the status, given its error,");
    expect_found(SET_CELL("watts", "0.001"), "the power of heat");
    expect_found(SET_CELL("roof_fraction", "0.9"), "the share of the roof of heat");
    expect_found("sed -i 2d offer/run-2/samples.csv", "the number of samples");
    expect_found("rm -r offer/run-2", "the rules ask for 2, and there are 1");
    expect_found("cp offer/run-1/*.csv offer/run-2", "are both run 1");
    expect_found("cp again/run-2/*.csv offer/run-2", "is from another attempt");
    expect_found("sed -i /^ended,/d offer/run-2/machine.csv", "is unfinished");
}

Test(tender, another_program_is_found) {
    write_text("rules.txt", "cases = heat\nsize = tiny\nruns = 1\n");
    succeed("cp \"$(command -v archbench)\" changed && echo >>changed && "
            "./changed run --rules rules.txt --device cpu --out offer" BRIEFLY);
    expect_reply(CHECK, 1, "made by a modified or another program");
    succeed(CHECK " --program changed");
}

static struct made_run promised(const char *path) {
    return (struct made_run){
        path,
        {{"heat", 1e9},
         {"heat", 100e9, "cuda0"},
         {"heat", 100e9, "cuda1"},
         {"heat", 9e9, "opencl0"}},
        {{"copy", 2e12, "cuda0"}, {"copy", 2e12, "cuda1"}, {"launch", 5e-6, "cuda0"}},
        .facts = "memory.total_bytes,549755813888\ncuda0.ecc,on\ncuda1.ecc,on\n"};
}

/* The made runs have no samples, so only the lines of the expectations count. */
static void expect_failures(const struct made_run *delivery, const char *options,
                            const char *failures) {
    make_run(delivery);
    cr_expect_str_eq(
        succeed("archbench check %s --expect expect.csv --csv %s | "
                "awk -F, '$1 == \"FAIL\" && $2 != \"samples\" { printf \"%%s;\", $2 }'",
                delivery->path, options),
        failures);
}

Test(tender, a_delivery_is_held_to_rates_and_facts) {
    write_text("expect.csv", "Acceptance\nItem;Device;Expected;Margin\nheat;gpu;100 Gcells/s;\n"
                             "heat;node;200 G;10 %\ncopy;Model G;2,0 TB/s;\nlaunch;cuda0;5 µs;\n"
                             "GPUs;;2;\nmemory;;512 GiB;\nECC;;yes;\n");
    struct made_run run = promised("delivery");
    expect_failures(&run, "", "");
    run.rows[2].rate = 95.1e9;
    expect_failures(&run, "", "");
    expect_failures(&run, "--margin 4", "heat of cuda1;");
    run.rows[2].status = "skipped";
    expect_failures(&run, "", "heat of cuda1;heat of the node;");

    run = promised("delivery");
    run.ceilings[0].rate = 1.8e12;
    run.ceilings[2].rate = 6e-6;
    run.facts = "memory.total_bytes,274877906944\ncuda0.ecc,off\n";
    expect_failures(&run, "",
                    "copy of cuda0;launch of cuda0;memory of the node;ecc of cuda0;ecc of cuda1;");

    run = promised("delivery");
    run.rows[2].name = run.ceilings[1].name = NULL;
    expect_failures(&run, "", "heat of the node;launch of cuda0;gpus of the node;");

    write_text("expect.csv", "item,expected\nmemroy,1\n");
    expect_refusal("check delivery --expect expect.csv", "line 2, column item");
}

Test(tender, a_unit_is_never_lost) {
    struct made_run run = promised("delivery");
    write_text("expect.csv", "item,device,expected (GB/s)\ncopy,cuda0,2900\ncopy,cuda1,1900\n");
    expect_failures(&run, "", "copy of cuda0;");
    write_text("expect.csv", "item,device,expected,unit\ncopy,cuda0,2.9,tb/s\nmemory,,500,GiB\n");
    expect_failures(&run, "", "copy of cuda0;");
    write_text("expect.csv", "item,expected\nmemory,1024\n");
    expect_refusal("check delivery --expect expect.csv", "'1024' is no amount of memory");
}

Test(tender, neither_a_cpu_nor_a_sum_stands_in_for_what_was_promised) {
    struct made_run run = promised("delivery");
    write_text("expect.csv", "item,device,expected,together\ngpus,Model,3,\nheat,,100 G,yes\n");
    expect_failures(&run, "", "gpus of the node;heat of the node;");
    run.node = (struct made_row){"heat", 150e9};
    expect_failures(&run, "", "gpus of the node;");
}

Test(tender, a_device_that_was_left_out_is_named) {
    write_text("rules.txt", "cases = heat\nsize = tiny\nruns = 1\n");
    succeed("archbench-cards run --rules rules.txt --device cpu,card0 --out offer" BRIEFLY);
    cr_expect_str_eq(
        succeed("archbench-cards check offer --rules rules.txt | grep -o 'leaves out.*'"),
        "leaves out card1 (Stand-in card)\n");
}

Test(tender, the_winning_run_writes_what_is_expected) {
    succeed("archbench-cards run heat --size tiny --out offer" BRIEFLY);
    expect_reply("archbench check offer --write-expect expect.csv", 0, "written to expect.csv");
    expect_reply("archbench check offer --expect expect.csv --margin 0", 0, "heat of card1");
    succeed("archbench-cards run heat --size tiny --device cpu,card0 --out delivery" BRIEFLY);
    expect_reply("archbench check delivery --expect expect.csv --margin 99", 1,
                 "1, and at least 2 expected");
    expect_refusal("check offer --write-expect expect.csv", "cannot create expect.csv");
}

Test(tender, a_promise_names_its_noisy_rates_and_a_broken_one_is_the_first_word) {
    succeed("cp -r \"$SOURCE\"/tests/harness/record/format-1-h100 run");
    expect_reply("archbench check run --write-expect tight.csv --margin 0.5", 0,
                 "so widen that of");
    cr_expect_null(
        strstr(succeed("archbench check run --write-expect wide.csv --margin 90"), "widen"));
    succeed("grep -E '^copy,NVIDIA[^,]*,30[0-9]{2} GB/s,' tight.csv && archbench check run "
            "--expect tight.csv --margin 0");
    write_text("more.csv", "item,device,expected\ngpus,H100,2\n");
    cr_expect(text_starts_with(shell("archbench check run --expect more.csv").out, "Failed: "));
}

#define TWO_CASES "archbench run heat mandelbrot --size tiny --device cpu --out whole" BRIEFLY

Test(tender, a_run_that_lacks_rows_neither_passes_nor_promises) {
    static const char *const cuts[][2] = {
        {"sed -i /^ended,/d run/machine.csv && sed -i /,mandelbrot,/d run/results.csv",
         "run is unfinished, and has no result of mandelbrot"},
        {"sed -i '2,$d' run/results.csv", "run has no result of heat, mandelbrot"},
        {"sed -i /,mandelbrot,/d run/results.csv", "run has no result of mandelbrot"}};
    succeed(TWO_CASES "&& " CHECK_ROWS("whole"));
    for (size_t i = 0; i < sizeof cuts / sizeof *cuts; i++) {
        succeed("rm -rf run && cp -r whole run && %s", cuts[i][0]);
        expect_reply("archbench check run", 3, cuts[i][1]);
        expect_reply("archbench check run --write-expect promise.csv", 3, "was not written");
        succeed("test ! -e promise.csv");
    }
    MAKE_RUN("skipped", {{"heat", .status = "skipped"}});
    expect_reply("archbench check skipped", 3, "has no result of heat");
}

Test(tender, a_burn_in_can_be_required) {
    write_text("expect.csv", "item,expected\nburn-in,1 s\n");
    succeed(TWO_CASES);
    expect_reply("archbench check whole --expect expect.csv", 1, "run --duration");
    /* Whether it fades in a second is up to this machine's noise. */
    shell("archbench run heat --size tiny --device cpu --duration 1.5s --out burnt" BRIEFLY);
#define BURN_IN_MARK "archbench check burnt --expect expect.csv --csv | grep ,burn-in | cut -d, -f1"
    cr_expect_str_eq(shell(BURN_IN_MARK).out, "pass\n");
    write_text("expect.csv", "item,expected\nburn-in,2h\n");
    cr_expect_str_eq(shell(BURN_IN_MARK).out, "FAIL\n");
    write_text("expect.csv", "item,expected\nburn-in,2\n");
    expect_refusal("check burnt --expect expect.csv", "write it as 2h");
}

Test(tender, a_run_of_format_1_that_has_lost_rows_passes_nowhere) {
    succeed("cp -r \"$SOURCE/tests/harness/record/format-1-epyc\" whole && cp -r whole cut && "
            "sed -i '6,$d' cut/results.csv && sed -i 's/^label,.*/label,cut/' cut/machine.csv");
    expect_reply("archbench check cut", 3, "rtm-shot on cpu");
    expect_reply("archbench compare cut whole", 3, "cut has no result");
    expect_reply("archbench rank cut whole", 3, "cut is not ranked");
}
