#include "base/random.h"
#include "base/sizes.h"
#include "tests/support/arrays.h"
#include "tests/support/devices.h"
#include "tests/support/shell.h"

#include <string.h>

TestSuite(jitter, IN_SCRATCH_FOLDER);

static struct csv_table summary_of(const char *options) {
    succeed("rm -rf run && archbench run jitter %s --device cpu --save --out run" BRIEFLY, options);
    return read_csv("run/outputs/jitter/cpu/summary.csv");
}

static void expect_near(const struct csv_table *summary, const char *column, double value,
                        double share) {
    cr_expect_float_eq(csv_cell_number(summary, 0, column) / value, 1, share, "%s is %s", column,
                       csv_cell(summary, 0, column));
}

Test(jitter, a_real_link_has_its_known_figures) {
    need_data();
    const struct csv_table summary =
        summary_of("--input data/scope/10gbase-r_channel_3.bin --set interval=25e-12");
    expect_near(&summary, "edges", 26252, 0);
    expect_near(&summary, "baud", 10.312446e9, 5e-8);
    expect_near(&summary, "tie_rms", 4.36e-12, 0.002);
    cr_expect_str_empty(csv_cell(&summary, 0, "warning"));
    cr_expect_eq(read_array("run/outputs/jitter/cpu/tie.npy").count, 26252);
    cr_expect(read_image("run/outputs/jitter/cpu/eye.png").width > 0 &&
              read_image("run/outputs/jitter/cpu/histogram.png").width > 0);
    expect_right_everywhere("jitter", "data/scope/10gbase-r_channel_3.bin", "interval=25e-12");
    expect_right_everywhere("jitter", "data/scope/agilent_5.bin", "");
}

/* The synthetic signal has 100 ps to the unit interval. */
Test(jitter, injected_jitter_is_recovered) {
    const struct csv_table random =
        summary_of("--set samples=500000 --set random_jitter=0.03 --set periodic_jitter=0");
    expect_near(&random, "tie_rms", 3e-12, 0.02);
    const struct csv_table periodic =
        summary_of("--set samples=500000 --set random_jitter=0 --set periodic_jitter=0.15");
    expect_near(&periodic, "tie_rms", 15e-12 / sqrt(2), 0.02);
    expect_near(&periodic, "tie_peak_to_peak", 30e-12, 0.02);
}

Test(jitter, edge_times_hold_over_two_to_the_28_samples) {
#ifdef __SANITIZE_ADDRESS__
    cr_skip_test("it takes minutes with the sanitizers");
#endif
    const struct csv_table summary = summary_of("--size standard");
    expect_near(&summary, "tie_rms", hypot(2e-12, 5e-12 / sqrt(2)), 0.02);
    expect_near(&summary, "baud", 1e10, 1e-9);
}

Test(jitter, a_gpu_reads_a_usual_capture_once) {
    const char *handle = devices_of("opencl").items->handle;
    succeed("archbench run jitter --set samples=8e6 --device %s --out run" BRIEFLY, handle);
    const struct csv_table kernels = read_csv("run/kernels.csv");
    cr_expect_eq(csv_cell_number(&kernels, row_with(&kernels, "kernel", "jitter_survey"), "calls"),
                 1);
    cr_expect_null(strstr(succeed("cat run/kernels.csv"), "jitter_histogram"));
    cr_expect_null(strstr(succeed("cat run/kernels.csv"), "jitter_gaps"));
}

enum { COUNT = 40000 };

static void write_signal(double (*sample)(size_t index)) {
    static float samples[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        samples[i] = (float)sample(i);
    write_file("signal.f32", samples, sizeof samples);
}

#define SIGNAL "--input signal.f32 --set interval=1e-9"

static double noise(size_t index) {
    return random_unit(1, index) - 0.5;
}

static double noisy_clock(size_t index) {
    return sin(M_PI * (double)index / 100) + 0.08 * noise(index);
}

Test(jitter, noise_that_crosses_twice_is_named_and_can_be_smoothed) {
    write_signal(noisy_clock);
    const struct csv_table raw = summary_of(SIGNAL);
    expect_contains(csv_cell(&raw, 0, "warning"), "crosses the threshold twice");
    expect_contains(succeed("cat run/results.csv"), "doubtful-input");
    const struct csv_table smoothed = summary_of(SIGNAL " --set smoothing=9");
    cr_expect_str_empty(csv_cell(&smoothed, 0, "warning"));
    expect_near(&smoothed, "baud", 1e7, 1e-4);
}

Test(jitter, no_steady_clock_gives_a_warning_and_no_figure) {
    write_signal(noise);
    const struct csv_table summary = summary_of(SIGNAL);
    cr_expect_str_empty(csv_cell(&summary, 0, "baud"));
    expect_contains(csv_cell(&summary, 0, "warning"), "no steady clock");
    expect_reply("archbench run jitter " SIGNAL " --device cpu --out told" BRIEFLY, 0,
                 "no steady clock");
}

static double one_step(size_t index) {
    return index > COUNT / 2;
}

Test(jitter, too_few_edges_are_named) {
    write_signal(one_step);
    expect_reply("archbench run jitter " SIGNAL " --device cpu --out run" BRIEFLY, 1,
                 "signal.f32: has too few edges: 1 between its levels of 0 and 1");
}

static double every_sample_an_edge(size_t index) {
    return index % 2 ? -1e-3 : 2e-3;
}

/* Three levels, one of them the threshold, and tiles with no edge. */
static double bursts_of_ties(size_t index) {
    return index / 9000 % 2 ? 1 : (double)(random_bits(2, index / 3) % 3) - 1;
}

Test(jitter, dense_tied_and_clockless_signals_are_right_everywhere) {
    double (*const signals[])(size_t) = {every_sample_an_edge, bursts_of_ties, noise};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        write_signal(signals[i]);
        expect_right_everywhere("jitter", "signal.f32", "interval=1");
    }
}
