/* Every input is a small whole number, so every result is exact and the tolerance is zero. */
#include "harness/ceilings/cases.h"

#include "base/random.h"
#include "base/sizes.h"
#include "base/text.h"
#include "harness/ceilings/arguments.h"
#include "harness/ceilings/caches.h"
#include "harness/ceilings/keys.h"
#include "harness/ceilings/latency.h"
#include "harness/ceilings/matrices.h"
#include "harness/ceilings/words.h"

#include <string.h>

extern const struct kernel_source ceilings_kernels;

enum { ELEMENTS, ITERATIONS };
enum { A, B, C };
enum { ROW_ELEMENTS = 4096 };

/* The arrays that each ceiling has, and the bytes that it moves for one element. */
static const struct traffic {
    size_t arrays, bytes;
} traffic[CEILING_COUNT] = {
    [CEILING_READ] = {1, 4},     [CEILING_COPY] = {2, 8},   [CEILING_UPDATE] = {3, 16},
    [CEILING_FP32] = {2, 8},     [CEILING_FP64] = {2, 16},  [CEILING_UPLOAD] = {1, 4},
    [CEILING_DOWNLOAD] = {1, 4}, [CEILING_NO_FMA] = {2, 8}, [CEILING_NO_SIMD] = {2, 8},
    [CEILING_TRIAD] = {3, 12},
};

/* By name, since the links between cards run a copy of `upload`. */
static enum ceiling kind_of(const struct problem *problem) {
    enum ceiling kind = 0;
    while (kind < CEILING_COUNT - 1 && ceiling_cases[kind].name != problem->bench->name)
        kind++;
    return kind;
}

bool ceiling_counts_flops(enum ceiling ceiling) {
    return ceiling == CEILING_FP32 || ceiling == CEILING_FP64 || ceiling == CEILING_NO_FMA ||
           ceiling == CEILING_NO_SIMD;
}

static bool is_arithmetic(const struct problem *problem) {
    return ceiling_counts_flops(kind_of(problem));
}

static struct rows array_rows(const struct problem *problem, int array) {
    return (struct rows){array, problem_count(problem, ELEMENTS) / ROW_ELEMENTS,
                         ROW_ELEMENTS * (problem->bench->fp64 ? sizeof(double) : sizeof(float))};
}

static size_t array_bytes(const struct problem *problem) {
    return size_multiply(array_rows(problem, A).count, array_rows(problem, A).bytes);
}

static size_t sum_count(const struct problem *problem, const struct device_info *device) {
    return device->runs_cpu_kernels ? (size_t)device->units
                                    : problem_count(problem, ELEMENTS) / CEILING_SUM_ELEMENTS;
}

/* From 1 to 2048. An element's one draw serves all three arrays. */
static int32_t input_value(uint64_t draw, int array) {
    return 1 + (int32_t)(draw >> 11 * array & 2047);
}

static bool define(struct problem *problem, struct error *error) {
    return problem_count(problem, ELEMENTS) % CEILING_BLOCK == 0 ||
           FAIL(error, "a ceiling's elements must be a multiple of %d", CEILING_BLOCK);
}

static bool solve(const struct problem *problem, struct error *error) {
    (void)problem;
    (void)error;
    return true;
}

static struct work count(const struct problem *problem, const struct variant *variant) {
    (void)variant;
    const struct traffic *moved = &traffic[kind_of(problem)];
    const double elements = problem->values[ELEMENTS];
    struct work work = {.bytes = elements * (double)moved->bytes,
                        .working_set = (double)moved->arrays * (double)array_bytes(problem)};
    const double each = kind_of(problem) == CEILING_NO_FMA ? 1 : 2;
    work.flops = is_arithmetic(problem) ? each * elements * problem->values[ITERATIONS] : 0;
    work.units = is_arithmetic(problem) ? work.flops : work.bytes;
    return work;
}

static void plan(const struct problem *problem, const struct variant *variant,
                 const struct device_info *device, struct plan *plan) {
    (void)variant;
    const enum ceiling kind = kind_of(problem);
    for (size_t array = 0; array < traffic[kind].arrays; array++)
        plan->buffer_bytes[array] = array_bytes(problem);
    if (kind == CEILING_READ)
        plan->buffer_bytes[B] = sum_count(problem, device) * sizeof(uint32_t);
    if (kind == CEILING_UPLOAD || kind == CEILING_DOWNLOAD)
        plan->staging_bytes = array_bytes(problem);
    plan->constants.values[KEY_FP64] = problem->bench->fp64;
    plan->constants.values[KEY_NO_FMA] = kind == CEILING_NO_FMA;
    plan->constants.values[KEY_NO_SIMD] = kind == CEILING_NO_SIMD;
}

static void make_row(const struct job *job, struct row row, void *data) {
    const bool fp64 = job->problem->bench->fp64;
    const bool integers = kind_of(job->problem) == CEILING_READ;
    const size_t first = row.index * ROW_ELEMENTS;
    const int array = row.of.buffer;
    for (size_t i = 0; i < ROW_ELEMENTS; i++) {
        const int32_t value = input_value(random_bits(0, first + i), array);
        if (fp64)
            ((double *)data)[i] = value;
        else if (integers)
            ((int32_t *)data)[i] = value;
        else
            ((float *)data)[i] = (float)value;
    }
}

static void reset(struct job *job) {
    const struct problem *problem = job->problem;
    const struct rows rows = array_rows(problem, A);
    if (kind_of(problem) == CEILING_UPLOAD) {
#pragma omp parallel for
        for (size_t row = 0; row < rows.count; row++)
            make_row(job, (struct row){rows, row}, (char *)job->staging.data + row * rows.bytes);
        return;
    }
    if (kind_of(problem) != CEILING_TRIAD)
        job_upload_rows(job, rows, make_row);
    if (kind_of(problem) == CEILING_DOWNLOAD)
        memset(job->staging.data, 0xFF, array_bytes(problem));
    if (traffic[kind_of(problem)].arrays > C) {
        job_upload_rows(job, array_rows(problem, B), make_row);
        job_upload_rows(job, array_rows(problem, C), make_row);
    }
}

static void launch_kernel(struct job *job) {
    const struct problem *problem = job->problem;
    const struct ceiling_arguments arguments = {problem_count(problem, ELEMENTS),
                                                (uint32_t)problem_count(problem, ITERATIONS), 1, 1};
    const char *kernel =
        text_format("ceiling_%s", is_arithmetic(problem) ? "flops" : problem->bench->name);
    struct launch launch = {.kernel = kernel,
                            .buffers = {&job->buffers[A], &job->buffers[B]},
                            .arguments = &arguments,
                            .argument_bytes = sizeof arguments,
                            .group_size = job_constant(job, KEY_GROUP)};
    if (traffic[kind_of(problem)].arrays > C)
        launch.buffers[C] = &job->buffers[C];
    if (!job->device->info->runs_cpu_kernels) {
        const size_t each = job_constant(job, KEY_ITEMS) * (is_arithmetic(problem) ? 1 : 4);
        launch.groups = arguments.elements / (launch.group_size * each);
    }
    device_launch(job->device, job->program, &launch);
}

static void run(struct job *job) {
    const size_t bytes = array_bytes(job->problem);
    if (kind_of(job->problem) == CEILING_UPLOAD)
        device_upload(job->device, &job->buffers[A], 0, job->staging.data, bytes);
    else if (kind_of(job->problem) == CEILING_DOWNLOAD)
        device_download(job->device, &job->buffers[A], 0, job->staging.data, bytes);
    else
        launch_kernel(job);
}

static void compare_row(const struct job *job, struct row at, const void *data,
                        struct deviation *deviation) {
    const size_t row = at.index;
    const struct problem *problem = job->problem;
    const enum ceiling kind = kind_of(problem);
    const double added = is_arithmetic(problem) ? problem->values[ITERATIONS] : 0;
    const bool fp64 = problem->bench->fp64;
    for (size_t i = 0; i < ROW_ELEMENTS; i++) {
        const uint64_t draw = random_bits(0, row * ROW_ELEMENTS + i);
        const double a = input_value(draw, A);
        const double b = input_value(draw, B);
        const double c = input_value(draw, C);
        const double expected = kind == CEILING_UPDATE  ? b * c - a
                                : kind == CEILING_TRIAD ? b + CEILING_TRIAD_SCALAR * c
                                                        : a + added;
        const double found = fp64 ? ((const double *)data)[i] : ((const float *)data)[i];
        if (found != expected)
            deviation_note(deviation, fabs(found - expected), problem->bench->name, row, i);
    }
}

/* The sums wrap at 2^32, so any order of adding gives one total, to which every element counts. */
static void compare_sums(struct job *job, struct deviation *deviation) {
    uint32_t expected = 0;
    const size_t elements = problem_count(job->problem, ELEMENTS);
#pragma omp parallel for reduction(+ : expected)
    for (size_t element = 0; element < elements; element++)
        expected += (uint32_t)input_value(random_bits(0, element), A);
    expect_total(job, (struct rows){B, sum_count(job->problem, job->device->info), sizeof expected},
                 expected, deviation);
}

static void compare(struct job *job, struct deviation *deviation) {
    const enum ceiling kind = kind_of(job->problem);
    const bool in_b = kind == CEILING_COPY || is_arithmetic(job->problem);
    const struct rows rows = array_rows(job->problem, in_b ? B : A);
    if (kind == CEILING_READ) {
        compare_sums(job, deviation);
    } else if (kind == CEILING_DOWNLOAD) {
        for (size_t row = 0; row < rows.count; row++)
            compare_row(job, (struct row){rows, row}, (char *)job->staging.data + row * rows.bytes,
                        deviation);
    } else {
        if (kind == CEILING_UPLOAD)
            memset(job->staging.data, 0xFF, array_bytes(job->problem));
        job_compare_rows(job, rows, compare_row, deviation);
    }
}

#define PARAMETERS(iterations)                                                                     \
    {                                                                                              \
        [ELEMENTS] = {"elements", "in each array", AT_EVERY_SIZE(CEILING_BLOCK), 1, 1e15},         \
        [ITERATIONS] = {"iterations", "multiply-adds on each element, a multiple of 64",           \
                        AT_EVERY_SIZE(iterations), 0, 1e6},                                        \
        {0},                                                                                       \
    }

static const struct parameter for_memory[] = PARAMETERS(0);
static const struct parameter for_fp32[] = PARAMETERS(8192);
static const struct parameter for_fp64[] = PARAMETERS(4096);
static const struct parameter for_scalars[] = PARAMETERS(1024);

#define CPU_MEMORY_SHAPES(more)                                                                    \
    "PARTS=1 AHEAD=0" more, "PARTS=1 AHEAD=2048" more, "PARTS=2 AHEAD=0" more,                     \
        "PARTS=2 AHEAD=1024" more, "PARTS=4 AHEAD=0" more, "PARTS=4 AHEAD=1024" more,              \
        "PARTS=8 AHEAD=0" more

#define GPU_MEMORY_SHAPES                                                                          \
    "GROUP=256 ITEMS=1", "GROUP=128 ITEMS=1", "GROUP=512 ITEMS=1", "GROUP=128 ITEMS=2",            \
        "GROUP=256 ITEMS=2", "GROUP=128 ITEMS=4", "GROUP=256 ITEMS=4"

static const struct variant reading[] = {
    {"tuned",
     {CPU_MEMORY_SHAPES("")},
     {"GROUP=256 ITEMS=4", "GROUP=128 ITEMS=8", "GROUP=512 ITEMS=2", "GROUP=64 ITEMS=16"}},
    {0},
};
static const struct variant copying[] = {
    {"tuned",
     {CPU_MEMORY_SHAPES(" STREAM=1"), "PARTS=1 AHEAD=0 STREAM=0", "PARTS=4 AHEAD=0 STREAM=0"},
     {GPU_MEMORY_SHAPES}},
    {0},
};
static const struct variant updating[] = {
    {"tuned", {CPU_MEMORY_SHAPES("")}, {GPU_MEMORY_SHAPES}},
    {0},
};
static const struct variant computing[] = {
    {"tuned",
     {""},
     {"GROUP=256 ITEMS=8", "GROUP=128 ITEMS=16", "GROUP=256 ITEMS=4", "GROUP=512 ITEMS=2"}},
    {0},
};
static const struct variant computing_on_cpus[] = {{"tuned", {""}}, {0}};
static const struct variant transferring[] = {{"tuned", {0}, {"GROUP=256 ITEMS=1"}}, {0}};

#define CEILING(its_name, its_unit, its_parameters, its_variants)                                  \
    .name = (its_name), .version = 1, .unit = (its_unit), .parameters = (its_parameters),          \
    .variants = (its_variants), .kernels = &ceilings_kernels, .define = define, .solve = solve,    \
    .count = count, .plan = plan, .reset = reset, .run = run, .compare = compare

#define CACHE(its_name)                                                                            \
    .name = (its_name), .version = 1, .unit = "B", .parameters = cache_parameters,                 \
    .variants = cache_variants, .kernels = &ceilings_kernels, .define = cache_define,              \
    .solve = solve, .count = cache_count, .plan = cache_plan, .reset = cache_reset,                \
    .run = cache_run, .compare = cache_compare

static bool define_nothing(struct problem *problem, struct error *error) {
    (void)problem;
    (void)error;
    return true;
}

#define MATRICES(its_name)                                                                         \
    .name = (its_name), .version = 1, .unit = "FLOP", .parameters = matrix_parameters,             \
    .variants = matrix_variants, .kernels = &ceilings_kernels, .define = define_nothing,           \
    .solve = solve, .count = matrix_count, .plan = matrix_plan, .reset = matrix_reset,             \
    .run = matrix_run, .compare = matrix_compare

#define WORDS(its_name, its_unit, its_variants)                                                    \
    .name = (its_name), .version = 1, .unit = (its_unit), .parameters = word_parameters,           \
    .variants = (its_variants), .kernels = &ceilings_kernels, .define = define, .solve = solve,    \
    .count = word_count, .plan = word_plan, .reset = word_reset, .run = word_run,                  \
    .compare = word_compare

#define LAUNCHES(its_name)                                                                         \
    .name = (its_name), .version = 1, .unit = "launches", .parameters = for_memory,                \
    .variants = latency_variants, .kernels = &ceilings_kernels, .define = define, .solve = solve,  \
    .count = latency_count, .plan = latency_plan, .reset = latency_reset, .run = latency_run,      \
    .compare = latency_compare

const struct bench_case ceiling_cases[CEILING_COUNT] = {
    [CEILING_READ] = {CEILING("read", "B", for_memory, reading)},
    [CEILING_COPY] = {CEILING("copy", "B", for_memory, copying)},
    [CEILING_UPDATE] = {CEILING("update", "B", for_memory, updating)},
    [CEILING_FP32] = {CEILING("fp32", "FLOP", for_fp32, computing)},
    [CEILING_FP64] = {CEILING("fp64", "FLOP", for_fp64, computing), .fp64 = true},
    [CEILING_UPLOAD] = {CEILING("upload", "B", for_memory, transferring)},
    [CEILING_DOWNLOAD] = {CEILING("download", "B", for_memory, transferring)},
    [CEILING_TRIAD] = {CEILING("triad", "B", for_memory, copying)},
    [CEILING_MATRIX_FP64] = {MATRICES("matrix-fp64"), .fp64 = true},
    [CEILING_MATRIX_TF32] = {MATRICES("matrix-tf32")},
    [CEILING_MATRIX_BF16] = {MATRICES("matrix-bf16")},
    [CEILING_L1] = {CACHE("l1")},
    [CEILING_L2] = {CACHE("l2")},
    [CEILING_L3] = {CACHE("l3")},
    [CEILING_NO_FMA] = {CEILING("fp32-no-fma", "FLOP", for_fp64, computing)},
    [CEILING_NO_SIMD] = {CEILING("fp32-no-simd", "FLOP", for_scalars, computing_on_cpus)},
    [CEILING_INTEGER] = {WORDS("integer", "OP", word_variants)},
    [CEILING_SHUFFLE] = {WORDS("shuffle", "OP", word_variants)},
    [CEILING_LOCAL] = {WORDS("local", "B", local_variants)},
    [CEILING_LAUNCH] = {LAUNCHES("launch")},
    [CEILING_QUEUE] = {LAUNCHES("queue")},
};
