/* The files that hold several lines for one result or ceiling. */
#include "harness/record/limits.h"
#include "harness/run/rows.h"

#include <glib.h>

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

struct measured_row {
    const struct roofs *roofs;
    const struct outcome *outcome;
};

/* The row's own roof was sampled beside it. */
static double ceiling_rate(const void *context, const char *name) {
    const struct measured_row *row = context;
    for (enum ceiling i = 0; row->roofs && i < CEILING_COUNT; i++) {
        if (text_equal(ceiling_cases[i].name, name))
            return i == row->outcome->bound && row->outcome->roof > 0 ? row->outcome->roof
                                                                      : row->roofs->of[i].rate;
    }
    return NAN;
}

/* The innermost cache that holds it with room to spare, or else memory. */
static enum ceiling level_for(const struct device_info *device, struct demand demand) {
    for (size_t level = 0; device->runs_cpu_kernels && level < CACHE_LEVELS; level++) {
        if (demand.working_set <= (double)device->level_bytes[level] / 2)
            return CEILING_L1 + level;
    }
    return !device->runs_cpu_kernels && demand.working_set <= (double)device->cache_bytes / 2
               ? CEILING_L2
               : demand.bandwidth;
}

static double counted(double count) {
    return count > 0 ? count : NAN;
}

static void fill_limit(struct detail *line, struct demand demand, const struct task *task,
                       const struct outcome *outcome) {
    if (demand.working_set == 0)
        demand.working_set = outcome->work.working_set;
    const enum ceiling level = level_for(task->device, demand);
    line->memory_bytes = counted(demand.bytes);
    line->memory_ceiling = demand.bytes > 0 ? ceiling_cases[level].name : "";
    line->flops = counted(demand.flops);
    line->instructions = counted(demand.instructions);
    line->shuffles = counted(demand.shuffles);
    line->local_bytes = counted(demand.local_bytes);
    line->l1_bytes = counted(demand.l1_bytes);
    const struct ceiling_rates rates = {ceiling_rate, &(struct measured_row){task->roofs, outcome}};
    struct need limit = kernel_limit(line, task->problem->bench->fp64, rates);
    /* A kernel that beats memory, on data of a few times the cache, found it there. */
    if (task->device->runs_cpu_kernels && level == demand.bandwidth &&
        limit.seconds > 1.05 * line->seconds &&
        demand.working_set < 4 * (double)task->device->cache_bytes && demand.bytes > 0 &&
        ceiling_rate(rates.context, "l3") > 0) {
        line->memory_ceiling = "l3";
        limit = kernel_limit(line, task->problem->bench->fp64, rates);
    }
    const bool is_known = *limit.ceiling && isnan(line->bytes) && !device_emulates(task->device);
    line->limit = is_known ? limit.ceiling : "";
    line->limit_share = is_known ? limit.seconds / line->seconds : NAN;
    /* The host can queue launches while the device runs others. */
    if (text_equal(line->limit, "queue"))
        line->limit_share = fmin(line->limit_share, 1);
}

/* The job's own entries are the last to be added, and are shown first. */
static void write_kernels(FILE *file, struct detail line, const struct task *task,
                          const struct outcome *outcome) {
    const struct profile *profile = &outcome->profile;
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
        fill_limit(&line, kernel->demand, task, outcome);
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

/* Without counts, one line says why. */
static void write_card_counters(FILE *file, struct detail line, const struct task *task,
                                const struct outcome *outcome) {
    const struct card_counts *counts = &outcome->card_counts;
    line.unit = task->problem->bench->unit;
    line.status = counts->were_read ? "ok" : "unavailable";
    if (counts->lack) {
        line.event = task->explanations->counters->metrics[1];
        line.reason = counts->lack;
        line_write(file, RUN_COUNTERS, &line);
    }
    line.jobs = 1;
    for (size_t i = 0; counts->were_read && i < outcome->profile.count; i++) {
        const struct counter_plan *plan = task->explanations->counters;
        line.kernel = outcome->profile.entries[i].name;
        for (size_t j = 0; counts->values[i][0] > 0 && j < plan->metric_count; j++) {
            line.event = plan->metrics[j];
            line.value = counts->values[i][j];
            line.per_unit =
                g_str_has_suffix(line.event, ".sum") ? line.value / outcome->work.units : NAN;
            line_write(file, RUN_COUNTERS, &line);
        }
    }
}

void details_write(FILE *const *files, struct detail of_row, const struct task *task,
                   const struct outcome *outcome) {
    write_samples(files[RUN_SAMPLES], of_row, &outcome->timing);
    write_trials(files[RUN_TUNING], of_row, task, &outcome->trials);
    if (text_equal(of_row.kind, "ceiling"))
        return;
    write_kernels(files[RUN_KERNELS], of_row, task, outcome);
    write_timeline(files[RUN_TIMELINE], of_row, &outcome->profile);
    write_frames(files[RUN_FRAMES], of_row, &outcome->profile);
    write_counters(files[RUN_COUNTERS], of_row, task, outcome);
    write_card_counters(files[RUN_COUNTERS], of_row, task, outcome);
}
