/* The hardware counters of each of a card's kernels, read in passes of their own. */
#pragma once

#include "harness/measure/counters.h"
#include "harness/measure/profile.h"

/* For one job, in the order of the profile's entries and of the plan's metrics. */
struct card_counts {
    bool were_read;
    const char *lack; /* why they were not; or NULL if nothing was tried */
    double values[MAX_PROFILE_ENTRIES][MAX_COUNTERS];
};

void card_counters_measure(struct prepared_job *prepared, const struct counter_plan *plan,
                           const struct profile *profile, struct card_counts *counts);
