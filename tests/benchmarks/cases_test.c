/* What must hold for every case. A new workload is covered without a change here. */
#include "base/text.h"
#include "harness/ceilings/cases.h"
#include "harness/machine/inventory.h"
#include "harness/run/schedule.h"
#include "tests/support/devices.h"
#include "tests/support/shell.h"

#include <string.h>

TestSuite(cases, IN_SCRATCH_FOLDER);

static void expect_every_case_right(const char *backend) {
    const struct test_devices devices = devices_of(backend);
    for (size_t i = 0; case_at(i); i++)
        expect_right(solved_problem(case_at(i), NULL, ""), devices, true);
}

Test(cases, every_variant_shape_and_instruction_set_is_right_on_the_cpu) {
    expect_every_case_right("cpu");
}

Test(cases, every_variant_and_shape_is_right_under_opencl) {
    expect_every_case_right("opencl");
}

Test(cases, every_variant_and_shape_is_right_under_cuda) {
    expect_every_case_right("cuda");
}

Test(cases, every_variant_and_shape_is_right_under_any_further_backend) {
    for (size_t i = 0; all_backends[i]; i++) {
        cr_assert_lt(i, MAX_BACKENDS);
        const char *name = all_backends[i]->name;
        if (!text_equal(name, "cpu") && !text_equal(name, "opencl") && !text_equal(name, "cuda"))
            expect_every_case_right(name);
    }
}

Test(cases, a_run_has_room_for_all_and_each_can_be_saved) {
    for (size_t i = 0; case_at(i); i++)
        cr_expect(i < MAX_CASES && case_at(i)->save, "%s", case_at(i)->name);
}

Test(cases, every_ceiling_is_right_in_every_shape) {
    const struct test_devices devices = devices_of(NULL);
    for (size_t i = 0; i < CEILING_COUNT; i++) {
        if (is_matrix_ceiling(&ceiling_cases[i]))
            continue;
        const bool cache = i >= CEILING_L1 && i <= CEILING_L3;
        const char *settings = cache ? "elements=28672 groups=5 bytes=1e6" : "iterations=128";
        expect_right(solved_problem(&ceiling_cases[i], NULL, settings), devices, true);
    }
}

Test(cases, the_matrix_ceilings_are_right_by_every_engine) {
    const struct test_devices devices = devices_of(NULL);
    for (size_t i = CEILING_MATRIX_FP64; i <= CEILING_MATRIX_BF16; i++) {
        for (struct device_info *device = devices.items; device < devices.items + devices.count;
             device++) {
            if (device->runs_cpu_kernels || device->has_blas)
                expect_right(
                    solved_problem(&ceiling_cases[i], NULL, device->has_blas ? "blas=1" : ""),
                    (struct test_devices){1, device}, true);
        }
    }
}

Test(cases, one_wrong_element_of_a_matrix_product_shows) {
    const struct problem *problem = solved_problem(&ceiling_cases[CEILING_MATRIX_TF32], NULL, "");
    struct device device;
    struct prepared_job prepared;
    cr_assert(device_open(&device, devices_of("cpu").items));
    job_open(&prepared, &device, problem, problem->variants, NULL);
    job_use_shape(&prepared, "");
    cr_assert(job_check(&prepared).passed);
    ((float *)prepared.job.buffers[2].handle)[1234] += 1;
    cr_expect_not(job_check_outputs(&prepared).passed);
    job_close(&prepared);
    device_close(&device);
}

static void do_nothing(struct job *job) {
    (void)job;
}

static bool passes(const struct problem *problem, const struct variant *variant,
                   const struct device_info *info) {
    struct device device;
    struct prepared_job prepared;
    device_open(&device, info);
    job_open(&prepared, &device, problem, variant, NULL);
    job_use_shape(&prepared, variant->cpu_shapes[0] ? variant->cpu_shapes[0] : "");
    const bool passed = job_check(&prepared).passed;
    cr_assert_not(device.failed, "%s", device.error.message);
    job_close(&prepared);
    device_close(&device);
    return passed;
}

Test(cases, no_check_passes_a_job_that_does_nothing) {
    const struct device_info *cpu = devices_of("cpu").items;
    for (size_t i = 0; case_at(i); i++) {
        struct bench_case idle = *case_at(i);
        idle.run = do_nothing;
        struct problem problem = *solved_problem(case_at(i), NULL, "");
        problem.bench = &idle;
        for (const struct variant *variant = idle.variants; variant->name; variant++)
            cr_expect_not(passes(&problem, variant, cpu), "%s %s", idle.name, variant->name);
    }
}

Test(cases, all_have_the_variants_naive_and_tuned_for_every_device) {
    for (size_t i = 0; case_at(i); i++) {
        const struct variant *naive = variant_named(case_at(i), "naive");
        const struct variant *tuned = variant_named(case_at(i), "tuned");
        cr_expect(naive && naive->cpu_shapes[0] && naive->gpu_shapes[0] && tuned &&
                      tuned->cpu_shapes[0] && tuned->gpu_shapes[0],
                  "%s", case_at(i)->name);
    }
}

Test(cases, all_are_in_the_manual_with_their_keys) {
    const char *manual = succeed("cat \"$SOURCE/docs/workloads.md\"");
    for (size_t i = 0; case_at(i); i++) {
        expect_contains(manual, case_at(i)->name);
        for (const struct parameter *key = case_at(i)->parameters; key->key; key++) {
            const char *quoted = text_format("`%s`", key->key);
            cr_expect(strstr(manual, quoted), "%s of %s", quoted, case_at(i)->name);
        }
    }
}
