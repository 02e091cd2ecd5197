/* What every row of a run is measured with, in one process or by a team, which may be NULL. */
#pragma once

#include "harness/run/runner.h"

/* The size's own, with what the user changed. */
struct budgets budgets_of(const struct active_run *run, enum size size);
struct budgets budgets_of_problem(const struct active_run *run, const struct problem *problem);

/* After which a child that measures it has hung. */
double silence_allowed(const struct active_run *run, const struct problem *problem);

/* `file` is the name under which its output is kept. */
struct program_terms terms_of(const struct active_run *run, const struct scheduled_row *step,
                              const char *file);

/* It points to `explanations`, whose paths are filled in. */
struct task task_of_step(const struct active_run *run, const struct scheduled_row *step,
                         const struct team *team, struct explanations *explanations);

const char *save_folder_of(const struct active_run *run, const struct scheduled_row *step);

/* Sets the task's shape to an earlier run's, if there is one and this program still has it. */
void task_reuse_pick(const struct active_run *run, struct task *task, bool is_ceiling);

/* After the measurement. `was_disturbed` is what other_runs_exist said before it. */
void note_disturbance(const struct task *task, bool was_disturbed, struct outcome *outcome);
void note_emulation(const struct task *task, struct outcome *outcome);

/* Among the chosen devices. */
bool is_first_of_its_kind(const struct inventory *inventory, const struct device_info *device);

/* With --retune, the first of the devices that are alike tunes afresh for all of them. */
bool retunes(const struct active_run *run, const struct device_info *device);
