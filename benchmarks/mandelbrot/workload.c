/* Escape counts of the Mandelbrot set over [-2, 1] x [-1.5, 1.5]. */
#include "benchmarks/workload.h"

#include "base/sizes.h"
#include "base/text.h"
#include "benchmarks/mandelbrot/arguments.h"
#include "benchmarks/mandelbrot/demand.h"
#include "benchmarks/mandelbrot/keys.h"
#include "benchmarks/mandelbrot/reference.h"
#include "benchmarks/save.h"

extern const struct kernel_source mandelbrot_kernels;

enum { COUNTS, STEPS };

static size_t pixel_count(const struct problem *problem) {
    return problem_count(problem, MANDELBROT_WIDTH) * problem_count(problem, MANDELBROT_HEIGHT);
}

static struct rows count_rows(const struct problem *problem) {
    const size_t pitch =
        size_round_up(problem_count(problem, MANDELBROT_WIDTH), MANDELBROT_ROW_MULTIPLE);
    return (struct rows){COUNTS, problem_count(problem, MANDELBROT_HEIGHT),
                         pitch * sizeof(uint32_t)};
}

static struct rows step_rows(const struct problem *problem) {
    return (struct rows){STEPS, 2, problem->bench->fp64 ? sizeof(double) : sizeof(float)};
}

static bool define(struct problem *problem, struct error *error) {
    (void)error;
    problem->shared_bytes =
        sizeof(struct mandelbrot_answer) + pixel_count(problem) * sizeof(uint32_t);
    return true;
}

static struct work count(const struct problem *problem, const struct variant *variant) {
    (void)variant;
    const double iterations = (double)((const struct mandelbrot_answer *)problem->shared)->total;
    const double bytes = (double)pixel_count(problem) * sizeof(uint32_t);
    return (struct work){iterations, 6 * iterations, bytes, bytes, CEILING_COPY};
}

static void plan(const struct problem *problem, const struct variant *variant,
                 const struct device_info *device, struct plan *plan) {
    (void)variant;
    (void)device;
    plan_rows(plan, count_rows(problem));
    plan_rows(plan, step_rows(problem));
    plan->constants.values[KEY_FP64] = problem->bench->fp64;
}

static void make_step(const struct job *job, struct row at, void *data) {
    const size_t axis = at.index;
    const double step = mandelbrot_step(job->problem, axis ? MANDELBROT_HEIGHT : MANDELBROT_WIDTH);
    if (job->problem->bench->fp64)
        *(double *)data = step;
    else
        *(float *)data = (float)step;
}

static void reset(struct job *job) {
    job_upload_rows(job, step_rows(job->problem), make_step);
}

static void run(struct job *job) {
    const struct problem *problem = job->problem;
    struct mandelbrot_view view = {
        .width = (uint32_t)problem_count(problem, MANDELBROT_WIDTH),
        .height = (uint32_t)problem_count(problem, MANDELBROT_HEIGHT),
        .pitch = (uint32_t)(count_rows(problem).bytes / sizeof(uint32_t)),
        .iterations = (uint32_t)problem_count(problem, MANDELBROT_ITERATIONS),
    };
    struct launch launch = {.kernel = text_equal(job->variant->name, "tuned") ? "mandelbrot_tuned"
                                                                              : "mandelbrot_naive",
                            .buffers = {&job->buffers[COUNTS], &job->buffers[STEPS]},
                            .arguments = &view,
                            .argument_bytes = sizeof view,
                            .group_size = job_constant(job, KEY_GROUP)};
    if (!job->device->info->runs_cpu_kernels) {
        const size_t across = job_constant(job, KEY_ACROSS);
        const size_t rows = launch.group_size / across * job_constant(job, KEY_POINTS);
        while (across << view.tile_bits < view.width)
            view.tile_bits++;
        launch.groups = 2 * size_divide_up(view.height, 2 * rows) << view.tile_bits;
    }
    device_launch(job->device, job->program, &launch);
}

static void compare_row(const struct job *job, struct row at, const void *data,
                        struct deviation *deviation) {
    const size_t row = at.index;
    const size_t width = problem_count(job->problem, MANDELBROT_WIDTH);
    const struct mandelbrot_answer *answer = job->problem->shared;
    for (size_t x = 0; x < width; x++)
        deviation_note(deviation,
                       fabs((double)((const uint32_t *)data)[x] - answer->counts[row * width + x]),
                       "iterations", row, x);
}

static void compare(struct job *job, struct deviation *deviation) {
    job_compare_rows(job, count_rows(job->problem), compare_row, deviation);
}

static struct saved_grid output_grid(struct job *job) {
    return (struct saved_grid){
        "iterations",    count_rows(job->problem), problem_count(job->problem, MANDELBROT_WIDTH),
        NUMBER_UNSIGNED, sizeof(uint32_t),         log};
}

static bool sketch(struct job *job, struct picture *picture, struct error *error) {
    return sketch_grid(job, output_grid(job), picture, error);
}

static bool save(struct job *job, const char *folder, struct error *error) {
    return save_grid(job, output_grid(job), folder, error);
}

/* Pixels closer than this to c = -2 could, by rounding, escape and come back. */
#define LONGEST_SIDE 262144

static const struct parameter parameters[] = {
    [MANDELBROT_WIDTH] = {"width", "pixels in a row", {211, 1448, 4096, 11584}, 1, LONGEST_SIDE},
    [MANDELBROT_HEIGHT] = {"height", "rows", {97, 1448, 4096, 11584}, 1, LONGEST_SIDE},
    [MANDELBROT_ITERATIONS] = {"iterations", "the most for one pixel", AT_EVERY_SIZE(1000), 1, 1e8},
    {0},
};

static const struct variant variants[] = {
    {"naive", .cpu_shapes = {""}, .gpu_shapes = {"GROUP=256 ACROSS=256 BLOCK=1 POINTS=1"}},
    {"tuned",
     .cpu_shapes = {"ROWS=5 BLOCK=32", "ROWS=4 BLOCK=32", "ROWS=6 BLOCK=32", "ROWS=8 BLOCK=32",
                    "ROWS=5 BLOCK=62", "ROWS=6 BLOCK=62"},
     .gpu_shapes = {"GROUP=128 ACROSS=32 FIRST=12 BLOCK=76 POINTS=4",
                    "GROUP=128 ACROSS=32 FIRST=16 BLOCK=82 POINTS=4",
                    "GROUP=128 ACROSS=32 FIRST=10 BLOCK=110 POINTS=4",
                    "GROUP=64 ACROSS=32 FIRST=12 BLOCK=76 POINTS=4",
                    "GROUP=256 ACROSS=64 FIRST=16 BLOCK=82 POINTS=2",
                    "GROUP=64 ACROSS=64 FIRST=8 BLOCK=62 POINTS=2"}},
    {0},
};

#define MANDELBROT_CASE                                                                            \
    .version = 1, .unit = "iterations", .counts_by_answer = true, .parameters = parameters,        \
    .variants = variants, .kernels = &mandelbrot_kernels, .define = define,                        \
    .solve = mandelbrot_solve, .count = count, .demand = mandelbrot_demand, .plan = plan,          \
    .reset = reset, .run = run, .compare = compare, .sketch = sketch, .save = save

static const struct bench_case cases[] = {
    {.name = "mandelbrot",
     .summary = "the Mandelbrot set; stresses arithmetic and load balance",
     .about = "Each pixel repeats a few multiply-adds, from once to a thousand times, and touches "
              "almost no memory. It shows the fp32 arithmetic, and how well uneven work is spread "
              "over lanes and cores.",
     MANDELBROT_CASE},
    {.name = "mandelbrot-f64",
     .summary = "the Mandelbrot set in double precision",
     .about = "The same iteration in double precision. It separates cards built for simulation "
              "from those built for graphics, whose fp64 can be 64 times slower than their fp32.",
     .fp64 = true,
     MANDELBROT_CASE},
};

const struct workload mandelbrot_workload = {cases, COUNT_OF(cases)};
