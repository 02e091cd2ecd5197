/* Carries out a schedule: the ceilings of each device, then each problem's reference and rows. */
#pragma once

#include "harness/measure/measure.h"
#include "harness/record/run_folder.h"
#include "harness/run/schedule.h"

/* Gives a task's launch shape in an earlier run, or NULL. */
struct earlier_picks {
    const char *(*find)(const void *context, const struct task *task,
                        bool is_ceiling); /* may be NULL */
    const void *context;
};

struct run_options {
    bool ceilings;
    bool save;
    bool retune;
    bool trace;
    bool together;
    double duration_seconds; /* of the burn-in, over all cases; or 0 */
    bool pictures;           /* of each case's output, for the report */
    struct counter_plan counters;
    struct given_watts {
        const char *device; /* its handle; "" for any, and NULL after the last */
        struct power_model model;
    } watts[MAX_DEVICES_PER_BACKEND + 1];
    double tuning_seconds;   /* NaN for the size's own budget */
    double sampling_seconds; /* likewise */
    const char *shape;       /* for every row, in place of tuning; or NULL */
    struct earlier_picks earlier_picks;
    double silence_seconds; /* a child that gives no sign of life for this long has hung */
    bool timeout_is_given;  /* so it also overrides a program's own */
};

/* What --watts gives for it; or NULL. */
const struct power_model *watts_given_for(const struct run_options *options,
                                          const struct device_info *device);

struct run_listener {
    /* Several times a second. `seconds_left` is a guess. */
    void (*progress)(void *context, const char *subject, const char *phase, double seconds_left);
    void (*finished)(void *context, const struct task *task, const struct outcome *outcome);
    void *context;
    void (*say)(void *context, const char *line);
};

struct active_run {
    const struct run_request *request;
    const struct row_schedule *schedule;
    const struct inventory *inventory;
    struct run_options options;
    struct run_folder *folder;
    struct run_listener listener;
    size_t failures; /* counts rows and ceilings that are invalid, failed or could not be saved */
    const struct stored_run *resumed; /* what the folder holds already; or NULL */
    const char *schedule_hash;        /* of all that must not change between the parts of a run */
    bool surveys;                     /* some problem has several shots */
};

/* What is kept of a step once it is written. */
struct step_result {
    double seconds; /* NaN unless it is ok */
    const char *shape;
    double watts;
    const char *energy_source, *figures;
    bool has_spilled;
};

/* Of an ok row, or else with no seconds. */
struct step_result step_result_of(const struct stored_row *row);

/* False only if the results cannot be written. */
bool run_schedule(struct active_run *run, struct error *error);
