/* The ceilings of caches, NUMA domains and links. */
#include "backends/cuda/api.h"
#include "base/sizes.h"
#include "harness/measure/roofs.h"
#include "tests/support/devices.h"
#include "tests/support/shell.h"

#include <string.h>

TestSuite(ceiling_pass, IN_SCRATCH_FOLDER);

#define RUN " archbench run heat --size tiny --tune-time 0 --sample-time 0 --no-report --out run "
#define TWO_CARDS "LD_LIBRARY_PATH=\"$STAND_INS/cuda\"" RUN "--device cuda"

static double working_set(const struct device_info *device, enum ceiling ceiling) {
    struct roof roof;
    struct error error;
    cr_assert(roof_define(&roof, device, ceiling, &error), "%s", error.message);
    return roof.problem.bench ? roof.problem.bench->count(&roof.problem, NULL).working_set : 0;
}

Test(ceiling_pass, a_cache_is_measured_within_it_and_beyond_the_one_below) {
    struct device_info cpu = {
        .runs_cpu_kernels = true, .units = 8, .level_bytes = {256 * KIB, 4 * MIB, 64 * MIB}};
    cr_expect_eq(working_set(&cpu, CEILING_L1), 128 * KIB);
    cr_expect_eq(working_set(&cpu, CEILING_L2), MIB);
    cr_expect_eq(working_set(&cpu, CEILING_L3), 16 * MIB);
    cpu.level_bytes[2] = 6 * MIB;
    cr_expect_eq(working_set(&cpu, CEILING_L3), 0);
    const struct device_info card = {.units = 100, .cache_bytes = 48 * MIB};
    cr_expect_eq(working_set(&card, CEILING_L2), 16 * MIB);
    cr_expect(working_set(&card, CEILING_L3) == 0 && working_set(&card, CEILING_NO_SIMD) == 0);
}

Test(ceiling_pass, each_numa_domain_has_its_bandwidth_and_the_launch_is_a_time) {
    shrink_the_machine();
    if (shell("taskset -c 0 true && taskset -c 1 true").status != 0)
        cr_skip_test("needs processors 0 and 1");
    expect_contains(succeed("HWLOC_THISSYSTEM=1 HWLOC_SYNTHETIC='package:2 [numa] core:1 pu:1'" RUN
                            "--device cpu --long"),
                    "read-numa1");
    const struct csv_table ceilings = read_csv("run/ceilings.csv");
    cr_expect_gt(csv_cell_number(&ceilings, row_with(&ceilings, "ceiling", "read-numa0"), "value"),
                 0);
    const size_t launch = row_with(&ceilings, "ceiling", "launch");
    cr_expect_str_eq(csv_cell(&ceilings, launch, "unit"), "s");
    cr_expect_lt(csv_cell_number(&ceilings, launch, "value"), 1);
}

/* The stand-in runs no kernel, so only its transfers are right. */
static void expect_links(const char *setting, const char *status, bool via_host) {
    cr_expect_eq(shell("rm -rf run; %s " TWO_CARDS, setting).status, 1);
    const struct csv_table ceilings = read_csv("run/ceilings.csv");
    const size_t row = row_with(&ceilings, "ceiling", "from-cuda1");
    cr_expect_str_eq(csv_cell(&ceilings, row, "device"), "cuda0");
    cr_expect_str_eq(csv_cell(&ceilings, row + 1, "ceiling"), "from-cuda0");
    cr_expect_str_eq(csv_cell(&ceilings, row, "status"), status, "%s: %s", setting,
                     csv_cell(&ceilings, row, "reason"));
    cr_expect_eq(text_has_word(csv_cell(&ceilings, row, "flags"), "via-host"), via_host, "%s",
                 setting);
}

/* In one test, so that the kernels are compiled once. */
Test(ceiling_pass, cards_copy_both_ways_or_through_the_host_and_lost_data_is_invalid) {
    struct error error;
    if (!nvrtc_load(15, &error))
        cr_skip_test("NVRTC is not installed");
    expect_links("", "ok", false);
    expect_links("CUDA_APART=1", "ok", true);
    expect_links("CUDA_LOSSY=1", "invalid", false);
}

Test(ceiling_pass, a_crash_costs_only_the_ceiling_in_which_it_came) {
    shrink_the_machine();
    expect_reply(
        "CARD_DIES_AT=ceiling_update archbench-cards run ceilings --size tiny --tune-time 0 "
        "--sample-time 0 --no-report --out run --device card0",
        1, "was killed");
    const struct csv_table ceilings = read_csv("run/ceilings.csv");
    cr_assert_gt(row_with(&ceilings, "ceiling", "queue"), row_with(&ceilings, "ceiling", "update"));
    for (size_t row = 0; row < ceilings.row_count; row++) {
        const char *name = csv_cell(&ceilings, row, "ceiling");
        cr_expect_eq(row_with(&ceilings, "ceiling", name), row);
        cr_expect_str_eq(csv_cell(&ceilings, row, "status"),
                         text_equal(name, "update") ? "error" : "ok", "%s", name);
    }
}
