/* What an interrupted run has measured already. `earlier` may be NULL, for a new run. */
#pragma once

#include "harness/record/run.h"
#include "harness/run/schedule.h"

/* NULL if it is still to be measured. */
const struct stored_row *resumed_row(const struct stored_run *earlier,
                                     const struct scheduled_row *step);

bool resumed_has(const struct stored_run *earlier, enum run_file file,
                 const struct problem *problem);

/* Its rows and ceilings that count against the exit status. */
size_t resumed_failures(const struct stored_run *earlier);

/* Of the problems and the devices, which must not change between the parts of a run. */
const char *schedule_hash(const struct row_schedule *schedule, const struct run_request *request,
                          const struct inventory *inventory);
