/* Jitter analysis: a serial signal's clock, and each edge's error against it.
 *
 * `naive` makes two passes over the samples for their percentiles, marks the crossings in a third,
 * and times them in a fourth. `tuned` makes one in all if the signal is clean, and else two. */
#include "benchmarks/workload.h"

#include "base/sizes.h"
#include "benchmarks/jitter/demand.h"
#include "benchmarks/jitter/outputs.h"

extern const struct kernel_source jitter_kernels;

/* The least: the samples are read once, and each is compared with the levels and the threshold. */
static struct work count(const struct problem *problem, const struct variant *variant) {
    (void)variant;
    const double samples = problem->values[JITTER_SAMPLES];
    return (struct work){samples, 3 * samples, 4 * samples, 4 * samples, CEILING_READ};
}

static const struct parameter parameters[] = {
    [JITTER_SAMPLES] = {"samples",
                        "samples in one job",
                        {100003, 1 << 25, 1 << 28, 0x1p31},
                        1000,
                        0x1p31,
                        .from_input = true},
    [JITTER_RANDOM] = {"random_jitter", "injected, in unit intervals rms", AT_EVERY_SIZE(0.02), 0,
                       0.05, .fractional = true, .from_input = true},
    [JITTER_PERIODIC] = {"periodic_jitter", "injected, in unit intervals at its peak",
                         AT_EVERY_SIZE(0.05), 0, 0.2, .fractional = true, .from_input = true},
    [JITTER_INTERVAL] = {"interval", "seconds between samples; 0 for the file's own",
                         AT_EVERY_SIZE(0), 0, 1e6, .fractional = true},
    [JITTER_CHANNEL] = {"channel", "of a file with several, from 1", AT_EVERY_SIZE(1), 1, 1000},
    [JITTER_SMOOTHING] = {"smoothing", "samples that are averaged before the job", AT_EVERY_SIZE(1),
                          1, 1e6},
    [JITTER_TIME_UNIT] = {"time_unit",
                          "of a table's time column, such as ns or 10ns, in place of the file's",
                          .is_text = true},
    {0},
};

static const struct variant variants[] = {
    {"naive", .cpu_shapes = {""}, .gpu_shapes = {"QUADS=1"}},
    {"tuned", .cpu_shapes = {"KEEP=1 AHEAD=4096", "KEEP=1 AHEAD=1024", "AHEAD=4096", "AHEAD=16384"},
     .gpu_shapes = {"QUADS=4"}},
    {0},
};

static const struct bench_case cases[] = {{
    .name = "jitter",
    .version = 1,
    .summary = "recovers a serial signal's clock and its jitter; stresses selection and scan",
    .about =
        "The job finds a signal's levels as percentiles, lists and times its edges, and fits a "
        "clock to them. It stresses selection, compaction and scan, with small read-backs "
        "between them. Its roof counts one pass over the samples, and the job needs one or two and "
        "then several over the edges.",
    .unit = "samples",
    .input_help = "an instrument's or a simulator's CSV, Keysight .bin, .npy or raw f32",
    .tolerance = 1e-4,
    .parameters = parameters,
    .variants = variants,
    .kernels = &jitter_kernels,
    .define = jitter_define,
    .release = jitter_release,
    .solve = jitter_solve,
    .count = count,
    .demand = jitter_demand,
    .plan = jitter_plan,
    .reset = jitter_reset,
    .run = jitter_run,
    .compare = jitter_compare,
    .sketch = jitter_sketch,
    .save = jitter_save,
}};

const struct workload jitter_workload = {cases, COUNT_OF(cases)};
