/* The devices that work on a problem at the same time, once each has its row. */
#pragma once

#include "harness/run/stages.h"

struct members {
    size_t count;
    struct member {
        struct task task; /* with its shape */
        struct step_result alone;
    } items[MAX_CHILDREN];
    struct device_info cpu; /* with the threads that the cards leave it */
};

/* Each physical device once, under the API that served it best. `steps` are those of one problem.
 * With `takes_any`, a row that is not ranked will do where there is no other. */
void members_choose(struct members *members, const struct active_run *run,
                    const struct scheduled_row *steps, const struct step_result *results,
                    size_t count, bool takes_any);
