/* Runs two builds in close alternation, until each row is decided. */
#pragma once

#include "suite/regressions/comparison.h"
#include "suite/terminal/command.h"

struct pairing {
    const char *programs[2]; /* the old and the new */
    const char *const *cases;
    size_t case_count;
    const struct words *run_options;
    const char *out; /* or NULL */
    size_t most_rounds;
    double budget_seconds;
    struct criteria criteria;
    char **command; /* after --; or NULL */

    bool only_new_failed;
    struct stored_runs runs[2]; /* which the comparison points into; the caller frees them */
};

enum exit_status pairing_run(struct pairing *pairing, struct comparison *comparison,
                             struct error *error);
