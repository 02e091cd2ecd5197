/* Small fixed jobs of the ceilings' kernels. They are timed between a row's samples on the host's
 * processors, and tell how fast the machine was just then. */
#pragma once

#include "base/statistics.h"
#include "harness/measure/prepared_job.h"
#include "harness/record/columns.h"

/* Plain data. */
struct yardstick_rates {
    struct samples of[YARDSTICKS];
};

struct yardsticks {
    struct yardstick {
        struct problem problem;
        struct prepared_job prepared;
        size_t jobs; /* in a sample; 0 if it is not in use */
    } of[YARDSTICKS];
};

/* `working_set` is the row's, so that one of them meets the same level of memory. One that does not
 * fit or fails its check is left out. Close them in any case. */
void yardsticks_open(struct yardsticks *yardsticks, struct device *device, double working_set,
                     double batch_seconds);
void yardsticks_sample(struct yardsticks *yardsticks, struct yardstick_rates *rates);
void yardsticks_close(struct yardsticks *yardsticks);

/* For a user's program, which leaves no room between its samples: before them, and after. */
void yardsticks_sample_alone(const struct device_info *cpu, struct yardstick_rates *rates);
