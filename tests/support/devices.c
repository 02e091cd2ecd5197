#include "tests/support/devices.h"

#include "backends/backend.h"
#include "base/text.h"
#include "tests/support/shell.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_DEVICES = 64, MANY_THREADS = 7 };

static void add_device(struct test_devices *devices, const struct device_info *info) {
    cr_assert(devices->count + ISA_COUNT < MOST_DEVICES);
    struct device_info *added = &devices->items[devices->count++];
    *added = *info;
    if (!info->runs_cpu_kernels)
        return;
    added->units = MANY_THREADS;
    for (enum instruction_set set = ISA_BASELINE; set <= info->instruction_set; set++) {
        devices->items[devices->count] = *info;
        devices->items[devices->count++].instruction_set = set;
    }
}

struct test_devices devices_of(const char *backend) {
    struct test_devices devices = {0, keep(calloc(MOST_DEVICES, sizeof *devices.items))};
    struct device_list *list = keep(calloc(1, sizeof *list));
    for (size_t i = 0; all_backends[i]; i++) {
        if (backend && !text_equal(all_backends[i]->name, backend))
            continue;
        struct error error;
        cr_assert(backend_list(all_backends[i], &(struct device_options){0}, list, &error), "%s",
                  error.message);
        for (size_t j = 0; j < list->count; j++)
            add_device(&devices, &list->devices[j]);
    }
    if (devices.count == 0)
        cr_skip_test("%s", list->missing.message);
    return devices;
}

void on_every_device(void (*test)(struct device *device)) {
    const struct test_devices devices = devices_of(NULL);
    for (size_t i = 0; i < devices.count; i++) {
        struct device device;
        cr_assert(device_open(&device, &devices.items[i]), "%s", device.error.message);
        test(&device);
        device_close(&device);
    }
}

const struct problem *solved_problem(const struct bench_case *bench, const char *input,
                                     const char *settings) {
    cr_assert(bench);
    const char *words[MAX_PARAMETERS];
    struct request request = {bench, SIZE_TINY, input, words};
    char *rest = keep(strdup(settings));
    for (char *word; *settings && (word = strsep(&rest, " "));) {
        cr_assert(parameter_for(bench, word), "%s has no key %s", bench->name, word);
        words[request.setting_count++] = word;
    }
    struct problem *problem = keep(calloc(1, sizeof *problem));
    struct error error;
    cr_assert(problem_define(&request, problem, &error) && problem_share(problem, &error) &&
                  bench->solve(problem, &error),
              "%s", error.message);
    return problem;
}

static void expect_variant_right(const struct problem *problem, const struct variant *variant,
                                 struct device *device, bool every_shape) {
    size_t count = 0;
    const char *const *shapes = variant_shapes(variant, device->info, &count);
    struct prepared_job prepared;
    job_open(&prepared, device, problem, variant, NULL);
    for (size_t i = 0; i < count && (i == 0 || every_shape); i++) {
        job_use_shape(&prepared, shapes[i]);
        const struct output_check check = job_check(&prepared);
        cr_expect(check.passed, "%s %s (%s; %s) on %s (%s, %d units) with '%s': %s",
                  problem->bench->name, variant->name, problem->parameters, problem->input_name,
                  device->info->handle, instruction_set_name(device->info->instruction_set),
                  device->info->units, shapes[i],
                  device->failed ? device->error.message : check.complaint);
    }
    job_close(&prepared);
}

/* The baseline's kernels are ten times slower under the sanitizers, and those of the other
 * instruction sets take every shape there. */
static bool is_quick(const struct device_info *info) {
#ifdef __SANITIZE_ADDRESS__
    if (info->instruction_set == ISA_BASELINE)
        return false;
#endif
    return info->runs_cpu_kernels;
}

void expect_right(const struct problem *problem, struct test_devices devices, bool every_shape) {
    for (size_t i = 0; i < devices.count; i++) {
        const struct device_info *info = &devices.items[i];
        if (problem->bench->fp64 && !info->has_fp64)
            continue;
        struct device device;
        cr_assert(device_open(&device, info), "%s", device.error.message);
        for (const struct variant *variant = problem->variants; variant->name; variant++)
            expect_variant_right(problem, variant, &device, every_shape || is_quick(info));
        device_close(&device);
    }
}

void expect_right_everywhere(const char *name, const char *input, const char *settings) {
    expect_right(solved_problem(case_named(name), input, settings), devices_of(NULL), false);
}
