/* A job is a problem set up on one device: what a workload's driver works with. */
#pragma once

#include "backends/device.h"
#include "base/spill.h"
#include "benchmarks/problem.h"

#include <math.h>
#include <stdint.h>

enum { MAX_BUFFERS = 32 };

/* What a job needs. It must serve every launch shape of the variant. */
struct plan {
    size_t buffer_bytes[MAX_BUFFERS]; /* 0 for an unused index */
    size_t staging_bytes;             /* at least the longest row given to the helpers below */
    size_t spill_bytes;               /* for what the device has no room for */
    size_t most_spilled_to_memory; /* the rest goes to disk, as does what the host cannot spare */
    uint32_t long_buffers;      /* a bit for each that grows with the input, and has no atomics */
    struct constants constants; /* facts of the problem for the kernels */
};

struct variant;

struct job {
    const struct problem *problem;
    const struct variant *variant;
    struct device *device;
    struct program *program;
    struct constants constants; /* the plan's and the launch shape's */
    struct buffer buffers[MAX_BUFFERS];
    const size_t *planned_bytes; /* of each buffer, which has a guard zone beyond them */
    struct host_buffer staging;
    struct spill spill;
    const char *figures; /* what `compare` has to report beside the deviation, as "key=1 other=2" */
    const char *warning; /* what it has to say of the input, which leaves the result right */
    bool frame_by_frame; /* each frame is being timed, so no launch may take several */
    bool trial;          /* only the tuner is timing, so a repetitive job may be cut short */
};

/* The element that is furthest from the reference. */
struct deviation {
    double largest; /* in the terms of the case's tolerance; infinite for a NaN */
    const char *output;
    size_t row, column;
};

static inline void deviation_note(struct deviation *deviation, double amount, const char *output,
                                  size_t row, size_t column) {
    if (amount <= deviation->largest || isinf(deviation->largest))
        return;
    *deviation = (struct deviation){isnan(amount) ? INFINITY : amount, output, row, column};
}

/* A buffer seen as rows. Large arrays pass through the staging buffer a slab of rows at a time, so
 * the host never holds a second copy. */
struct rows {
    int buffer;
    size_t count;
    size_t bytes; /* of one row */
};

/* One of them. */
struct row {
    struct rows of;
    size_t index;
};

/* Plans a buffer for the rows, and staging for one of them. */
void plan_rows(struct plan *plan, struct rows rows);

/* What one more buffer can take beside those planned. */
size_t plan_room(const struct plan *plan, const struct problem *problem,
                 const struct device_info *device);

/* `make` and `compare` are called from several threads at once. */
void job_upload_rows(struct job *job, struct rows rows,
                     void (*make)(const struct job *job, struct row row, void *data));
void job_compare_rows(struct job *job, struct rows rows,
                      void (*compare)(const struct job *job, struct row row, const void *data,
                                      struct deviation *deviation),
                      struct deviation *deviation);

/* `visit` is called in order, from one thread. */
bool job_visit_rows(struct job *job, struct rows rows,
                    void (*visit)(void *context, size_t row, const void *data), void *context,
                    struct error *error);

/* Both wait for the queue, and give zeros if the device has failed. The bytes pass through the
 * start of the staging buffer. The second reads one of a buffer's 32-bit numbers. */
void job_read(struct job *job, int buffer, size_t offset, void *data, size_t bytes);
uint32_t job_read_count(struct job *job, int buffer, size_t index);

/* Queues a kernel of the job's program, on the buffers that BUFFERS(...) lists by index. */
void job_launch(struct job *job, const int *buffers, struct launch launch);
#define BUFFERS(...) ((const int[]){__VA_ARGS__, -1})

static inline size_t job_constant(const struct job *job, int key) {
    return (size_t)job->constants.values[key];
}
