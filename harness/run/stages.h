/* A run as a series of child processes, each with a time budget from which progress is told. */
#pragma once

#include "harness/run/tasks.h"

struct stages {
    struct active_run *run;
    double budget_total;   /* the caller adds up all that it will run */
    double survey_seconds; /* of one that will follow the rows, once a shot has been timed */

    double started, budget_done;
    double stage_started, stage_budget;
    const char *subject;
};

double stage_seconds(struct budgets budgets);

/* Set `subject` first. Otherwise as child_run_together. */
void stages_run(struct stages *stages, struct child *children, size_t count, double budget,
                struct error *errors);

/* Measures a task in a child. `sender` is the other end of a link, or NULL. */
void stages_measure(struct stages *stages, const struct task *task,
                    const struct device_info *sender, struct outcome *outcome);

/* Set `subject` first. One child opens the device of these tasks and measures them, as far as the
 * first that fails. Returns how many have their outcome, which is at least one. */
size_t stages_measure_series(struct stages *stages, const struct task *tasks, size_t count,
                             struct outcome *outcomes);

/* Maps the problem's shared memory, and has a child fill it. Unshare the problem in any case. */
bool stages_solve(struct stages *stages, struct problem *problem, struct error *error);
double reference_budget(const struct problem *problem);
