/* Velocity analysis of common-midpoint gathers by semblance. */
#include "benchmarks/workload.h"

#include "base/sizes.h"
#include "base/text.h"
#include "benchmarks/cmp/arguments.h"
#include "benchmarks/cmp/check.h"
#include "benchmarks/cmp/demand.h"
#include "benchmarks/cmp/keys.h"
#include "benchmarks/cmp/outputs.h"
#include "benchmarks/cmp/reference.h"

#include <string.h>

extern const struct kernel_source cmp_kernels;

/* Up to this time, in samples, t0^2 is exact in fp32 and t is good to a two-thousandth of one. */
enum { SHORT_RECORD = 4096 };

static size_t pitch_of(const struct problem *problem) {
    const size_t half = problem_count(problem, CMP_WINDOW) / 2;
    return size_round_up(problem_count(problem, CMP_SAMPLES) + 3 * half + CMP_SPARE_ZEROS, 32);
}

static struct rows sample_rows(const struct problem *problem) {
    return (struct rows){CMP_SAMPLES_BUFFER, problem_count(problem, CMP_TRACES),
                         pitch_of(problem) * sizeof(float)};
}

static struct rows moveout_rows(const struct problem *problem) {
    return (struct rows){CMP_MOVEOUTS_BUFFER, problem_count(problem, CMP_TRACES), sizeof(float)};
}

static struct rows gather_rows(const struct problem *problem) {
    return (struct rows){CMP_GATHERS_BUFFER, problem_count(problem, CMP_GATHERS),
                         sizeof(struct cmp_gather)};
}

/* The least flops: for each interpolation, a multiply-add on prepared differences, an addition and
 * a multiply-add; for each travel time, an addition, a root and a subtraction. */
static struct work count(const struct problem *problem, const struct variant *variant) {
    (void)variant;
    const double *values = problem->values;
    const double times = values[CMP_TRACES] * values[CMP_SAMPLES] * values[CMP_VELOCITIES];
    const double bytes = sizeof(float) * values[CMP_SAMPLES] *
                         (values[CMP_TRACES] + PICK_PARTS * values[CMP_GATHERS]);
    return (struct work){.units = times * values[CMP_WINDOW],
                         .flops = times * (5 * values[CMP_WINDOW] + 3),
                         .bytes = bytes,
                         .working_set = bytes,
                         .bandwidth = CEILING_READ};
}

static bool is_long_record(const struct survey *survey) {
    double latest = 0;
    for (size_t i = 0; i < survey_all_gathers(survey); i++)
        latest = fmax(latest, fabs(survey->gathers[i].delay_seconds) / survey->interval_seconds);
    return latest + (double)survey->sample_count > SHORT_RECORD;
}

static void plan(const struct problem *problem, const struct variant *variant,
                 const struct device_info *device, struct plan *plan) {
    (void)variant;
    (void)device;
    plan_rows(plan, sample_rows(problem));
    plan_rows(plan, moveout_rows(problem));
    plan_rows(plan, gather_rows(problem));
    plan_rows(plan, cmp_pick_rows(problem));
    plan->constants.values[KEY_WINDOW] = (int)problem_count(problem, CMP_WINDOW);
    plan->constants.values[KEY_LONG_RECORD] = is_long_record(problem->data);
}

/* Field amplitudes would overflow or vanish when squared. Dividing by a power of two is exact. */
static double amplitude_of(const struct problem *problem, size_t gather) {
    const double peak = cmp_shared(problem).summaries[gather].peak;
    return peak > 0 ? ldexp(1, ilogb(peak)) : 1;
}

static void make_samples(const struct job *job, struct row at, void *data) {
    const size_t trace = at.index;
    const struct problem *problem = job->problem;
    const struct survey *survey = problem->data;
    const double gain = 1 / amplitude_of(problem, survey->traces[trace].gather);
    const float *samples = cmp_shared(problem).samples + trace * survey->sample_count;
    float *row = memset(data, 0, sample_rows(problem).bytes);
    row += problem_count(problem, CMP_WINDOW) / 2;
    for (size_t i = 0; i < survey->sample_count; i++)
        row[i] = (float)(gain * samples[i]);
}

static void make_moveout(const struct job *job, struct row at, void *data) {
    const size_t trace = at.index;
    const struct survey *survey = job->problem->data;
    /* A millimetre a second at zero offset keeps 0 / 0 out of the kernels, and moves nothing. */
    const double speed = fabs(survey->traces[trace].offset_metres) / survey->interval_seconds;
    *(float *)data = (float)fmax(speed * speed, 1e-6);
}

/* With fewer traces, one trace's rounding shows in the semblance at any time. */
enum { LEAST_FOLD_TO_AVERAGE = 8 };

static uint32_t fading_from(const struct problem *problem, const struct gather *gather) {
    const struct survey *survey = problem->data;
    if (gather->fold < LEAST_FOLD_TO_AVERAGE)
        return 0;
    const double delay = gather->delay_seconds / survey->interval_seconds;
    double latest = 0;
    for (size_t j = gather->first_trace; j < gather->first_trace + gather->fold; j++) {
        const float *samples = cmp_shared(problem).samples + j * survey->sample_count;
        size_t length = survey->sample_count;
        while (length > 0 && samples[length - 1] == 0)
            length--;
        const double end = fmax(delay + (double)length - 2, 0);
        const double slowest =
            survey->traces[j].offset_metres / problem->values[CMP_VMIN] / survey->interval_seconds;
        if (end > fabs(slowest))
            latest = fmax(latest, sqrt(end * end - slowest * slowest) - delay);
    }
    return (uint32_t)latest / CMP_FADING_STEP * CMP_FADING_STEP;
}

static void make_gather(const struct job *job, struct row at, void *data) {
    const size_t index = at.index;
    const struct problem *problem = job->problem;
    const struct survey *survey = problem->data;
    const struct gather *gather = &survey->gathers[index];
    const double amplitude = amplitude_of(problem, index);
    const double mean_square =
        cmp_shared(problem).summaries[index].mean_square / amplitude / amplitude;
    const double epsilon = 1e-6 * problem->values[CMP_WINDOW] * (double)gather->fold * mean_square;
    *(struct cmp_gather *)data = (struct cmp_gather){
        .first_trace = (uint32_t)gather->first_trace,
        .fold = (uint32_t)gather->fold,
        .delay = (float)(gather->delay_seconds / survey->interval_seconds),
        .epsilon = epsilon > 0 ? (float)epsilon : 1,
        .amplitude = (float)amplitude,
        .fading_from = fading_from(problem, gather),
    };
}

static void reset(struct job *job) {
    job_upload_rows(job, sample_rows(job->problem), make_samples);
    job_upload_rows(job, moveout_rows(job->problem), make_moveout);
    job_upload_rows(job, gather_rows(job->problem), make_gather);
}

static void run_piece(struct job *job, struct piece piece) {
    const struct problem *problem = job->problem;
    const struct survey *survey = problem->data;
    struct cmp_search search = {
        .gathers = (uint32_t)survey->gather_count,
        .samples = (uint32_t)survey->sample_count,
        .pitch = (uint32_t)pitch_of(problem),
        .velocities = (uint32_t)problem_count(problem, CMP_VELOCITIES),
        .first_velocity = (float)problem->values[CMP_VMIN],
        .velocity_step = (float)cmp_velocity_step(problem),
        .first_gather = (uint32_t)piece.first,
    };
    struct launch launch = {
        .kernel = text_equal(job->variant->name, "tuned") ? "cmp_tuned" : "cmp_naive",
        .buffers = {&job->buffers[CMP_SAMPLES_BUFFER], &job->buffers[CMP_MOVEOUTS_BUFFER],
                    &job->buffers[CMP_GATHERS_BUFFER], &job->buffers[CMP_PICKS_BUFFER]},
        .arguments = &search,
        .argument_bytes = sizeof search,
        .group_size = job_constant(job, KEY_GROUP),
        .scratch_bytes = survey->largest_fold * CMP_SCRATCH_PER_TRACE,
    };
    if (!job->device->info->runs_cpu_kernels) {
        search.tiles = (uint32_t)size_divide_up(search.samples, launch.group_size);
        launch.groups = (piece.end - piece.first) * search.tiles;
    }
    device_launch(job->device, job->program, &launch);
}

static size_t gather_count(const struct problem *problem) {
    return ((const struct survey *)problem->data)->gather_count;
}

static void run(struct job *job) {
    run_piece(job, (struct piece){0, gather_count(job->problem)});
}

static struct extent input_of(const struct problem *problem, struct piece piece) {
    const struct gather *gathers = ((const struct survey *)problem->data)->gathers;
    const size_t first = gathers[piece.first].first_trace;
    const size_t end = gathers[piece.end - 1].first_trace + gathers[piece.end - 1].fold;
    return extent_of_rows(sample_rows(problem), (struct piece){first, end});
}

static void fetch_outputs(const struct problem *problem, struct piece piece, const uint32_t *sizes,
                          struct fetcher *fetcher) {
    (void)sizes;
    fetcher->fetch(fetcher, extent_of_rows(cmp_pick_rows(problem), piece));
}

static const struct stream_calls stream = {gather_count, 64,   input_of,
                                           run_piece,    NULL, fetch_outputs};

static const struct parameter parameters[] = {
    [CMP_GATHERS] =
        {"gathers", "synthetic gathers", {5, 53, 428, 3424}, 1, 1e7, .from_input = true},
    [CMP_TRACES] =
        {"traces", "synthetic traces in all", {71, 750, 6000, 48000}, 1, 1e9, .from_input = true},
    [CMP_SAMPLES] = {"samples",
                     "samples in a trace",
                     {601, 2502, 2502, 2502},
                     1,
                     SU_MOST_SAMPLES,
                     .from_input = true},
    [CMP_DT] = {"dt", "the sample interval in seconds; it overrides a file's", AT_EVERY_SIZE(0.002),
                1e-6, 0.065, .fractional = true},
    [CMP_VELOCITIES] = {"velocities", "velocities tried", AT_EVERY_SIZE(101), 1, 1e4},
    [CMP_VMIN] = {"vmin", "the lowest velocity in m/s", AT_EVERY_SIZE(1500), 10, 1e5,
                  .fractional = true},
    [CMP_VMAX] = {"vmax", "the highest velocity in m/s", AT_EVERY_SIZE(4500), 10, 1e5,
                  .fractional = true},
    [CMP_WINDOW] = {"window", "samples in the semblance window, odd", AT_EVERY_SIZE(3), 1,
                    CMP_LARGEST_WINDOW},
    [CMP_OFFSETS] = {"offsets", "field or coordinates, for a file in which the two disagree",
                     .is_text = true},
    {0},
};

static const struct variant variants[] = {
    {"naive", .cpu_shapes = {""}, .gpu_shapes = {"GROUP=128 BATCH=1"}},
    {"tuned", .cpu_shapes = {"NEWTON=1", "NEWTON=0"},
     .gpu_shapes = {"GROUP=256 BATCH=6 REGISTERS=64", "GROUP=128 BATCH=6 REGISTERS=80",
                    "GROUP=256 BATCH=8 REGISTERS=80", "GROUP=256 BATCH=3 REGISTERS=48",
                    "GROUP=128 BATCH=17"}},
    {0},
};

static const struct bench_case cases[] = {{
    .name = "cmp",
    .version = 1,
    .summary = "seismic velocity analysis by semblance; stresses arithmetic and cached gathers",
    .about = "For each time and trial velocity, a gather's traces are interpolated along a "
             "hyperbola and their coherence is summed. The gather stays in cache, so it stresses "
             "square roots, table look-ups and arithmetic.",
    .unit = "interpolations",
    .input_help = "SU or SEG-Y, in any trace order",
    .tolerance = 5e-4,
    .parameters = parameters,
    .variants = variants,
    .kernels = &cmp_kernels,
    .define = cmp_define,
    .release = cmp_release,
    .solve = cmp_solve,
    .count = count,
    .demand = cmp_demand,
    .plan = plan,
    .reset = reset,
    .run = run,
    .compare = cmp_compare,
    .sketch = cmp_sketch,
    .save = cmp_save,
    .stream = &stream,
}};

const struct workload cmp_workload = {cases, COUNT_OF(cases)};
