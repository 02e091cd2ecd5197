/* A job with its buffers and kernels in place: the one thing that is checked and timed. */
#pragma once

#include "base/child.h"
#include "benchmarks/workload.h"
#include "harness/measure/team.h"

/* The memory that a job would take. */
struct footprint {
    size_t device_bytes;
    size_t largest_buffer_bytes;
    size_t host_bytes;    /* of buffers that the device has no room for */
    size_t staging_bytes; /* on the host */
    size_t spill_bytes, most_spilled_to_memory;
};

struct prepared_job {
    struct job job;
    struct plan plan;
    struct footprint footprint;
    struct activity *activity; /* may be NULL */
    size_t jobs_since_reset;
    struct timeline *check_timeline; /* checks are recorded in it, if it is not NULL */
    const struct team *team;         /* or NULL; its members make every call below together */
};

struct footprint job_footprint(const struct problem *problem, const struct variant *variant,
                               const struct device_info *device);

/* Allocates. Like all calls here, it leaves a failure in the device. Close it in any case. */
void job_open(struct prepared_job *prepared, struct device *device, const struct problem *problem,
              const struct variant *variant, struct activity *activity);
void job_close(struct prepared_job *prepared);

/* What the kernels are built with for a launch shape. */
bool job_constants(const struct prepared_job *prepared, const char *shape,
                   struct constants *constants, struct error *error);

/* Builds the kernels for one of the variant's launch shapes. */
void job_use_shape(struct prepared_job *prepared, const char *shape);

/* All bits set is a NaN in either precision. */
enum { JOB_POISON = 0xFF };

/* Poisons every buffer with NaNs, then uploads the inputs. */
void job_reset(struct prepared_job *prepared);

struct output_check {
    bool passed;
    double error;          /* the largest deviation; infinite for a NaN */
    const char *complaint; /* if it did not pass */
    double upload_seconds, download_seconds;
    size_t job_first, job_end; /* the job's commands in the timeline */
};

/* Reset, one job, compare. It also fails if a kernel wrote past the end of a buffer. */
struct output_check job_check(struct prepared_job *prepared);

/* Only the comparison, of what is on the device now. */
struct output_check job_check_outputs(struct prepared_job *prepared);

/* The host's time for one job, from a batch of them and one synchronise. A problem that needs
 * resets gets them outside the timing. */
double job_time(struct prepared_job *prepared, size_t jobs);

/* The two halves of that, for a pass that no reset may interrupt. `job_run` returns the whole time.
 */
void job_make_room(struct prepared_job *prepared, size_t jobs);
double job_run(struct prepared_job *prepared, size_t jobs);

struct plan job_plan(const struct problem *problem, const struct variant *variant,
                     const struct device_info *device);
