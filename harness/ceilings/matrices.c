/* The factors are whole numbers from -32 to 31, which every type holds, and their sums are exact.
 */
#include "harness/ceilings/matrices.h"

#include "base/list.h"
#include "base/random.h"
#include "harness/ceilings/cases.h"
#include "harness/ceilings/keys.h"
#include "harness/ceilings/matrix_arguments.h"

#include <stdlib.h>
#include <string.h>

#if HAS_MATRIX_INSTRUCTIONS
#include <cpuid.h>
#include <sys/syscall.h>
#include <unistd.h>
#endif

enum { COLUMNS, BY_BLAS };
enum { A, B, C };
enum { BLAS_SIDE = 4096 };

const struct parameter matrix_parameters[] = {
    [COLUMNS] = {"columns", "of the product, a multiple of 32", AT_EVERY_SIZE(96), 32, 1e9},
    [BY_BLAS] = {"blas", "1 for a card's library", AT_EVERY_SIZE(0), 0, 1},
    {0},
};

const struct variant matrix_variants[] = {{"tuned", {""}, {"GROUP=32 ITEMS=1"}}, {0}};

/* Whole waves of a library's tiles, or many panels for every thread. */
bool matrix_settings(const struct device_info *device, const char *settings[2]) {
    settings[0] = text_format("columns=%d", device->units * (device->runs_cpu_kernels ? 256 : 64));
    settings[1] = text_format("blas=%d", !device->runs_cpu_kernels);
    return device->runs_cpu_kernels || device->why_no_blas;
}

static struct product product_of(const struct problem *problem) {
    const bool by_blas = problem_count(problem, BY_BLAS);
    return (struct product){
        (enum matrix_type)(problem->bench - &ceiling_cases[CEILING_MATRIX_FP64]),
        by_blas ? BLAS_SIDE : MATRIX_ROWS, problem_count(problem, COLUMNS),
        by_blas ? BLAS_SIDE : MATRIX_DEPTH};
}

static size_t repeats_of(const struct problem *problem) {
    return problem_count(problem, BY_BLAS) ? 1 : MATRIX_REPEATS;
}

/* Linux lets a process use AMX only once it has asked. */
static enum matrix_engine bf16_engine(void) {
#if HAS_MATRIX_INSTRUCTIONS
    enum { AMX_BF16 = 1 << 22, AVX512_BF16 = 1 << 5, ASK_FOR = 0x1023, TILE_DATA = 18 };
    unsigned words[4] = {0};
    __get_cpuid_count(7, 0, &words[0], &words[1], &words[2], &words[3]);
    if (words[3] & AMX_BF16 && syscall(SYS_arch_prctl, ASK_FOR, TILE_DATA) == 0)
        return BY_TILES;
    __get_cpuid_count(7, 1, &words[0], &words[1], &words[2], &words[3]);
    if (words[0] & AVX512_BF16)
        return BY_PAIRS;
#endif
    return BY_VECTORS;
}

static enum matrix_engine engine_of(const struct problem *problem,
                                    const struct device_info *device) {
    if (!device->runs_cpu_kernels)
        return BY_LIBRARY;
    return product_of(problem).type == MATRIX_BF16 && device->instruction_set == ISA_AVX512
               ? bf16_engine()
               : BY_VECTORS;
}

struct storage {
    size_t bytes;       /* of a number */
    size_t panel_width; /* 1 where B is row after row */
    struct rows rows;
};

static struct storage storage_of(const struct problem *problem, int engine, int buffer) {
    const struct product product = product_of(problem);
    const size_t sum_bytes = product.type == MATRIX_FP64 ? sizeof(double) : sizeof(float);
    if (buffer == C)
        return (struct storage){sum_bytes, 1, {C, product.rows, product.columns * sum_bytes}};
    const size_t bytes = product.type == MATRIX_BF16 && engine != BY_VECTORS ? 2 : sum_bytes;
    const size_t width = buffer == A || engine == BY_LIBRARY ? 1 : MATRIX_PANEL_BYTES / sum_bytes;
    return (struct storage){bytes,
                            width,
                            {buffer, (buffer == A ? product.rows : product.columns) / width,
                             width * product.depth * bytes}};
}

static struct storage storage_in(const struct job *job, int buffer) {
    return storage_of(job->problem, job->constants.values[KEY_ENGINE], buffer);
}

/* One draw serves eight depths. */
static int64_t factor(int buffer, size_t row, size_t depth) {
    return (int64_t)(random_bits((uint64_t)buffer, row * BLAS_SIDE + depth / 8) >> depth % 8 * 8 &
                     63) -
           32;
}

struct work matrix_count(const struct problem *problem, const struct variant *variant) {
    (void)variant;
    const struct product product = product_of(problem);
    const double flops =
        2 * (double)(product.rows * product.columns * product.depth * repeats_of(problem));
    return (struct work){flops, flops, .working_set = NAN};
}

void matrix_plan(const struct problem *problem, const struct variant *variant,
                 const struct device_info *device, struct plan *plan) {
    (void)variant;
    const int engine = plan->constants.values[KEY_ENGINE] = (int)engine_of(problem, device);
    plan->constants.values[KEY_FP64] = problem->bench->fp64;
    for (int buffer = A; buffer <= C; buffer++)
        plan_rows(plan, storage_of(problem, engine, buffer).rows);
}

static void make_row(const struct job *job, struct row at, void *data) {
    const struct storage storage = storage_in(job, at.of.buffer);
    const size_t together = storage.bytes == 2 ? 2 : 1;
    for (size_t i = 0, depth = 0; i < at.of.bytes / storage.bytes; depth += together) {
        for (size_t j = 0; j < storage.panel_width * together; j++, i++) {
            const float value =
                (float)factor(at.of.buffer, at.index * storage.panel_width + (j >> (together - 1)),
                              depth + (j & (together - 1)));
            uint32_t bits = 0;
            memcpy(&bits, &value, sizeof bits);
            if (storage.bytes == sizeof(double))
                ((double *)data)[i] = value;
            else if (storage.bytes == sizeof(float))
                ((float *)data)[i] = value;
            else
                ((uint16_t *)data)[i] = (uint16_t)(bits >> 16);
        }
    }
}

void matrix_reset(struct job *job) {
    job_upload_rows(job, storage_in(job, A).rows, make_row);
    job_upload_rows(job, storage_in(job, B).rows, make_row);
}

void matrix_run(struct job *job) {
    struct product product = product_of(job->problem);
    product.a = &job->buffers[A];
    product.b = &job->buffers[B];
    product.c = &job->buffers[C];
    const struct matrix_arguments arguments = {(uint32_t)storage_in(job, B).rows.count};
    if (job->constants.values[KEY_ENGINE] == BY_LIBRARY)
        device_multiply(job->device, &product);
    else
        job_launch(job, BUFFERS(A, B, C),
                   (struct launch){"ceiling_matrices", {0}, &arguments, sizeof arguments});
}

/* Freivalds's check, modulo 2^64: a row of C, weighted by column, is that row of A times the
 * weighted rows of B. The weights are odd, so any one wrong element shows. */
static uint64_t weight_of(size_t column) {
    return (2 * column + 1) * 0x9E3779B97F4A7C15U;
}

struct comparison {
    struct job job; /* first, so that compare_row finds the rest */
    uint64_t *weighted;
};

static void compare_row(const struct job *job, struct row at, const void *data,
                        struct deviation *deviation) {
    const struct product product = product_of(job->problem);
    uint64_t difference = 0;
    for (size_t depth = 0; depth < product.depth; depth++)
        difference += (uint64_t)factor(A, at.index, depth) *
                      ((const struct comparison *)job)->weighted[depth];
    difference *= repeats_of(job->problem);
    bool is_whole = true;
    for (size_t column = 0; column < product.columns; column++) {
        const double found = product.type == MATRIX_FP64 ? ((const double *)data)[column]
                                                         : ((const float *)data)[column];
        const int64_t whole = fabs(found) < 0x1p62 ? (int64_t)found : 0;
        is_whole &= (double)whole == found;
        difference -= (uint64_t)whole * weight_of(column);
    }
    deviation_note(deviation, is_whole && difference == 0 ? 0 : INFINITY, "the product", at.index,
                   0);
}

void matrix_compare(struct job *job, struct deviation *deviation) {
    static const char *const engines[] = {[BY_VECTORS] = "vector-units",
                                          [BY_PAIRS] = "AVX512-BF16",
                                          [BY_TILES] = "AMX",
                                          [BY_LIBRARY] = "cuBLAS"};
    const struct product product = product_of(job->problem);
    struct comparison comparison = {*job, list_of(product.depth, sizeof(uint64_t))};
#pragma omp parallel for
    for (size_t first = 0; first < product.depth; first += 8) {
        for (size_t column = 0; column < product.columns; column++) {
            for (size_t i = 0; i < 8; i++)
                comparison.weighted[first + i] +=
                    (uint64_t)factor(B, column, first + i) * weight_of(column);
        }
    }
    job_compare_rows(&comparison.job, storage_in(job, C).rows, compare_row, deviation);
    free(comparison.weighted);
    job->figures = text_format("by=%s", engines[job->constants.values[KEY_ENGINE]]);
}
