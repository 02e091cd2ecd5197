/* What is known of one row. Plain data, so that it can come back from a child. */
#pragma once

#include "harness/measure/card_counters.h"
#include "harness/measure/energy.h"
#include "harness/measure/profile.h"
#include "harness/measure/tuner.h"
#include "harness/record/schema.h"

#include <time.h>

struct outcome {
    enum status status;
    const char *reason; /* why it is not ok, or what to know of a row that is */
    const char *flags;  /* a word for each note in `reason`, for scripts */
    const char *tuning;
    const char *figures;
    const char *version;  /* of a user's program; or NULL */
    struct trials trials; /* none where the pick came from the cache */
    time_t started, ended;
    bool settled; /* both checks have passed: what goes wrong later costs no timing */

    /* Numbers that are not known are NaN. */
    double error;
    struct work work;
    struct timing timing;
    struct yardstick_rates yardsticks;
    struct estimate seconds;
    double upload_seconds, download_seconds, streamed_seconds;
    enum ceiling bound;
    double roof, roof_fraction;
    double speedup; /* over one thread of the cpu device */
    struct watched state;
    struct energy energy;
    struct counts counts;
    struct profile profile;
    struct card_counts card_counts;
    struct estimate trace_overhead; /* as a share of the job's time */
    struct phases {
        double pack, exchange, unpack, compute;
    } phases; /* seconds in one job of a team, the mean of its members */
};

/* An ok row of which nothing is known yet. */
void outcome_start(struct outcome *outcome);

/* Takes away every timing: only an ok row has a rate. */
void outcome_fail(struct outcome *outcome, enum status status, const char *reason);

__attribute__((format(printf, 3, 4))) void outcome_note(struct outcome *outcome, enum flag flag,
                                                        const char *format, ...);

/* Sets `seconds` from the samples, and notes what they and the device's state leave in doubt. */
void outcome_take_median(struct outcome *outcome);
