/* Measures one row in this process: tune, check, sample, check again. */
#pragma once

#include "harness/outcome.h"
#include "harness/roofs.h"

struct task {
    const struct problem *problem; /* solved */
    const struct variant *variant;
    const struct device_info *device;
    struct effort effort;
    bool retune;               /* ignore a cached pick */
    const char *shape;         /* use this one without tuning; or NULL */
    const struct roofs *roofs; /* or NULL */
    bool roof_fits;            /* there is memory to sample the binding ceiling beside the job */
    const char *save_folder;   /* or NULL */
};

/* `outcome` comes from outcome_start. `activity` may be NULL. */
void measure(const struct task *task, struct outcome *outcome, struct activity *activity);
