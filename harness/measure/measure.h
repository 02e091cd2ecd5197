/* Measures one row in this process: tune, check, sample, check again, and then explain. */
#pragma once

#include "harness/machine/inventory.h"
#include "harness/measure/outcome.h"
#include "harness/measure/roofs.h"

/* The passes that follow a row's timing. All but the first may be NULL. */
struct explanations {
    const struct counter_plan *counters;
    const char *trace_path;
    const char *picture_path;
    void (*more)(struct prepared_job *prepared, struct outcome *outcome);
};

/* What only a user's program needs. */
struct program_terms {
    const struct inventory *inventory;
    double time_limit; /* of each of its commands */
    const char *run_folder;
    const char *output_name; /* of the file in it that keeps what the program printed */
};

struct task {
    const struct problem *problem; /* solved */
    const struct variant *variant;
    const struct device_info *device;
    struct budgets budgets;
    bool retune;               /* ignore a cached pick */
    const char *shape;         /* use this one without tuning; or NULL */
    bool shape_is_reused;      /* it is an earlier run's pick */
    bool lacks_earlier_pick;   /* one was asked for */
    const struct roofs *roofs; /* or NULL */
    bool roof_fits;            /* there is memory to sample the binding ceiling beside the job */
    bool has_yardsticks;
    const char *save_folder;                 /* or NULL */
    const struct explanations *explanations; /* or NULL */
    const char *sweep;                       /* that added this row; or NULL */
    const char *name;                        /* in place of the case's; or NULL */
    const struct team *team;                 /* or NULL */
    struct program_terms terms;
};

static inline const char *task_name(const struct task *task) {
    return task->name ? task->name : task->problem->bench->name;
}

/* `outcome` comes from outcome_start. `activity` may be NULL. */
void measure(const struct task *task, struct outcome *outcome, struct activity *activity);

/* With the task's device as device_open or an earlier task left it. */
void measure_on(struct device *device, const struct task *task, struct outcome *outcome,
                struct activity *activity);
