#include "harness/measure/explain.h"

#include "harness/measure/trace.h"

#include <stdlib.h>
#include <unistd.h>

void explain_with_picture(struct prepared_job *prepared, const char *path) {
    const struct bench_case *bench = prepared->job.problem->bench;
    struct picture picture = {0};
    struct error ignored; /* the report does without */
    activity_note(prepared->activity, "drawing its output");
    const char *draft; /* a run that is cut short must leave no half picture */
    draft = text_format("%s.part", path);
    if (bench->sketch && bench->sketch(&prepared->job, &picture, &ignored) &&
        !(picture_finish_small(&picture, draft, &ignored) && rename(draft, path) == 0))
        unlink(draft);
    free(picture.pixels);
}

static double run_recorded(struct prepared_job *prepared, struct timeline *timeline, size_t jobs) {
    job_make_room(prepared, jobs + 1);
    timeline_start(timeline, prepared->job.device);
    /* A tracer sets up its buffers at the first commands that it meets, which takes milliseconds.
     */
    if (timeline->traced)
        job_run(prepared, 1);
    timeline->lead_in = timeline->count;
    const double seconds = job_run(prepared, jobs);
    timeline_stop(prepared->job.device);
    team_agree(prepared->team, prepared->job.device);
    return seconds;
}

/* With events, if the tracer gives no times. */
static void record_job(struct prepared_job *prepared, struct timeline *timeline) {
    run_recorded(prepared, timeline, 1);
    if (timeline->traced && timeline->count > 0 && isnan(timeline->commands[0].times.started)) {
        timeline->may_trace = false;
        run_recorded(prepared, timeline, 1);
    }
}

/* Batches with and without recording take turns, and so does which of them goes first. */
static struct estimate recording_overhead(struct prepared_job *prepared, bool traced, size_t jobs,
                                          double budget) {
    enum { FEWEST_PAIRS = 2 };
    struct timeline timeline = {.may_trace = traced};
    struct samples costs = {0};
    run_recorded(prepared, &timeline, jobs); /* fills the pool */
    const double end = team_clock(prepared->team) + budget;
    while (costs.count < FEWEST_PAIRS ||
           (costs.count < MAX_SAMPLES && team_clock(prepared->team) < end &&
            !prepared->job.device->failed)) {
        activity_note(prepared->activity, "timing the profiler");
        const double before = costs.count % 2 ? job_time(prepared, jobs) : 0;
        const double recorded = run_recorded(prepared, &timeline, jobs) / (double)jobs;
        const double plain = costs.count % 2 ? before : job_time(prepared, jobs);
        costs.values[costs.count++] = recorded / plain - 1;
    }
    timeline_free(&timeline);
    return estimate_median(&costs);
}

static void save_trace(const struct task *task, struct prepared_job *prepared,
                       const struct timeline *job, struct outcome *outcome) {
    outcome->trace_overhead = recording_overhead(
        prepared, job->traced, outcome->timing.jobs_per_sample, task->budgets.sampling);
    const char *subject =
        text_format("%s %s on %s", task_name(task), task->variant->name, task->device->handle);
    const struct trace trace = {subject, job,
                                task->device->runs_cpu_kernels ? NULL : prepared->check_timeline,
                                outcome->trace_overhead.median};
    struct error error;
    if (!trace_write(&trace, task->explanations->trace_path, &error))
        outcome_note(outcome, FLAG_UNSAVED, "%s", error.message);
}

/* A card gets a pass of its own, as a tracer is lighter than the check's events. */
static bool check_serves_as_timeline(const struct task *task, const struct outcome *outcome) {
    return task->device->is_host_cpu && outcome->seconds.median >= SLOW_JOB &&
           !task->explanations->trace_path;
}

void explain_from_check(const struct task *task, struct timeline *timeline,
                        const struct output_check *check, struct outcome *outcome) {
    if (!task->device->runs_cpu_kernels)
        profile_add_transfers(&outcome->profile, timeline, check->job_first, check->job_end);
    if (check_serves_as_timeline(task, outcome)) {
        timeline_keep(timeline, check->job_first, check->job_end);
        profile_add_job(&outcome->profile, timeline);
    }
}

static void record_frames(const struct task *task, struct prepared_job *prepared,
                          struct outcome *outcome) {
    struct timeline timeline = {.may_trace = true};
    prepared->job.frame_by_frame = true;
    record_job(prepared, &timeline);
    prepared->job.frame_by_frame = false;
    if (!prepared->job.device->failed)
        profile_add_frames(&outcome->profile, &timeline, task->problem);
    timeline_free(&timeline);
}

static void record_timeline(const struct task *task, struct prepared_job *prepared,
                            struct outcome *outcome) {
    struct timeline timeline = {.may_trace = !prepared->team};
    activity_note(prepared->activity, "profiling");
    /* The check left the clocks low and the caches cold, which a short job would show. */
    if (outcome->seconds.median < 0.1)
        job_time(prepared, outcome->timing.jobs_per_sample);
    record_job(prepared, &timeline);
    if (!prepared->job.device->failed)
        profile_add_job(&outcome->profile, &timeline);
    if (!prepared->job.device->failed && task->explanations->trace_path)
        save_trace(task, prepared, &timeline, outcome);
    timeline_free(&timeline);
}

void explain_row(const struct task *task, struct prepared_job *prepared, struct sensor *sensor,
                 struct outcome *outcome) {
    /* Saving may have left other inputs on the device. */
    if (task->save_folder)
        job_reset(prepared);
    if (!check_serves_as_timeline(task, outcome))
        record_timeline(task, prepared, outcome);
    /* A rank has only a part of the problem. */
    if (!prepared->team && !prepared->job.device->failed)
        profile_add_demands(&outcome->profile, &prepared->job, outcome->work);
    if (task->problem->bench->points_in_frame && !prepared->job.device->failed)
        record_frames(task, prepared, outcome);
    if (task->explanations->more && !prepared->job.device->failed)
        task->explanations->more(prepared, outcome);
    if (team_all(prepared->team, sensor->source != NULL) &&
        !energy_measure(prepared, sensor, outcome->seconds.median,
                        fmin(task->budgets.sampling / 5, 5), &outcome->energy))
        outcome_note(outcome, FLAG_UNEXPLAINED, "%s gave no reading, so the energy is modelled",
                     sensor->source);
    const struct counter_plan *plan = task->explanations->counters;
    struct error error;
    if (task->device->runs_cpu_kernels && plan->count > 0 && !prepared->job.device->failed &&
        !counters_measure(prepared, plan, outcome->timing.jobs_per_sample, &outcome->counts,
                          &error))
        outcome_note(outcome, FLAG_UNEXPLAINED, "PAPI failed: %s", error.message);
    if (task->device->is_host_cpu || plan->metric_count == 0 || prepared->job.device->failed)
        return;
    card_counters_measure(prepared, plan, &outcome->profile, &outcome->card_counts);
    if (outcome->card_counts.lack && text_equal(task->device->backend, "cuda"))
        outcome_note(outcome, FLAG_UNEXPLAINED, "no counters: %s", outcome->card_counts.lack);
}
