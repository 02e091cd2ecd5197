#include "harness/run/rows.h"

#include "harness/ceilings/cases.h"
#include "harness/record/soundness.h"

static void fill_identity(struct stored_row *row, const struct task *task) {
    const struct problem *problem = task->problem;
    row->format = RUN_FORMAT;
    row->name = task_name(task);
    row->case_version = problem->bench->version;
    row->size = problem->size_name;
    row->parameters = problem->parameters;
    row->input = problem->input_name;
    row->tolerance = problem->tolerance;
    row->unit = problem->bench->unit;
    row->device = task->device->handle;
    row->device_name = task->device->name;
    row->device_id = task->device->id;
    row->variant = task->variant->name;
    row->threads = task->device->is_host_cpu ? (double)task->device->units : NAN;
    row->sweep = task->sweep;
    row->ranks = task->team ? task->team->size : 1;
    row->split = problem->part.split;
}

static void fill_times(struct stored_row *row, const struct task *task,
                       const struct outcome *outcome) {
    row->work = outcome->work.units;
    row->seconds = outcome->seconds.median;
    row->rate = row->work / row->seconds;
    row->rate_low = row->work / outcome->seconds.high;
    row->rate_high = row->work / outcome->seconds.low;
    row->samples = outcome->timing.job.count > 0 ? (double)outcome->timing.job.count : NAN;
    row->upload_seconds = outcome->upload_seconds;
    row->download_seconds = outcome->download_seconds;
    row->streamed_seconds = outcome->streamed_seconds;
    row->total_seconds = fmin(row->streamed_seconds,
                              row->seconds + (task->device->runs_cpu_kernels
                                                  ? 0
                                                  : row->upload_seconds + row->download_seconds));
    row->speedup = outcome->speedup;
    if (text_equal(task->device->backend, "cpu"))
        row->parallel_efficiency = outcome->speedup / task->device->units;
    row->pack_seconds = outcome->phases.pack;
    row->exchange_seconds = outcome->phases.exchange;
    row->unpack_seconds = outcome->phases.unpack;
    row->compute_seconds = outcome->phases.compute;
}

static void fill_explanations(struct stored_row *row, const struct task *task,
                              const struct outcome *outcome) {
    row->flops = outcome->work.flops;
    row->bytes = outcome->work.bytes;
    row->working_set = outcome->work.working_set;
#define PLACE(type, member, unit, meaning) &row->member,
    double *const yardsticks[YARDSTICKS] = {YARDSTICK_COLUMNS(PLACE)};
    for (size_t i = 0; i < YARDSTICKS; i++)
        *yardsticks[i] = estimate_median(&outcome->yardsticks.of[i]).median;
    row->roof = outcome->roof;
    row->roof_fraction = outcome->roof_fraction;
    if (task->roofs && !isnan(outcome->roof)) {
        row->bound = ceiling_cases[outcome->bound].name;
        row->roof_device = task->roofs->device->handle;
    }
    row->joules = outcome->energy.joules;
    row->watts = outcome->energy.watts;
    row->energy_source = outcome->energy.source;
    row->energy_covers = outcome->energy.covers;
    row->idle_watts = outcome->energy.idle_watts;
    row->work_per_joule = row->work / row->joules;
    row->clock_hz = outcome->state.clock_hz;
    row->memory_clock_hz = outcome->state.memory_clock_hz;
    row->celsius = outcome->state.celsius;
    row->throttled_share = outcome->state.throttled_share;
    if (outcome->state.link.generation > 0 && outcome->state.link.lanes > 0) {
        row->link_generation = outcome->state.link.generation;
        row->link_lanes = outcome->state.link.lanes;
    }
    if (task->explanations)
        row->instructions_per_cycle =
            instructions_per_cycle(task->explanations->counters, &outcome->counts);
    row->trace_overhead = outcome->trace_overhead.median;
    row->trace_overhead_low = outcome->trace_overhead.low;
    row->trace_overhead_high = outcome->trace_overhead.high;
}

struct stored_row row_of(const struct task *task, const struct outcome *outcome) {
    struct stored_row row = blank_row;
    row.tuning = outcome->tuning;
    row.started = text_utc(outcome->started);
    row.ended = text_utc(outcome->ended);
    row.status = outcome->status;
    row.reason = outcome->reason;
    row.flags = outcome->flags;
    row.error = outcome->error;
    row.figures = outcome->figures;
    fill_identity(&row, task);
    fill_times(&row, task, outcome);
    fill_explanations(&row, task, outcome);
    return row;
}

/* A rate, but for the launch latency, which is a time. */
static void fill_ceiling(struct stored_row *row, const struct task *task, struct estimate seconds) {
    const bool latency = task->problem->bench == &ceiling_cases[CEILING_LAUNCH];
    row->value = latency ? seconds.median : row->rate;
    row->value_low = latency ? seconds.low : row->rate_low;
    row->value_high = latency ? seconds.high : row->rate_high;
    row->unit = latency ? "s" : text_format("%s/s", row->unit);
}

bool run_add_row(struct active_run *run, enum run_file file, const struct task *task,
                 const struct outcome *outcome, struct error *error) {
    struct stored_row row = row_of(task, outcome);
    if (file == RUN_CEILINGS)
        fill_ceiling(&row, task, outcome->seconds);
    row.row = (double)run->folder->whole_lines[file]; /* the header is one */
    run->failures += row_fails_run(&row);
    run->listener.finished(run->listener.context, task, outcome);
    struct detail detail = blank_detail;
    detail.name = row.name;
    detail.size = row.size;
    detail.device = row.device;
    detail.variant = row.variant;
    detail.kind = file == RUN_CEILINGS ? "ceiling" : "result";
    detail.row = row.row;
    details_write(run->folder->files, detail, task, outcome);
    line_write(run->folder->files[file], file, &row);
    return run_folder_flush(run->folder, error);
}
