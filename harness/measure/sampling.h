/* Repeats a job until its time is known well enough. */
#pragma once

#include "base/statistics.h"
#include "harness/measure/prepared_job.h"
#include "harness/measure/watch.h"
#include "harness/measure/yardsticks.h"

/* Sampling stops once the 95 % interval is within this fraction of the median. */
#define TARGET_SPREAD 0.01

/* A job of so many seconds is as fast from cold caches and low clocks as from warm ones. */
#define SLOW_JOB 0.2

/* How long a row may take. All in seconds. */
struct budgets {
    double batch;    /* the least for one sample */
    double sampling; /* the budget for all samples; 0 for a few brief ones */
    double tuning;   /* the tuner's budget; 0 for no tuning */
    double patience; /* how long a slow job may take to reach an interval; or twice `sampling` */
};

struct budgets budgets_for(enum size size);

/* Runs the job for a while, and returns how many make a batch of `batch_seconds`. */
size_t warm_up(struct prepared_job *prepared, double batch_seconds);

/* After so many `seconds` of sampling, or when it takes turns with another program. */
bool has_enough_samples(const struct samples *samples, double seconds, struct budgets budgets);
bool has_enough_turns(const struct samples *samples);

struct timing {
    size_t jobs_per_sample;
    struct samples job;  /* seconds for one job */
    struct samples roof; /* seconds for one job of the ceiling, taken between those */
};

/* What is timed between a job's samples. */
struct companions {
    struct prepared_job *roof; /* or NULL */
    struct yardsticks yardsticks;
    struct yardstick_rates *rates; /* of those; NULL if they are not open */
};

/* Returns the device's state during the job's samples. */
struct watched sample(struct prepared_job *prepared, struct companions *companions,
                      struct sensor *sensor, struct budgets budgets, struct timing *timing);
