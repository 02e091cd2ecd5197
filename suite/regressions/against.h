/* run --against: a run is held against a baseline, and measured again until that is decided. */
#pragma once

#include "harness/run/runner.h"
#include "suite/regressions/comparison.h"
#include "suite/terminal/command.h"

struct against {
    const char *baseline; /* NULL without --against */
    struct criteria criteria;
    size_t most_rounds;
    double budget_seconds;
    const char *junit; /* or NULL */
};

/* Its runs; none if it is an empty folder. */
struct loaded_baseline {
    struct stored_runs runs;
    struct acceptances acceptances;
};

/* Free it in any case. */
bool baseline_load(const char *path, struct loaded_baseline *baseline, struct error *error);
void baseline_free(struct loaded_baseline *baseline);

/* Once the run in `run->folder` is finished. False only if that cannot be written or read. */
bool against_measure(const struct against *against, const struct loaded_baseline *baseline,
                     struct active_run *run, struct error *error);

/* Prints the verdicts, as `compare` does. */
enum exit_status against_conclude(const struct against *against,
                                  const struct loaded_baseline *baseline, struct stored_run *run);
