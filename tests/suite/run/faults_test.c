/* What can befall a run. */
#include "base/sizes.h"
#include "base/text.h"
#include "tests/support/shell.h"

TestSuite(faults, IN_SCRATCH_FOLDER);

#define OPTIONS                                                                                    \
    " --size tiny --device cpu --no-report --tune-time 0 --sample-time 0.03 --counters none "
#define LONG_RUN                                                                                   \
    "archbench run heat heat-f64 mandelbrot cmp inpaint --variant all --label \"it's A\"" OPTIONS
enum { LONG_RUN_ROWS = 12 };

/* Starts it as a job, and goes on once a file has so many lines. */
#define ONCE(command, file, lines)                                                                 \
    "set -m; " command " >/dev/null 2>first.err & "                                                \
    "until [[ -e " file " && $(wc -l <" file ") -ge " #lines " ]]; do sleep 0.005; done; "

static void expect_it_opens_and_resumes(void) {
    succeed("archbench report run && grep -q unfinished run/report.html && cp -r run before");
    succeed("archbench run --resume run && " CHECK_ROWS("run"));
    for (size_t i = 0; i < 2; i++)
        succeed("cmp -n $(stat -c %%s before/%s.csv) {before,run}/%s.csv",
                i ? "results" : "ceilings", i ? "results" : "ceilings");
    cr_expect_eq(read_csv("run/results.csv").row_count, LONG_RUN_ROWS);
    cr_expect_str_empty(succeed("cut -d, -f1,2 run/ceilings.csv | sort | uniq -d"));
    cr_expect_str_eq(machine_fact("run", "label"), "it's A");
    cr_expect_str_not_empty(machine_fact("run", "ended"));
}

/* No process may still have the run's files open. */
#define LEAVES_NO_CHILD "wait; flock --timeout 20 run/results.csv true"

Test(faults, ctrl_c_leaves_a_run_that_opens_and_resumes) {
    shrink_the_machine();
    succeed(ONCE(LONG_RUN "--threads 1 --out run", "run/ceilings.csv",
                 3) "kill -INT -- -$!; " LEAVES_NO_CHILD);
    expect_it_opens_and_resumes();
}

Test(faults, a_kill_leaves_a_run_that_opens_and_resumes) {
    succeed(ONCE(LONG_RUN "--no-ceilings --out run", "run/results.csv",
                 3) "kill -9 $!; " LEAVES_NO_CHILD);
    expect_it_opens_and_resumes();
    succeed("cp run/results.csv finished && archbench run --resume run && cmp finished "
            "run/results.csv");
}

/* 5 KiB hold the machine's facts, and not all results, however few samples they have. */
Test(faults, a_full_disk_leaves_a_run_that_opens_and_resumes) {
    expect_reply("trap '' XFSZ; ulimit -f 5; " LONG_RUN "--no-ceilings --out run >/dev/null", 1,
                 "--resume finishes");
    expect_it_opens_and_resumes();
}

#define SHORT_RUN "archbench run heat mandelbrot --size tiny --device cpu --counters none" BRIEFLY

static void expect_it_resumes_whole(const char *cut) {
    const struct reply reply = shell("archbench run --resume run && " CHECK_ROWS("run"));
    cr_assert_eq(reply.status, 0, "after %s: %s%s", cut, reply.out, reply.err);
    cr_expect_eq(read_csv("run/results.csv").row_count, 2, "after %s", cut);
    expect_contains(reply.out, "all 2 rates follow from their samples");
}

Test(faults, a_run_cut_at_any_byte_of_any_file_resumes_whole) {
    static const char *const files[] = {"results", "samples", "machine", "kernels", "progress"};
    static const char *const lengths[] = {"0",        "7",         "size / 3",
                                          "size / 2", "size - 30", "size - 1"};
    succeed(SHORT_RUN "--out whole && sed -i '/^ended,/,$d' whole/machine.csv");
    for (size_t i = 0; i < COUNT_OF(files) * COUNT_OF(lengths); i++) {
        const char *cut =
            text_format("file=run/%s.csv; size=$(stat -c %%s $file); truncate -s $((%s)) $file",
                        files[i / COUNT_OF(lengths)], lengths[i % COUNT_OF(lengths)]);
        succeed("rm -rf run && cp -r whole run; %s", cut);
        expect_it_resumes_whole(cut);
    }
}

Test(faults, a_limit_on_the_size_of_files_leaves_a_run_that_resumes) {
    static const char *const limits[] = {"ulimit -f 1", "ulimit -f 2", "trap '' XFSZ; ulimit -f 2"};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        cr_expect_neq(shell("rm -rf run; %s; " SHORT_RUN "--out run >/dev/null", limits[i]).status,
                      0);
        expect_it_resumes_whole(limits[i]);
    }
}

Test(faults, closed_streams_leave_a_whole_folder) {
    succeed(SHORT_RUN "--out run <&- >&- 2>&-");
    cr_expect_eq(read_csv("run/results.csv").row_count, 2);
    expect_reply(CHECK_ROWS("run"), 0, "all 2 rates follow from their samples");
}

Test(faults, runs_under_rules_resume_as_one_attempt) {
    write_text("rules.txt", "cases = heat mandelbrot\nsize = tiny\nruns = 4\n");
    succeed(ONCE("archbench run --rules rules.txt --device cpu --tune-time 0 "
                 "--no-ceilings --no-report --out run",
                 "run/run-2/machine.csv", 3) "kill -9 $!; wait");
    succeed("flock --timeout 20 run/run-2/results.csv true && archbench run --resume run && "
            "archbench check run --rules rules.txt");
}

Test(faults, a_run_is_resumed_only_as_it_was_begun) {
    need_data();
    succeed("cp data/cmp/syn_cmp.su in.su && archbench run cmp --input in.su --no-ceilings --out "
            "run" OPTIONS "&& sed -i '/^ended/d' run/machine.csv && cp -r run before");
    expect_refusal("run --resume run --threads 1", "leave out the rest");
    expect_refusal("run --resume absent", "absent");
    expect_reply("flock run/results.csv archbench run --resume run", 2, "still being measured");
    expect_reply("archbench-cards run --resume run", 2, "another build");
    succeed("cp -f data/cmp/cdp700.su in.su");
    expect_refusal("run --resume run", "input files are not those");
    succeed("diff -r before run");
}

Test(faults, two_runs_at_once_warn_of_each_other) {
    succeed("mkdir sys; " ONCE(LONG_RUN "--no-ceilings --out first", "first/results.csv",
                               2) "set +m; kill -STOP $!; "
                                  "archbench run heat --no-ceilings --out second" OPTIONS
                                  "2>second.err; kill -CONT $!; wait $!");
    succeed("grep 'disturb each other' second.err && grep -q disturbed second/results.csv");
    succeed(CHECK_ROWS("first") " && " CHECK_ROWS("second") " && ! tail -n 1 first/results.csv | "
                                                            "grep disturbed");
}

Test(faults, a_damaged_tuner_cache_is_rebuilt) {
    static const char *const damages[] = {"true", "head -c 300 /dev/urandom",
                                          "printf 'shape: ROWS=9\\ntried: 99\\n'"};
#define TUNED_RUN "archbench run heat --size tiny --device cpu --no-ceilings --no-report --out "
    succeed(TUNED_RUN "fresh");
    for (size_t i = 0; i < COUNT_OF(damages); i++) {
        succeed("%s >$(echo cache/archbench/tuning/*) && rm -rf again cached && " TUNED_RUN
                "again && " TUNED_RUN "cached",
                damages[i]);
        cr_expect_gt(read_csv("again/tuning.csv").row_count, 0);
        cr_expect_eq(read_csv("cached/tuning.csv").row_count, 0);
    }
}
