/* The end of a survey: its lines of survey.csv, and its stack. */
#pragma once

#include "base/near.h"
#include "harness/run/ledger.h"
#include "harness/run/runner.h"

/* What is known of one of the ledger's workers. */
struct survey_share {
    const struct device_info *device;
    enum status status;
    const char *reason;
    struct step_result alone; /* with its power in the survey, if that could be read */
};

/* `model` is any worker's task, with a team if they are ranks, which get no lines of their own. The
 * stack is saved to each of `folders`. False if that or the lines cannot be written. */
bool survey_conclude(struct active_run *run, struct ledger *ledger, const struct task *model,
                     const struct survey_share *shares, size_t count, struct names folders,
                     struct error *error);

/* Whether a worker has failed with a shot in hand, and there are others to take it. Sets the paces
 * of the next round. */
bool survey_goes_on(struct ledger *ledger, const struct survey_share *shares, size_t count);
