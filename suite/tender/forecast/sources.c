#include "suite/tender/forecast/sources.h"

#include "benchmarks/workload.h"
#include "harness/record/limits.h"
#include "harness/record/references.h"

#include <math.h>
#include <stdlib.h>

static double ceiling_of(const void *context, const char *name) {
    const struct source *source = context;
    const struct stored_row *row = best_ceiling_on(source->run, source->device, name);
    return row ? row->rate : NAN;
}

static bool is_memory(const char *ceiling) {
    return text_has_word("read copy update", ceiling);
}

/* By bisection. The shares are of the kernel's time, and one of 1 or more hides the other. */
static double overlap_of(double memory, double arithmetic) {
    double low = 1;
    double high = 64;
    for (int i = 0; i < 50; i++) {
        const double middle = (low + high) / 2;
        *(pow(memory, middle) + pow(arithmetic, middle) > 1 ? &low : &high) = middle;
    }
    return low;
}

static struct kernel_time time_of(const struct source *source, const struct detail *kernel,
                                  bool fp64) {
    struct need needs[NEEDS];
    kernel_needs(kernel, fp64, (struct ceiling_rates){ceiling_of, source}, needs);
    struct kernel_time time = {kernel->seconds};
    for (size_t i = 0; i < NEEDS; i++) {
        double *part = i == NEED_MEMORY && is_memory(needs[i].ceiling) ? &time.memory
                       : i == NEED_FLOPS && fp64                       ? &time.fp64
                                                                       : &time.other;
        *part = fmax(*part, needs[i].seconds);
    }
    time.bytes = time.memory > 0 ? kernel->memory_bytes : 0;
    time.overlap =
        overlap_of(time.memory / time.seconds, fmax(time.fp64, time.other) / time.seconds);
    return time;
}

/* A run that has no counts for its kernels has those of the whole problem. */
static struct source_row split(const struct source *source, const struct stored_row *row,
                               const struct details *kernels) {
    const bool fp64 = case_named(row->name)->fp64;
    struct source_row split = {row};
    double traced = 0;
    double changing = 0;
    bool has_counts = false;
    FOR_EACH_DETAIL (kernel, kernels, row) {
        if (!text_equal(kernel->phase, "job") || !(kernel->seconds > 0))
            continue;
        traced += kernel->seconds;
        has_counts |= *kernel->limit && !text_equal(kernel->limit, "queue");
        if (!isnan(kernel->bytes) || text_equal(kernel->limit, "queue"))
            continue;
        *LIST_ADD(split) = time_of(source, kernel, fp64);
        changing += kernel->seconds;
    }
    if (!has_counts) {
        struct detail whole = blank_detail;
        whole.seconds = traced = changing = row->seconds;
        whole.flops = row->flops;
        whole.memory_bytes = row->bytes;
        whole.memory_ceiling = is_memory(row->bound) ? row->bound : "copy";
        split.count = 0;
        *LIST_ADD(split) = time_of(source, &whole, fp64);
    }
    /* One job was traced, and not the median one. A cpu has no gaps between its kernels. */
    split.fixed_seconds =
        (text_equal(source->kind, "cpu") ? traced : fmax(traced, row->seconds)) - changing;
    return split;
}

static bool serves(const struct source *source, const struct stored_row *row) {
    const struct bench_case *bench = row_is_of_program(row) ? NULL : case_named(row->name);
    return bench && row->ok && row_is_ranked(row) && !row_has(row, FLAG_SPILLED) &&
           (!source->is_reference || row->case_version == bench->version) &&
           best_row_on(source->run, source->device, row) == row;
}

static struct source source_of(const struct stored_run *run, const struct stored_device *device,
                               const struct parts *parts) {
    const bool is_cpu = text_equal(device->handle, "cpu");
    struct source source = {run, device, .kind = is_cpu ? "cpu" : "gpu"};
    const struct part_sheet *part = part_named(parts, device->name);
    source.architecture =
        stored_device_fact(run, device->handle, is_cpu ? "model" : "architecture");
    if (!*source.architecture && part)
        source.architecture = part->architecture;
    if (part && !is_cpu && part->bandwidth > 0 && part->fp32 > 0 &&
        part->units == stored_fact_number(run, text_format("%s.compute_units", device->handle)))
        source.part = part;
    source.bandwidth = ceiling_of(&source, "copy");
    source.fp32 = ceiling_of(&source, "fp32");
    source.fp64 = ceiling_of(&source, "fp64");
    return source;
}

bool sources_add(struct sources *sources, const struct stored_runs *runs, bool are_references,
                 const struct parts *parts, struct error *error) {
    FOR_EACH (run, *runs) {
        struct details kernels;
        if (!details_read(*run, RUN_KERNELS, &kernels, error))
            return false;
        FOR_EACH (device, (*run)->devices) {
            struct source source = source_of(*run, device, parts);
            source.is_reference = are_references;
            if (!device_is_physical(*run, device) || isnan(source.bandwidth + source.fp32))
                continue;
            FOR_EACH (row, (*run)->results) {
                if (serves(&source, row))
                    *LIST_ADD(source) = split(&source, row, &kernels);
            }
            *LIST_ADD(*sources) = source;
        }
        free(kernels.items);
    }
    return true;
}

void sources_free(struct sources *sources) {
    FOR_EACH (source, *sources) {
        FOR_EACH (row, *source)
            free(row->items);
        free(source->items);
    }
    free(sources->items);
}

bool sources_are_one_part(const struct source *a, const struct source *b) {
    return text_equal(a->device->name, b->device->name) &&
           devices_are_same_part(a->run, a->device, b->run, b->device);
}

const struct source_row *source_row_of(const struct source *source,
                                       const struct stored_row *problem) {
    FOR_EACH (each, *source) {
        if (rows_share_problem(each->row, problem))
            return each;
    }
    return NULL;
}

bool source_supersedes(const struct source *a, const struct source *b) {
    if (a->is_reference != b->is_reference)
        return b->is_reference;
    return a->run == b->run ? a < b : stored_oldest_first(&a->run, &b->run) > 0;
}
