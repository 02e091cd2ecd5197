#include "harness/columns.h"

#include "base/csv.h"
#include "base/text.h"
#include "harness/ceilings/cases.h"
#include "harness/run_folder.h"

/* A header is written by the code that writes the rows, from these blanks. */
static const struct bench_case blank_case = {.name = "", .unit = ""};
static const struct problem blank_problem = {.bench = &blank_case, .size_name = ""};
static const struct variant blank_variant = {.name = ""};
static const struct device_info blank_device = {.index = 0};
static const struct task blank_task = {&blank_problem, &blank_variant, &blank_device};
static const struct outcome blank_outcome = {.status = STATUS_OK};

static void row_key(struct csv_writer *out, const struct task *task) {
    csv_text(out, "case", task->problem->bench->name);
    csv_text(out, "size", task->problem->size_name);
    csv_text(out, "device", task->device->handle);
    csv_text(out, "variant", task->variant->name);
}

static void device_cells(struct csv_writer *out, const struct device_info *device) {
    csv_text(out, "device_name", device->name);
    csv_text(out, "device_id", device->id);
}

static void sample_count(struct csv_writer *out, const struct outcome *outcome) {
    const size_t count = outcome->timing.job.count;
    csv_number(out, "samples", count > 0 ? (double)count : NAN);
}

static void result_times(struct csv_writer *out, const struct task *task,
                         const struct outcome *outcome) {
    const struct estimate seconds = outcome->seconds;
    csv_number(out, "work", outcome->work.units);
    csv_text(out, "unit", task->problem->bench->unit);
    csv_number(out, "seconds", seconds.median);
    csv_number(out, "rate", outcome->work.units / seconds.median);
    csv_number(out, "rate_low", outcome->work.units / seconds.high);
    csv_number(out, "rate_high", outcome->work.units / seconds.low);
    sample_count(out, outcome);
    const double transfers =
        task->device->runs_cpu_kernels ? 0 : outcome->upload_seconds + outcome->download_seconds;
    csv_number(out, "total_seconds", seconds.median + transfers);
    csv_number(out, "upload_seconds", outcome->upload_seconds);
    csv_number(out, "download_seconds", outcome->download_seconds);
}

static void result_roof(struct csv_writer *out, const struct task *task,
                        const struct outcome *outcome) {
    const bool bounded = task->roofs && !isnan(outcome->roof);
    csv_number(out, "flops", outcome->work.flops);
    csv_number(out, "bytes", outcome->work.bytes);
    csv_number(out, "working_set", outcome->work.working_set);
    csv_text(out, "bound", bounded ? ceiling_cases[outcome->bound].name : "");
    csv_number(out, "roof", outcome->roof);
    csv_number(out, "roof_fraction", outcome->roof_fraction);
    csv_text(out, "roof_device", bounded ? task->roofs->device->handle : "");
}

static void result_row(struct csv_writer *out, const struct task *task,
                       const struct outcome *outcome) {
    const struct problem *problem = task->problem;
    csv_number(out, "format", RUN_FORMAT);
    csv_text(out, "case", problem->bench->name);
    csv_number(out, "case_version", problem->bench->version);
    csv_text(out, "size", problem->size_name);
    csv_text(out, "parameters", problem->parameters);
    csv_text(out, "input", problem->input_name);
    csv_text(out, "device", task->device->handle);
    device_cells(out, task->device);
    csv_text(out, "variant", task->variant->name);
    csv_number(out, "threads", task->device->is_host_cpu ? (double)task->device->units : NAN);
    csv_text(out, "tuning", outcome->tuning);
    csv_text(out, "started", text_utc(outcome->started).text);
    csv_text(out, "ended", text_utc(outcome->ended).text);
    csv_text(out, "status", status_name(outcome->status));
    csv_text(out, "reason", outcome->reason);
    csv_text(out, "flags", outcome->flags);
    csv_number(out, "error", outcome->error);
    csv_number(out, "tolerance", problem->tolerance);
    csv_text(out, "figures", outcome->figures);
    result_times(out, task, outcome);
    result_roof(out, task, outcome);
    /* Energy is not measured, and what is unknown is empty. */
    csv_number(out, "joules", NAN);
    csv_number(out, "watts", NAN);
    csv_text(out, "energy_source", "");
    csv_end_row(out);
}

static void ceiling_row(struct csv_writer *out, const struct task *task,
                        const struct outcome *outcome) {
    char unit[32];
    TEXT_SET(unit, "%s/s", task->problem->bench->unit);
    csv_text(out, "device", task->device->handle);
    csv_text(out, "ceiling", task->problem->bench->name);
    csv_number(out, "value", outcome->work.units / outcome->seconds.median);
    csv_text(out, "unit", unit);
    csv_number(out, "value_low", outcome->work.units / outcome->seconds.high);
    csv_number(out, "value_high", outcome->work.units / outcome->seconds.low);
    sample_count(out, outcome);
    csv_text(out, "status", status_name(outcome->status));
    csv_text(out, "reason", outcome->reason);
    csv_text(out, "flags", outcome->flags);
    csv_text(out, "tuning", outcome->tuning);
    csv_number(out, "work", outcome->work.units);
    csv_number(out, "working_set", outcome->work.working_set);
    device_cells(out, task->device);
    csv_end_row(out);
}

static void sample_row(struct csv_writer *out, const char *kind, const struct task *task,
                       const struct timing *timing, size_t index) {
    row_key(out, task);
    csv_text(out, "kind", kind);
    csv_number(out, "sample", (double)index + 1);
    csv_number(out, "jobs", (double)timing->jobs_per_sample);
    csv_number(out, "seconds", timing->job.values[index]);
    csv_end_row(out);
}

static void trial_row(struct csv_writer *out, const char *kind, const struct task *task,
                      const char *shape, double seconds) {
    row_key(out, task);
    csv_text(out, "kind", kind);
    csv_text(out, "shape", shape);
    csv_number(out, "seconds", seconds);
    csv_end_row(out);
}

static void kernel_row(struct csv_writer *out, const struct task *task,
                       const struct profile *profile, size_t index) {
    double total = 0;
    for (size_t i = 0; i < profile->count; i++)
        total += profile->entries[i].seconds;
    const struct profile_entry *entry = &profile->entries[index];
    row_key(out, task);
    csv_text(out, "kernel", entry->name);
    csv_number(out, "calls", (double)entry->calls);
    csv_number(out, "seconds", entry->seconds);
    csv_number(out, "share", entry->seconds / total);
    csv_end_row(out);
}

void write_result_header(FILE *file) {
    result_row(&(struct csv_writer){file, .header = true}, &blank_task, &blank_outcome);
}

void write_result(FILE *file, const struct task *task, const struct outcome *outcome) {
    result_row(&(struct csv_writer){file}, task, outcome);
}

void write_ceiling_header(FILE *file) {
    ceiling_row(&(struct csv_writer){file, .header = true}, &blank_task, &blank_outcome);
}

void write_ceiling(FILE *file, const struct task *task, const struct outcome *outcome) {
    ceiling_row(&(struct csv_writer){file}, task, outcome);
}

void write_sample_header(FILE *file) {
    sample_row(&(struct csv_writer){file, .header = true}, "", &blank_task, &blank_outcome.timing,
               0);
}

void write_samples(FILE *file, const char *kind, const struct task *task,
                   const struct outcome *outcome) {
    for (size_t i = 0; i < outcome->timing.job.count; i++)
        sample_row(&(struct csv_writer){file}, kind, task, &outcome->timing, i);
}

void write_trial_header(FILE *file) {
    trial_row(&(struct csv_writer){file, .header = true}, "", &blank_task, "", NAN);
}

void write_trials(FILE *file, const char *kind, const struct task *task,
                  const struct outcome *outcome) {
    size_t count = 0;
    const char *const *shapes = variant_shapes(task->variant, task->device, &count);
    for (size_t i = 0; i < outcome->trials.count; i++)
        trial_row(&(struct csv_writer){file}, kind, task, shapes[i], outcome->trials.seconds[i]);
}

void write_kernel_header(FILE *file) {
    kernel_row(&(struct csv_writer){file, .header = true}, &blank_task, &blank_outcome.profile, 0);
}

void write_kernels(FILE *file, const struct task *task, const struct outcome *outcome) {
    for (size_t i = 0; i < outcome->profile.count; i++)
        kernel_row(&(struct csv_writer){file}, task, &outcome->profile, i);
}
