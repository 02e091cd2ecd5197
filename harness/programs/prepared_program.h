/* A program that is ready to run on one device, in a child process. Every run is checked. */
#pragma once

#include "harness/measure/measure.h"
#include "harness/programs/process.h"

struct prepared_program {
    const struct task *task;
    struct outcome *outcome; /* takes its version, its error and any failure */
    struct activity *activity;
    const char *folder; /* holds its scratch folder and its output */
    const char *kept;   /* where its output goes if it fails, or is to be saved */
    struct process process;
    size_t checks;
};

/* Runs its `prepare` and `version`. Close it in any case. */
void program_open(struct prepared_program *prepared, const struct task *task,
                  struct outcome *outcome, struct activity *activity);

static inline bool program_has_failed(const struct prepared_program *prepared) {
    return prepared->outcome->status != STATUS_OK;
}

/* One run, held against its patterns. Returns the seconds of a job. Nothing runs after a failure.
 */
double program_run(struct prepared_program *prepared);

/* Its `check`, of the latest run. */
void program_check(struct prepared_program *prepared);

/* Both of those. */
double program_time(struct prepared_program *prepared);

void program_close(struct prepared_program *prepared);
