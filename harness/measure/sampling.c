#include "harness/measure/sampling.h"

#include "harness/measure/turns.h"

enum { ENOUGH_SAMPLES = 10, FEWEST_SAMPLES = 3, LARGEST_BATCH = 20000 };

struct budgets budgets_for(enum size size) {
    static const struct budgets usual_budgets[SIZE_COUNT] = {
        [SIZE_TINY] = {0.002, 0.05, 0.5},
        [SIZE_SMALL] = {0.01, 0.5, 3, 2},
        [SIZE_STANDARD] = {0.04, 3, 15, 20},
        [SIZE_LARGE] = {0.1, 40, 60},
    };
    return usual_budgets[size];
}

static size_t batch_for(double batch_seconds, double job_seconds) {
    return (size_t)fmin(fmax(ceil(batch_seconds / job_seconds), 1), LARGEST_BATCH);
}

/* Returns the time of a job at its end. */
static double run_until_warm(struct prepared_job *prepared, double batch_seconds) {
    activity_note(prepared->activity, "warming up");
    const double end = team_clock(prepared->team) + 3 * batch_seconds;
    double seconds = job_time(prepared, 1);
    while (team_clock(prepared->team) < end && !prepared->job.device->failed)
        seconds = job_time(prepared, batch_for(batch_seconds, seconds));
    return seconds;
}

size_t warm_up(struct prepared_job *prepared, double batch_seconds) {
    return batch_for(batch_seconds, run_until_warm(prepared, batch_seconds));
}

/* A slow job may overrun the budget a little, to reach the samples that an interval needs. */
bool has_enough_samples(const struct samples *samples, double seconds, struct budgets budgets) {
    if (samples->count >= ENOUGH_SAMPLES &&
        estimate_spread(estimate_median(samples)) <= TARGET_SPREAD)
        return true;
    if (samples->count >= LEAST_SAMPLES_FOR_INTERVAL)
        return seconds >= budgets.sampling || samples->count == MAX_SAMPLES;
    const double for_interval = seconds / (double)samples->count * LEAST_SAMPLES_FOR_INTERVAL;
    return samples->count >= FEWEST_SAMPLES &&
           for_interval > fmax(fmax(2 * budgets.sampling, budgets.patience), 1);
}

/* Another program samples the same row between these samples, so their number is fixed. */
bool has_enough_turns(const struct samples *samples) {
    return samples->count >= (samples->values[0] > 1 ? FEWEST_SAMPLES : ENOUGH_SAMPLES);
}

static void sample_in_turns(struct prepared_job *prepared, struct timing *timing) {
    while (!has_enough_turns(&timing->job) && !prepared->job.device->failed) {
        turn_pass_with_threads(prepared->activity);
        if (timing->jobs_per_sample > 1)
            job_time(prepared, timing->jobs_per_sample / 2);
        timing->job.values[timing->job.count++] = job_time(prepared, timing->jobs_per_sample);
    }
    turn_pass_with_threads(prepared->activity);
}

struct watched sample(struct prepared_job *prepared, struct companions *companions,
                      struct sensor *sensor, struct budgets budgets, struct timing *timing) {
    struct prepared_job *roof = companions->roof;
    *timing = (struct timing){0};
    budgets.batch = budgets.sampling > 0 ? budgets.batch : budgets_for(SIZE_TINY).batch;
    const size_t roof_jobs = roof ? warm_up(roof, budgets.batch) : 0;
    const double warm = run_until_warm(prepared, budgets.batch);
    timing->jobs_per_sample = batch_for(budgets.batch, warm);
    /* On a CPU the watching thread would take time from those that are timed. */
    struct watch watch;
    watch_start(&watch, sensor,
                prepared->job.device->info->is_host_cpu || turns_are_taken() ? 0 : WATCH_STATE, 0);
    if (turns_are_taken()) {
        sample_in_turns(prepared, timing);
        return watch_stop(&watch);
    }
    double start = team_clock(prepared->team);
    /* The check has just run it once, so it needed no warming up. */
    if (warm >= SLOW_JOB && prepared->job.device->info->is_host_cpu) {
        timing->job.values[timing->job.count++] = warm;
        start -= warm;
    }
    double roof_due = start;
    do {
        activity_note(prepared->activity, "sampling");
        timing->job.values[timing->job.count++] = job_time(prepared, timing->jobs_per_sample);
        const bool roof_is_due = roof && team_clock(prepared->team) >= roof_due;
        if (!roof_is_due && !companions->rates)
            continue;
        watch.paused = true;
        if (companions->rates)
            yardsticks_sample(&companions->yardsticks, companions->rates);
        if (roof_is_due) {
            const double roof_start = team_clock(prepared->team);
            timing->roof.values[timing->roof.count++] = job_time(roof, roof_jobs);
            /* A slow ceiling is sampled less often. */
            roof_due = team_clock(prepared->team) + 0.5 * (team_clock(prepared->team) - roof_start);
        }
        /* What they evicted is brought back untimed. */
        if (timing->jobs_per_sample > 1)
            job_time(prepared, 1);
        watch.paused = false;
    } while (!prepared->job.device->failed &&
             !has_enough_samples(&timing->job, team_clock(prepared->team) - start, budgets));
    return watch_stop(&watch);
}
