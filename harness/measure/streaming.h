/* A job from host memory to host memory in pieces, so that uploads, kernels and downloads overlap.
 */
#pragma once

#include "harness/measure/prepared_job.h"

struct streamed {
    double seconds;            /* NaN if the job cannot be streamed */
    struct output_check check; /* of what arrived on the host */
};

/* The device must hold the job's inputs and outputs, as after a check, and does so afterwards. */
struct streamed job_stream(struct prepared_job *prepared, double budget_seconds);
