/* What a workload implements. Each folder with a workload.c defines
 * `const struct workload <folder>_workload`, and the build registers it.
 *
 * A workload has no clock, prints nothing, and knows no vendor. The harness calls, in order:
 *
 *   define    once, in the main process
 *   solve     once, in a child, for all devices
 *   plan      per device and variant; the harness then allocates the buffers and builds the kernels
 *   reset, run, compare    a check, with every buffer poisoned first
 *   run ...   the timed jobs, followed by a second check
 *   sketch    once for each case, after that check
 *   save      on request, after that check
 */
#pragma once

#include "backends/device.h"
#include "benchmarks/formats/picture.h"
#include "benchmarks/job.h"
#include "benchmarks/problem.h"

enum ceiling {
    CEILING_READ,
    CEILING_COPY,
    CEILING_UPDATE,
    CEILING_FP32,
    CEILING_FP64,
    CEILING_UPLOAD,
    CEILING_DOWNLOAD,
    /* These bind none, but contracts name them. */
    CEILING_TRIAD,
    CEILING_MATRIX_FP64,
    CEILING_MATRIX_TF32,
    CEILING_MATRIX_BF16,
    /* These explain a result, and may be a kernel's limit. */
    CEILING_L1,
    CEILING_L2,
    CEILING_L3,
    CEILING_NO_FMA,
    CEILING_NO_SIMD,
    CEILING_INTEGER,
    CEILING_SHUFFLE,
    CEILING_LOCAL,
    CEILING_LAUNCH,
    CEILING_QUEUE,
    CEILING_COUNT
};

/* One job, counted from the problem's definition and never from an implementation. */
struct work {
    double units;
    double flops;
    double bytes;           /* to and from memory */
    double working_set;     /* bytes */
    enum ceiling bandwidth; /* the one with this job's access pattern */
    double frames;          /* for a rate in frames a second too; or 0 */
};

/* What one kernel of an implementation asks of a device in one job; 0 for what is too little to
 * matter. Each count follows from the kernel's source or its listing, never from a measurement. */
struct demand {
    double bytes;           /* to and from memory */
    double working_set;     /* which decides whether a cache serves those; 0 for the job's */
    enum ceiling bandwidth; /* the one with its access pattern */
    double flops;
    double instructions; /* of every kind, each counting for all lanes of its vector or warp */
    double shuffles;     /* likewise */
    double local_bytes, l1_bytes;
};

/* A core has about twice as many scalar units as vector ones. */
static inline double scalar_lanes(const struct device_info *cpu) {
    return (cpu->instruction_set == ISA_AVX512 ? 16
            : cpu->instruction_set == ISA_AVX2 ? 8
                                               : 4) /
           2.0;
}

/* What a card's next kernel finds in the last cache, or leaves there unwritten. Half of it mirrors
 * the other half. */
static inline double bytes_left_in_cache(const struct device_info *card) {
    return (double)card->cache_bytes / 2;
}

enum { MAX_SHAPES = 16, MAX_TIMED_FRAMES = 1024 };

/* Launch shapes set keys of keys.h, as "GROUP=256 ROWS=4". The tuner picks one; without
 * tuning, the first is used. A variant with no shape for a kind of device does not run there. */
struct variant {
    const char *name;
    const char *cpu_shapes[MAX_SHAPES];
    const char *gpu_shapes[MAX_SHAPES];
};

struct survey_size {
    size_t shots, image_floats;
    bool is_modelled; /* its records, which is no part of the work */
};

/* For a case whose job is the first of many shots, whose images add up. */
struct survey_calls {
    struct survey_size (*size)(const struct problem *problem);

    /* Both follow `reset`, and wait for the device. If the second fails while the device has not,
     * no other device would do better. */
    void (*model)(struct job *job, size_t shot);
    bool (*migrate)(struct job *job, size_t shot, float *image, struct error *error);

    /* In place of the case's `save`, where there are several shots. */
    bool (*save)(const struct problem *problem, const float *stack, const char *folder,
                 struct error *error);
};

/* Frames or gathers, without `end`. */
struct piece {
    size_t first, end;
};

struct extent {
    int buffer;
    size_t offset, bytes;
};

static inline struct extent extent_of_rows(struct rows rows, struct piece piece) {
    return (struct extent){rows.buffer, piece.first * rows.bytes,
                           (piece.end - piece.first) * rows.bytes};
}

struct fetcher {
    void (*fetch)(struct fetcher *fetcher, struct extent output);
};

/* For a case whose `tuned` GPU job can take its input in pieces, while others are copied. */
struct stream_calls {
    size_t (*items)(const struct problem *problem);
    size_t least_items; /* that fill a card */
    struct extent (*input)(const struct problem *problem, struct piece piece);
    void (*run)(struct job *job, struct piece piece);

    /* The output that tells how long the others are; the call may be NULL. */
    struct extent (*sizes)(const struct problem *problem, struct piece piece);
    void (*outputs)(const struct problem *problem, struct piece piece, const uint32_t *sizes,
                    struct fetcher *fetcher);
};

struct bench_case {
    const char *name;
    int version; /* rises when results stop being comparable */
    const char *summary;
    const char *about;      /* for the report: a few sentences on what it stresses */
    const char *unit;       /* of work */
    const char *input_help; /* what --input may be; NULL if it takes none */
    bool reads_in_part;     /* `define` reaches for what it needs of the input, and cuts it there */
    bool counts_by_answer;  /* `count` needs what `solve` leaves */
    /* Where a job is a few `steps` of a long simulation: how many real use takes between one upload
     * and its download. Otherwise 0. */
    double steps_in_use;
    bool fp64;
    double tolerance;
    const struct parameter *parameters; /* ending with {0} */
    const struct variant *variants;     /* ending with {0} */
    const struct kernel_source *kernels;

    /* Checks the values and the input, and sets `shared_bytes`. It may correct `values`, and keep
     * what it read in `data`, which `release` frees; without `data`, that may be NULL. It must be
     * quick and start no thread. */
    bool (*define)(struct problem *problem, struct error *error);
    void (*release)(struct problem *problem);

    /* Fills `problem->shared`. May use OpenMP, like all that follows. */
    bool (*solve)(const struct problem *problem, struct error *error);

    /* Called after `solve`, so it may depend on the answer. */
    struct work (*count)(const struct problem *problem, const struct variant *variant);

    /* Of a kernel of `tuned`, after a job. Without it, or where it counts nothing for any kernel,
     * the one that takes most of the time is given the job's `work`. */
    struct demand (*demand)(struct job *job, const char *kernel);

    /* For a job whose `run` sets the device's `frame`: what that frame's time is charted against.
     * May be NULL. */
    size_t (*points_in_frame)(const struct problem *problem, size_t frame);

    /* Fills a zeroed plan. Called before `solve` too, to see what fits. */
    void (*plan)(const struct problem *problem, const struct variant *variant,
                 const struct device_info *device, struct plan *plan);

    /* Uploads the inputs, and launches nothing. These transfers are the row's upload time. */
    void (*reset)(struct job *job);

    /* Queues one job. Repeating it must keep all numbers finite, for `jobs_between_resets` if that
     * is set. */
    void (*run)(struct job *job);

    /* Downloads every output and notes how far each element is from the reference. These transfers
     * are the row's download time. */
    void (*compare)(struct job *job, struct deviation *deviation);

    /* A picture of the output, at any size, for the report. May be NULL. */
    bool (*sketch)(struct job *job, struct picture *picture, struct error *error);

    /* Writes the outputs into a folder that exists; see save.h. */
    bool (*save)(struct job *job, const char *folder, struct error *error);

    const struct survey_calls *survey; /* or NULL */
    const struct stream_calls *stream; /* or NULL */

    /* Of a case that is a user's program, which has only `define` and `count`; or NULL. */
    struct user_program *program;
};

static inline bool problem_is_survey(const struct problem *problem) {
    return problem->bench->survey && problem->bench->survey->size(problem).shots > 1;
}

struct workload {
    const struct bench_case *cases;
    size_t case_count;
};

/* In order of folder name, ending with NULL. */
extern const struct workload *const all_workloads[];

/* Every case of every workload, by index; NULL past the last. */
const struct bench_case *case_at(size_t index);

/* NULL if there is none of that name. */
const struct bench_case *case_named(const char *name);
const struct variant *variant_named(const struct bench_case *bench, const char *name);

/* The variant's shapes for this device, and their number. */
const char *const *variant_shapes(const struct variant *variant, const struct device_info *device,
                                  size_t *count);
