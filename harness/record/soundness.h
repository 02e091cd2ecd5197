/* Whether a row counts against its machine, and whether a run has all that it set out to measure.
 */
#pragma once

#include "base/error.h"
#include "harness/record/run.h"

/* Under the whole node's load: `ratio` is a device's rate over its rate alone, and `threads_kept`
 * the share of its threads that it still had. */
bool load_has_collapsed(double ratio, double threads_kept);
#define COLLAPSE_REASON "it collapses, to %.3g %% of its rate alone"

/* Its output was wrong, or there was none. */
static inline bool row_went_wrong(const struct stored_row *row) {
    return row->status == STATUS_INVALID || row->status == STATUS_ERROR;
}

/* Starts the reason of a row whose problem could not be solved. */
#define NO_REFERENCE "no reference: "

/* Starts the reason of a program whose first output lacks a pattern, which may be a slip in its
 * case. */
#define NEVER_PRINTED "it never printed"

/* Whether it is wrong or failed, or fades, collapses or lags under load; and then why. */
bool row_is_faulty(const struct stored_row *row, struct error *reason);

/* That, or a file that was asked for is missing. */
bool row_fails_run(const struct stored_row *row);

/* Whether it is unfinished, or has lost rows since. */
bool run_was_cut_short(const struct stored_run *run);

/* Whether it was asked for no case, and has its ceilings. */
bool run_is_of_ceilings(const struct stored_run *run);

/* Whether rows are missing, so that it proves nothing; and then which, after the run's path. */
bool run_is_incomplete(const struct stored_run *run, struct error *lack);

/* How long each of its devices was under the whole node's load, at the least. */
double run_burn_in_seconds(const struct stored_run *run);
