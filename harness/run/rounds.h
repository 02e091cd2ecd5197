/* Measures rows of a finished run again, each time in a new process, and adds that to rounds.csv.
 */
#pragma once

#include "harness/run/runner.h"

struct round_order {
    size_t count;
    const struct stored_row **items; /* results and ceilings of the run in `run->folder` */
    double deadline;                 /* after which no row is begun */
    bool needs_energy;
};

/* Each row gets a round, or several where its reference takes longer than one. `measured` is their
 * number. False only if they cannot be written. */
bool rounds_measure(struct active_run *run, const struct round_order *order, size_t *measured,
                    struct error *error);
