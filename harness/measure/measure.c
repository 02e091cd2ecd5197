#include "harness/measure/measure.h"

#include "base/text.h"
#include "harness/measure/explain.h"
#include "harness/measure/streaming.h"
#include "harness/measure/tuning_cache.h"

/* A share of the roof above this means that the count or the ceiling is wrong for this row. */
#define SUSPECT_FRACTION 1.05

struct measurement {
    const struct task *task;
    struct outcome *outcome;
    struct device *device;
    struct device roof_device; /* opened only if it is another one */
    struct prepared_job prepared, roof_job;
    struct pick pick;
    bool newly_tuned;
    struct sensor sensor;
    struct timeline check_timeline;
};

static void choose_shape(struct measurement *state) {
    const struct task *task = state->task;
    size_t count = 0;
    const char *const *shapes = variant_shapes(task->variant, task->device, &count);
    const bool tunes = count > 1 && !task->shape && task->budgets.tuning > 0;
    const bool cached = tunes && !task->retune && team_leads(task->team) &&
                        tuning_cache_find(&state->prepared.job, &state->pick);
    state->newly_tuned =
        tunes && !(team_adopt_text(task->team, cached, &state->pick.shape) &&
                   team_adopt(task->team, cached, &state->pick.tried, sizeof state->pick.tried));
    if (state->newly_tuned) {
        state->pick = tune(&state->prepared, task->budgets, &state->outcome->trials);
    } else {
        if (!tunes)
            state->pick.shape = text_copy(task->shape ? task->shape : shapes[0]);
        job_use_shape(&state->prepared, state->pick.shape);
    }
    state->outcome->tuning = text_copy(state->pick.shape);
    if (task->lacks_earlier_pick)
        outcome_note(state->outcome, FLAG_OWN_TUNING,
                     "the earlier run has no pick for it that this program knows");
    if (task->shape_is_reused)
        outcome_note(state->outcome, FLAG_REUSED_TUNING,
                     "the launch shape is an earlier run's pick");
    else if (task->shape)
        outcome_note(state->outcome, FLAG_UNTUNED, "the launch shape was given");
    else if (count > 1 && !tunes)
        outcome_note(state->outcome, FLAG_UNTUNED, "the launch shape was not tuned");
    else if (tunes && state->pick.tried < count)
        outcome_note(state->outcome, FLAG_PART_TUNED, "tuning stopped after %zu of %zu shapes",
                     state->pick.tried, count);
}

static bool passes_check(struct measurement *state, const char *moment) {
    struct outcome *outcome = state->outcome;
    const struct output_check check = job_check(&state->prepared);
    if (state->device->failed)
        return false;
    outcome->error = fmax(outcome->error, check.error);
    if (!check.passed) {
        outcome_fail(outcome, STATUS_INVALID,
                     text_format("%s timing, %s", moment, check.complaint));
        return false;
    }
    outcome->figures = text_copy(state->prepared.job.figures);
    /* The cpu device works in host memory, so its copies are only how the check gets at it. */
    if (!state->task->device->runs_cpu_kernels) {
        outcome->upload_seconds = fmin(outcome->upload_seconds, check.upload_seconds);
        outcome->download_seconds = fmin(outcome->download_seconds, check.download_seconds);
    }
    if (state->prepared.check_timeline)
        explain_from_check(state->task, &state->check_timeline, &check, outcome);
    return true;
}

static bool streams_rightly(struct measurement *state) {
    const struct streamed streamed =
        job_stream(&state->prepared, state->task->budgets.sampling / 10);
    if (state->device->failed)
        return false;
    state->outcome->streamed_seconds = streamed.seconds;
    if (!streamed.check.passed)
        outcome_fail(state->outcome, STATUS_INVALID,
                     text_format("in pieces, %s", streamed.check.complaint));
    return streamed.check.passed;
}

/* NULL if the ceiling cannot run beside the job. */
static struct prepared_job *open_roof(struct measurement *state, enum ceiling bound) {
    const struct roofs *roofs = state->task->roofs;
    const struct roof *roof = &roofs->of[bound];
    struct device *device = state->device;
    if (!state->task->roof_fits)
        return NULL;
    if (device_emulates(state->task->device)) {
        device = &state->roof_device;
        device_open(device, roofs->device);
    }
    job_open(&state->roof_job, device, &roof->problem, roof->problem.bench->variants,
             state->prepared.activity);
    job_use_shape(&state->roof_job, roof->shape);
    job_reset(&state->roof_job);
    if (!device->failed)
        return &state->roof_job;
    device_recover(state->device);
    return NULL;
}

static void hold_against_roof(struct measurement *state) {
    struct outcome *outcome = state->outcome;
    const struct roof *roof = &state->task->roofs->of[outcome->bound];
    const struct bench_case *ceiling = roof->problem.bench;
    outcome->roof = ceiling->count(&roof->problem, ceiling->variants).units /
                    estimate_median(&outcome->timing.roof).median;
    if (isnan(outcome->roof) || state->roof_device.failed) {
        outcome->roof = roof->rate;
        outcome_note(outcome, FLAG_EARLIER_ROOF, "the roof could not be sampled beside this row");
    }
    const bool flops = ceiling_counts_flops(outcome->bound);
    outcome->roof_fraction = (flops ? outcome->work.flops : outcome->work.bytes) /
                             outcome->seconds.median / outcome->roof;
    if (outcome->roof_fraction > SUSPECT_FRACTION)
        outcome_note(outcome, FLAG_ABOVE_ROOF, "faster than its roof allows");
    const double cache = (double)state->task->roofs->device->cache_bytes;
    if (!flops && outcome->work.working_set < 4 * cache)
        outcome_note(outcome, FLAG_CACHED, "its %s are under four times the %s of cache",
                     text_bytes(outcome->work.working_set), text_bytes(cache));
}

static void time_jobs(struct measurement *state) {
    const struct task *task = state->task;
    struct outcome *outcome = state->outcome;
    const bool bounded = task->roofs && roofs_bound(task->roofs, outcome->work,
                                                    task->problem->bench->fp64, &outcome->bound);
    struct companions companions = {bounded ? open_roof(state, outcome->bound) : NULL};
    if (task->has_yardsticks) {
        companions.rates = &outcome->yardsticks;
        yardsticks_open(&companions.yardsticks, state->device, outcome->work.working_set,
                        task->budgets.batch);
    }
    outcome->state =
        sample(&state->prepared, &companions, &state->sensor, task->budgets, &outcome->timing);
    yardsticks_close(&companions.yardsticks);
    job_close(&state->roof_job);
    outcome_take_median(outcome);
    if (bounded)
        hold_against_roof(state);
}

static void note_life(void *context, struct device *device, const char *name) {
    (void)context;
    (void)device;
    (void)name;
    activity_advance(0);
}

/* A full disk does not make the measurement wrong, so the row stands. */
static void save_outputs(struct measurement *state) {
    const char *folder = state->task->save_folder;
    struct error error;
    const struct device_observer heartbeat = {note_life, note_life};
    activity_note(state->prepared.activity, "saving");
    state->device->observer = &heartbeat;
    const struct team *team = state->task->team;
    if (!team_succeeded(team, !team_leads(team) || folder_create(folder, &error), &error) ||
        !state->task->problem->bench->save(&state->prepared.job, folder, &error))
        outcome_note(state->outcome, FLAG_UNSAVED, "%s", error.message);
    state->device->observer = NULL;
    team_agree(team, state->device);
}

static void measure_prepared(struct measurement *state) {
    const struct task *task = state->task;
    struct error absent; /* the runner tells of that, once */
    sensor_open(&state->sensor, task->device, &absent);
    choose_shape(state);
    if (!passes_check(state, "before"))
        return;
    time_jobs(state);
    state->prepared.check_timeline = task->explanations ? &state->check_timeline : NULL;
    if (!passes_check(state, "after") || !streams_rightly(state))
        return;
    if (state->outcome->work.frames > 0)
        text_add(&state->outcome->figures, " ", "frames_per_second=%.4g",
                 state->outcome->work.frames / state->outcome->seconds.median);
    if (text_is_set(state->prepared.job.warning))
        outcome_note(state->outcome, FLAG_DOUBTFUL_INPUT, "%s", state->prepared.job.warning);
    const struct spill *spill = &state->prepared.job.spill;
    const size_t host_bytes = spill->memory_bytes + state->prepared.footprint.host_bytes;
    if (host_bytes + spill->file_bytes > 0) {
        text_add(&state->outcome->figures, " ", "host_bytes=%zu disk_bytes=%zu", host_bytes,
                 spill->file_bytes);
        outcome_note(state->outcome, FLAG_SPILLED, "%s went to the host's memory, and %s to disk",
                     text_bytes((double)host_bytes), text_bytes((double)spill->file_bytes));
    }
    if (state->newly_tuned && team_leads(task->team))
        tuning_cache_keep(&state->prepared.job, &state->pick);
    if (task->explanations && task->explanations->picture_path)
        explain_with_picture(&state->prepared, task->explanations->picture_path);
    if (task->save_folder)
        save_outputs(state);
    state->outcome->settled = !state->device->failed;
    if (task->explanations && state->outcome->settled)
        explain_row(task, &state->prepared, &state->sensor, state->outcome);
}

void measure_on(struct device *device, const struct task *task, struct outcome *outcome,
                struct activity *activity) {
    struct measurement state = {task, outcome, device};
    outcome->work = task->problem->bench->count(task->problem, task->variant);
    if (team_agree(task->team, device)) {
        job_open(&state.prepared, device, task->problem, task->variant, activity);
        state.prepared.team = task->team;
        measure_prepared(&state);
    }
    if (device->failed && outcome->settled)
        outcome_note(outcome, FLAG_UNEXPLAINED, "after the timing, %s", device->error.message);
    else if (device->failed)
        outcome_fail(outcome, STATUS_ERROR, device->error.message);
    activity_note(activity, "closing the device");
    job_close(&state.prepared);
    device_close(&state.roof_device);
    timeline_free(&state.check_timeline);
}

void measure(const struct task *task, struct outcome *outcome, struct activity *activity) {
    struct device device = {0};
    activity_note(activity, "opening the device");
    device_open(&device, task->device);
    measure_on(&device, task, outcome, activity);
    device_close(&device);
}
