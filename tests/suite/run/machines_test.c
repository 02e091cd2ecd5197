/* Machines that are not set up as a developer's is. */
#include "base/text.h"
#include "benchmarks/formats/seismic.h"
#include "tests/support/devices.h"
#include "tests/support/shell.h"

#include <stdlib.h>
#include <unistd.h>

TestSuite(machines, IN_SCRATCH_FOLDER);

#define SMALLEST_RUN " archbench run heat --size tiny --device cpu" BRIEFLY

static double threads_under(const char *prefix) {
    succeed("rm -rf run && %s" SMALLEST_RUN "--out run", prefix);
    const struct csv_table results = read_csv("run/results.csv");
    return csv_cell_number(&results, 0, "threads");
}

static void make_control_group(void) {
    if (access("/proc/self/cgroup", R_OK) != 0)
        cr_skip_test("this kernel has no control groups");
    limit_resources(7e8, 0.5);
    unsetenv("ARCHBENCH_CGROUP");
}

#define IN_GROUP "ARCHBENCH_CGROUP=$PWD/group"

Test(machines, a_quota_a_cpuset_and_omp_num_threads_each_limit_the_threads) {
    make_control_group();
    cr_expect_eq(threads_under(IN_GROUP), 1);
    cr_expect_eq(threads_under("OMP_NUM_THREADS=1"), 1);
    cr_expect_eq(threads_under("taskset -c $(taskset -cp $$ | grep -oE '[0-9]+$')"), 1);
}

Test(machines, a_memory_limit_gives_the_next_size_down_and_says_so) {
    make_control_group();
    succeed(IN_GROUP
            " archbench run heat --device cpu --set steps=1 --counters none --out run" BRIEFLY);
    const struct csv_table results = read_csv("run/results.csv");
    expect_contains(csv_cell(&results, 0, "reason"), "is available");
    cr_expect_str_eq(csv_cell(&results, 1, "size"), "small");
    expect_contains(csv_cell(&results, 1, "flags"), "reduced");
}

Test(machines, a_survey_larger_than_memory_runs_on_the_gathers_that_fit) {
    enum { TRACES = 3000, SAMPLES = 8000, FOLD = 10 };
    make_control_group();
    static float samples[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++)
        samples[i] = sinf((float)i);
    FILE *file = fopen("line.su", "we");
    cr_assert(file);
    for (int i = 0; i < TRACES; i++)
        su_write_trace(
            file, &(struct su_trace){(size_t)i + 1, i / FOLD, 1, 0, 0.002, SAMPLES, samples}, true);
    fclose(file);
    succeed("echo 90000000 | tee group/memory.max group/memory/memory.limit_in_bytes");
    expect_reply(
        IN_GROUP
        " archbench run cmp --input line.su --set velocities=2 --device cpu --out run" BRIEFLY,
        0, "of the file's 300 gathers fit in memory");
    const struct csv_table results = read_csv("run/results.csv");
    expect_contains(csv_cell(&results, 0, "flags"), "part-of-input");
}

Test(machines, a_user_without_rights_or_a_home_runs_it_from_a_path_with_spaces) {
    if (geteuid() == 0)
        need_program("setpriv");
    succeed("mkdir 'my tools' 'my runs' home && cp \"$(command -v archbench)\" 'my tools' && "
            "chmod 555 . home 'my tools' && chmod 777 'my runs'");
    const char *run = text_format(
        "env -u XDG_CACHE_HOME HOME=$PWD/home %s 'my tools/archbench' run heat --size tiny "
        "--device cpu --no-ceilings",
        geteuid() == 0 ? "setpriv --reuid 65534 --regid 65534 --clear-groups" : "");
    expect_reply(run, 2, "give --out a folder that you can write to");
    succeed("%s --out 'my runs/first one' && test -s 'my runs/first one/report.html'", run);
    succeed("chmod 755 . home 'my tools'");
}

Test(machines, a_locale_with_a_decimal_comma_changes_no_number) {
    shrink_the_machine();
    need_program("gnuplot");
    if (shell("mkdir locales && localedef -i de_DE -f UTF-8 locales/de_DE.UTF-8").status != 0)
        cr_skip_test("the locales are not installed");
#define IN_GERMAN "LOCPATH=$PWD/locales LC_ALL=de_DE.UTF-8 "
    cr_assert_str_eq(succeed(IN_GERMAN "locale decimal_point"), ",\n");
    succeed(IN_GERMAN "archbench run heat --size tiny --device cpu --sample-time 0.01 --tune-time "
                      "0 --out run && " IN_GERMAN
                      "archbench check run && archbench report run --out plain && "
                      "diff run/plots/rates.svg plain/plots/rates.svg");
}

Test(machines, no_opencl_platform_is_explained_and_costs_nothing_else) {
    devices_of("opencl");
#define NO_PLATFORM                                                                                \
    "mkdir -p none; env -u OCL_ICD_FILENAMES OCL_ICD_VENDORS=$PWD/none/ archbench run heat "       \
    "--size tiny" BRIEFLY
    expect_reply(NO_PLATFORM, 0, "cells/s");
    expect_reply(NO_PLATFORM "--device opencl", 2, "no OpenCL platform");
}

Test(machines, a_cuda_driver_that_is_too_old_is_named) {
    expect_reply(
        "STAND_IN_VERSION=10020 LD_LIBRARY_PATH=$STAND_INS/cuda archbench run --device cuda", 2,
        "install release 470 or later");
}
