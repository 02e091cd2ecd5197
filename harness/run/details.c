/* The files that hold several lines for one result or ceiling. */
#include "harness/run/rows.h"

static void write_samples(FILE *file, struct detail line, const struct timing *timing) {
    line.jobs = (double)timing->jobs_per_sample;
    for (size_t i = 0; i < timing->job.count; i++) {
        line.sample = (double)i + 1;
        line.seconds = timing->job.values[i];
        line_write(file, RUN_SAMPLES, &line);
    }
}

static void write_trials(FILE *file, struct detail line, const struct task *task,
                         const struct trials *trials) {
    for (size_t i = 0, count = 0; i < trials->count; i++) {
        line.shape = variant_shapes(task->variant, task->device, &count)[i];
        line.seconds = trials->seconds[i];
        line_write(file, RUN_TUNING, &line);
    }
}

/* The job's own entries are the last to be added, and are shown first. */
static void write_kernels(FILE *file, struct detail line, const struct profile *profile) {
    static const char *const phases[] = {"job", "input", "output"};
    double total = 0;
    size_t transfers = 0;
    for (size_t i = 0; i < profile->count; i++) {
        total += profile->entries[i].phase == PHASE_JOB ? profile->entries[i].seconds : 0;
        transfers += profile->entries[i].phase != PHASE_JOB;
    }
    for (size_t i = 0; i < profile->count; i++) {
        const struct profile_entry *kernel = &profile->entries[(i + transfers) % profile->count];
        line.kernel = kernel->name;
        line.calls = (double)kernel->calls;
        line.seconds = kernel->seconds;
        line.share = kernel->phase == PHASE_JOB ? kernel->seconds / total : NAN;
        line.wait_seconds = kernel->waiting;
        line.idle_seconds = kernel->idle;
        line.bytes = kernel->bytes > 0 ? kernel->bytes : NAN;
        line.phase = phases[kernel->phase];
        line_write(file, RUN_KERNELS, &line);
    }
}

static double to_nanoseconds(double seconds) {
    return round(seconds * 1e9) / 1e9;
}

static void write_timeline(FILE *file, struct detail line, const struct profile *profile) {
    for (size_t i = 0; i < profile->command_count; i++) {
        const struct profile_command *command = &profile->commands[i];
        line.kernel = profile->entries[command->entry].name;
        line.queue = command->queue + 1;
        line.queued = to_nanoseconds(command->times.queued);
        line.submitted = to_nanoseconds(command->times.submitted);
        line.start = to_nanoseconds(command->times.started);
        line.end = to_nanoseconds(command->times.ended);
        line_write(file, RUN_TIMELINE, &line);
    }
}

static void write_frames(FILE *file, struct detail line, const struct profile *profile) {
    for (size_t i = 0; i < profile->frame_count; i++) {
        line.frame = (double)i + 1;
        line.points = (double)profile->frames[i].points;
        line.seconds = profile->frames[i].seconds;
        line_write(file, RUN_FRAMES, &line);
    }
}

static void write_counters(FILE *file, struct detail line, const struct task *task,
                           const struct outcome *outcome) {
    for (size_t i = 0; outcome->counts.jobs > 0 && i < task->explanations->counters->count; i++) {
        const struct planned_counter *counter = &task->explanations->counters->items[i];
        line.event = counter->event;
        line.value = outcome->counts.values[i];
        line.per_unit = line.value / outcome->work.units;
        line.unit = task->problem->bench->unit;
        const bool was_tried = counter->pass > 0 && !outcome->counts.left_out;
        line.pass = was_tried ? (double)counter->pass : NAN;
        line.jobs = was_tried ? (double)outcome->counts.jobs : NAN;
        line.status = !isnan(line.value) ? "ok" : was_tried ? "error" : "unavailable";
        line.reason = !isnan(line.value) && task->device->is_hybrid
                          ? "this CPU has two kinds of cores, and PAPI may count only one"
                      : counter->pass > 0 ? outcome->counts.left_out
                                          : counter->cause;
        line_write(file, RUN_COUNTERS, &line);
    }
}

void details_write(FILE *const *files, struct detail of_row, const struct task *task,
                   const struct outcome *outcome) {
    write_samples(files[RUN_SAMPLES], of_row, &outcome->timing);
    write_trials(files[RUN_TUNING], of_row, task, &outcome->trials);
    if (text_equal(of_row.kind, "ceiling"))
        return;
    write_kernels(files[RUN_KERNELS], of_row, &outcome->profile);
    write_timeline(files[RUN_TIMELINE], of_row, &outcome->profile);
    write_frames(files[RUN_FRAMES], of_row, &outcome->profile);
    write_counters(files[RUN_COUNTERS], of_row, task, outcome);
}
