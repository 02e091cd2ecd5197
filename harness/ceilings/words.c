#include "harness/ceilings/words.h"

#include "base/random.h"
#include "base/text.h"
#include "harness/ceilings/arguments.h"
#include "harness/ceilings/cases.h"

enum { ELEMENTS, ITERATIONS };
enum { IN, OUT };
enum { ROW_WORDS = WORD_GROUP * WORD_ITEMS, ADDEND = 0x1234567 };

const struct parameter word_parameters[] = {
    [ELEMENTS] = {"elements", "in each array", AT_EVERY_SIZE(CEILING_BLOCK), 1, 4e9},
    [ITERATIONS] = {"iterations", "on each element, a multiple of 16", AT_EVERY_SIZE(2048), 0, 1e6},
    {0},
};

const struct variant word_variants[] = {{"tuned", {""}, {"GROUP=256 ITEMS=16"}}, {0}};
const struct variant local_variants[] = {{"tuned", {0}, {"GROUP=256 ITEMS=16"}}, {0}};

static bool is(const struct problem *problem, enum ceiling ceiling) {
    return problem->bench == &ceiling_cases[ceiling];
}

/* Four shuffles bring a word back to where it was, so there is one more. */
static uint32_t steps_of(const struct problem *problem) {
    return (uint32_t)problem_count(problem, ITERATIONS) + is(problem, CEILING_SHUFFLE);
}

static struct rows rows_of(const struct problem *problem, int buffer) {
    return (struct rows){buffer, problem_count(problem, ELEMENTS) / ROW_WORDS,
                         ROW_WORDS * sizeof(uint32_t)};
}

/* A step is an addition and an exclusive or, a shuffle, or the load of a word. */
struct work word_count(const struct problem *problem, const struct variant *variant) {
    (void)variant;
    const double each = is(problem, CEILING_INTEGER) ? 2 : is(problem, CEILING_LOCAL) ? 4 : 1;
    return (struct work){.units = each * problem->values[ELEMENTS] * steps_of(problem),
                         .working_set = 2 * sizeof(uint32_t) * problem->values[ELEMENTS]};
}

void word_plan(const struct problem *problem, const struct variant *variant,
               const struct device_info *device, struct plan *plan) {
    (void)variant;
    (void)device;
    plan_rows(plan, rows_of(problem, IN));
    plan_rows(plan, rows_of(problem, OUT));
}

static uint32_t input_word(size_t element) {
    return (uint32_t)random_bits(0, element);
}

static void make_row(const struct job *job, struct row row, void *data) {
    (void)job;
    for (size_t i = 0; i < ROW_WORDS; i++)
        ((uint32_t *)data)[i] = input_word(row.index * ROW_WORDS + i);
}

void word_reset(struct job *job) {
    job_upload_rows(job, rows_of(job->problem, IN), make_row);
}

void word_run(struct job *job) {
    const struct word_arguments arguments = {(uint32_t)problem_count(job->problem, ELEMENTS),
                                             steps_of(job->problem), ADDEND};
    job_launch(job, BUFFERS(IN, OUT),
               (struct launch){.kernel = text_format("ceiling_%s", job->problem->bench->name),
                               .arguments = &arguments,
                               .argument_bytes = sizeof arguments,
                               .groups = rows_of(job->problem, IN).count,
                               .group_size = WORD_GROUP});
}

/* A CPU shuffles four words among themselves, and a GPU the bytes of one. */
static uint32_t expected_word(const struct job *job, size_t element) {
    const uint32_t word = input_word(element);
    if (is(job->problem, CEILING_INTEGER))
        return word + steps_of(job->problem) * ADDEND;
    if (is(job->problem, CEILING_LOCAL))
        return steps_of(job->problem) * input_word(element ^ 1);
    return job->device->info->runs_cpu_kernels ? input_word(element / 4 * 4 + (element + 1) % 4)
                                               : word >> 8 | word << 24;
}

static void compare_row(const struct job *job, struct row row, const void *data,
                        struct deviation *deviation) {
    for (size_t i = 0; i < ROW_WORDS; i++)
        deviation_note(deviation,
                       ((const uint32_t *)data)[i] != expected_word(job, row.index * ROW_WORDS + i),
                       job->problem->bench->name, row.index, i);
}

void word_compare(struct job *job, struct deviation *deviation) {
    job_compare_rows(job, rows_of(job->problem, OUT), compare_row, deviation);
}
