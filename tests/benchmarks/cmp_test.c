#include "base/random.h"
#include "base/sizes.h"
#include "base/text.h"
#include "benchmarks/cmp/check.h"
#include "benchmarks/formats/seismic.h"
#include "tests/support/arrays.h"
#include "tests/support/devices.h"
#include "tests/support/shell.h"
#include "tests/support/traces.h"

#include <stdlib.h>

TestSuite(cmp, IN_SCRATCH_FOLDER);

static struct array saved(const char *device, const char *name) {
    const char *path = text_format("run/outputs/cmp/%s/%s.npy", device, name);
    return read_array(path);
}

Test(cmp, the_field_gather_peaks_where_it_is_known_to_on_every_device) {
    need_data();
    succeed("archbench run cmp --input data/cmp/cdp700.su --save --out run" BRIEFLY);
    const struct csv_table results = read_csv("run/results.csv");
    cr_assert(results.row_count > 0);
    for (size_t row = 0; row < results.row_count; row++) {
        const char *device = csv_cell(&results, row, "device");
        const struct array semblance = saved(device, "semblance");
        size_t peak = 0;
        for (size_t i = 0; i < semblance.count; i++)
            peak = semblance.values[i] > semblance.values[peak] ? i : peak;
        cr_expect_eq(peak, 550, "%s", device);
        cr_expect_float_eq(semblance.values[peak], 0.8404, 5e-5, "%s", device);
        cr_expect_eq(saved(device, "velocity").values[peak], 3480, "%s", device);
        cr_expect_eq(csv_cell_number(&results, row, "work"), 24.0 * 1100 * 101 * 3);
    }
}

Test(cmp, the_synthetic_gather_gives_its_three_velocities_and_a_readable_stack) {
    need_data();
    succeed("archbench run cmp --input data/cmp/syn_cmp.su --device cpu --save --out run" BRIEFLY);
    const struct array velocity = saved("cpu", "velocity");
    cr_expect_eq(velocity.values[125], 2010);
    cr_expect_eq(velocity.values[305], 2310);
    cr_expect_eq(velocity.values[412], 2460);

    const struct file_view view = read_file("run/outputs/cmp/cpu/stack.su");
    struct seismic_file stack;
    struct error error;
    cr_assert(seismic_parse(&view, &stack, &error), "%s", error.message);
    cr_expect(stack.trace_count == 1 && stack.sample_count == 522);
    cr_expect_float_eq(stack.interval_seconds, 0.004, 1e-12);
    cr_expect_gt(read_image("run/outputs/cmp/cpu/semblance.png").height, 300);
}

Test(cmp, an_unsorted_and_delayed_line_is_right) {
    need_data();
    expect_right_everywhere("cmp", "data/cmp/shots_static_nmo_w.su", "velocities=21");
}

Test(cmp, any_window_length_and_number_of_velocities_is_right) {
    static const char *const searches[] = {"window=1 velocities=7",
                                           "window=11 velocities=17",
                                           "window=63 velocities=2",
                                           "velocities=1",
                                           "samples=1",
                                           "gathers=1 traces=300 samples=17",
                                           "vmin=10 vmax=100000"};
    for (size_t i = 0; i < COUNT_OF(searches); i++)
        expect_right_everywhere("cmp", NULL, searches[i]);
}

/* White noise changes fastest between samples, so it shows any error in a travel time. */
static void append_noise(const char *path, struct test_trace trace, int fold, float amplitude) {
    float *samples = keep(calloc(trace.sample_count, sizeof *samples));
    trace.samples = samples;
    trace.interval_us = 2000;
    for (int j = 0; j < fold; j++) {
        for (size_t i = 0; i < trace.sample_count; i++)
            samples[i] = amplitude * (random_unit((uint64_t)j, i) - 0.5F);
        trace.offset_metres = 317 * j - 634;
        append_trace(path, trace);
    }
}

Test(cmp, white_noise_is_right_at_any_fold_and_record_length) {
    static const size_t lengths[] = {1000, 2500, 4096, 30000};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        remove("noise.su");
        for (int fold = 1; fold <= 9; fold += fold < 4 ? 1 : 5)
            append_noise("noise.su", (struct test_trace){fold, .sample_count = lengths[i]}, fold,
                         1);
        expect_right_everywhere("cmp", "noise.su", "velocities=21");
    }
}

Test(cmp, a_gathers_last_trace_is_right_as_it_runs_off_the_record) {
    expect_right_everywhere("cmp", NULL, "gathers=200 traces=400 samples=2502 velocities=3");
}

Test(cmp, thousands_of_gathers_of_one_trace_are_right) {
    expect_right_everywhere("cmp", NULL, "gathers=3000 traces=3000 samples=601 velocities=3");
}

Test(cmp, extreme_amplitudes_silence_and_negative_delays_are_right) {
    append_noise("odd.su", (struct test_trace){1, .sample_count = 200}, 6, 1e20F);
    append_noise("odd.su", (struct test_trace){2, .sample_count = 200}, 6, 1e-20F);
    append_noise("odd.su", (struct test_trace){3, .sample_count = 200}, 6, 0);
    append_noise("odd.su", (struct test_trace){4, .delay_ms = -51, .sample_count = 200}, 6, 1);
    append_noise("odd.su", (struct test_trace){5, .delay_ms = 801, .sample_count = 200}, 6, 1);
    expect_right_everywhere("cmp", "odd.su", "");
}

Test(cmp, a_spike_beyond_the_range_of_fp32_is_named_and_no_kernel_is_blamed) {
    static const float spikes[] = {1e28F, 1e38F};
    for (size_t i = 0; i < 2UL * 6; i++) {
        float samples[200] = {i % 6 ? 0 : spikes[i / 6]};
        for (size_t n = 1; n < COUNT_OF(samples); n++)
            samples[n] = random_unit(i, n) - 0.5F;
        append_trace(i < 6 ? "loud.su" : "spike.su",
                     (struct test_trace){7, 300 + 50 * (int)(i % 6), 0, 4000, 200, samples});
    }
    expect_right_everywhere("cmp", "loud.su", "");
    expect_reply("archbench run cmp --input spike.su --device cpu" BRIEFLY, 1,
                 "CDP 7 of spike.su has a sample of 1e+38");
}

Test(cmp, gathers_are_saved_in_rising_cdp_order) {
    for (int i = 0; i < 6; i++) {
        const float level = (float)(3 - i % 3);
        const float samples[] = {level, level, level, level};
        append_trace("line.su", (struct test_trace){10 * (int)level, 0, 0, 4000, 4, samples});
    }
    succeed("archbench run cmp --input line.su --device cpu --save --out run" BRIEFLY);
    const struct array stack = saved("cpu", "stack");
    cr_assert_eq(stack.shape[0], 3);
    for (size_t gather = 0; gather < 3; gather++)
        cr_expect_float_eq(stack.values[4 * gather + 1], (double)gather + 1, 1e-5);
}

Test(cmp, the_standard_job_is_counted_as_defined) {
    struct problem problem;
    struct error error;
    const struct bench_case *cmp = case_named("cmp");
    cr_assert(problem_define(&(struct request){cmp, SIZE_STANDARD}, &problem, &error));
    cr_expect_eq(cmp->count(&problem, cmp->variants).units, 4548636000.0);
    problem_release(&problem);
}

static void expect_wrong_values_to_fail(const char *settings, size_t sample) {
    const struct problem *problem = solved_problem(case_named("cmp"), NULL, settings);
    const struct rows rows = cmp_pick_rows(problem);
    struct device device;
    struct prepared_job prepared;
    device_open(&device, devices_of("cpu").items);
    job_open(&prepared, &device, problem, problem->bench->variants, NULL);
    job_use_shape(&prepared, "");
    static const char *const names[PICK_PARTS] = {"semblance", "velocity", "stack"};
    const float wrong[PICK_PARTS] = {0.999F, 1500, 3};
    for (size_t part = 0; part < PICK_PARTS; part++) {
        cr_assert(job_check(&prepared).passed);
        device_upload(&device, &prepared.job.buffers[rows.buffer],
                      (rows.count - 1) * rows.bytes + part * rows.bytes / PICK_PARTS + 4 * sample,
                      &wrong[part], sizeof *wrong);
        struct deviation deviation = {0};
        problem->bench->compare(&prepared.job, &deviation);
        cr_expect_gt(deviation.largest, problem->bench->tolerance, "%s", names[part]);
        cr_expect(deviation.row == rows.count - 1 && deviation.column == sample);
    }
    job_close(&prepared);
    device_close(&device);
}

Test(cmp, one_wrong_value_in_any_output_fails_the_check) {
    expect_wrong_values_to_fail("", 300);
}

/* At 1500 m/s, the trace of the last gather has run off the record by then. */
Test(cmp, one_wrong_value_in_a_gather_of_one_trace_fails_the_check) {
    expect_wrong_values_to_fail("gathers=4 traces=4 samples=2000", 1960);
}

Test(cmp, surveys_that_cannot_be_analysed_are_refused) {
    const float samples[] = {1, 2, NAN, 4};
    append_trace("delays.su", (struct test_trace){1, 10, 0, 4000, 2, samples});
    append_trace("delays.su", (struct test_trace){1, 20, 8, 4000, 2, samples});
    expect_refusal("run cmp --input delays.su", "delays.su: trace 2 starts at 0.008 s");
    append_trace("nan.su", (struct test_trace){1, 10, 0, 4000, 4, samples});
    expect_refusal("run cmp --input nan.su", "sample 3 of trace 1");
    append_trace("timeless.su", (struct test_trace){1, 10, 0, 0, 2, samples});
    expect_refusal("run cmp --input timeless.su", "--set dt=");
    succeed("archbench run cmp --input timeless.su --set dt=0.004 --device cpu --out run" BRIEFLY);
    expect_refusal("run cmp --set window=4", "odd");
    expect_refusal("run cmp --set vmin=5000", "raise vmax");
}
