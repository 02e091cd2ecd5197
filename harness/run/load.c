#include "harness/run/load.h"

#include "backends/cpu/topology.h"
#include "base/clock.h"
#include "harness/programs/prepared_program.h"

#include <errno.h>

struct worker {
    const struct device_load *load;
    struct load_result *result;
    struct device device;
    struct prepared_job prepared;
    struct prepared_program *program; /* in place of those two; or NULL */
    struct activity *activity;
    struct sensor sensor;
    size_t batch;
    double check_due;
};

static bool has_failed(const struct worker *worker) {
    return worker->program ? program_has_failed(worker->program) : worker->device.failed;
}

static double time_batch(struct worker *worker) {
    if (!worker->program)
        return job_time(&worker->prepared, worker->batch);
    const double seconds = program_time(worker->program);
    worker->result->checks = worker->program->checks;
    return seconds;
}

static void write_sample(const struct worker *worker, double seconds, struct watched watched) {
    const struct device_load *load = worker->load;
    struct detail line = blank_detail;
    line.name = task_name(&load->task);
    line.device = load->task.device->handle;
    line.elapsed = round(1e3 * (clock_seconds() - load->run_started)) / 1e3;
    line.seconds = seconds;
    line.rate = worker->result->outcome.work.units / seconds;
    line.ratio = load->alone_seconds / seconds;
    line.watts = watched.watts;
    line.celsius = watched.celsius;
    line.clock_hz = watched.clock_hz;
    line.checks = (double)worker->result->checks;
    line_write(load->log, RUN_LOAD, &line);
    /* In one write, as the other devices share the file. */
    if (fflush(load->log) != 0 && !worker->result->write_error)
        worker->result->write_error = errno;
}

/* Checks are spaced so that they take a twentieth of the time at most. */
static bool passes_check(struct worker *worker, const char *moment) {
    if (worker->program) /* each of its runs is checked */
        return !has_failed(worker);
    struct outcome *outcome = &worker->result->outcome;
    const double start = clock_seconds();
    const struct output_check check = job_check(&worker->prepared);
    worker->check_due = clock_seconds() +
                        fmax(20 * (clock_seconds() - start), fmin(worker->load->seconds / 20, 30));
    if (worker->device.failed)
        return false;
    outcome->error = fmax(outcome->error, check.error);
    worker->result->checks += check.passed;
    const char *reason = text_format("%s the load, %s", moment, check.complaint);
    if (!check.passed)
        outcome_fail(outcome, STATUS_INVALID, reason);
    return check.passed;
}

/* Keeps the device busy until all the others are, or until they have their samples too. */
static void work_until_all(struct worker *worker, bool have_enough) {
    struct gathering *gathering = worker->load->gathering;
    *(have_enough ? &worker->load->own->has_enough : &worker->load->own->at_work) = true;
    for (size_t i = 0; i < gathering->count && !has_failed(worker);) {
        const struct attendance *other = &gathering->members[i];
        activity_note(worker->activity, "waiting for the other devices");
        if (other->gone || other->has_enough || (!have_enough && other->at_work))
            i++;
        else
            time_batch(worker);
    }
}

static void add_state(struct outcome *outcome, struct watched now) {
    struct watched *all = &outcome->state;
    const double count = (double)outcome->timing.job.count;
    all->celsius = fmax(all->celsius, now.celsius);
    all->throttling = graver_throttling(all->throttling, now.throttling);
    all->throttled_share =
        count > 1 ? all->throttled_share + (now.throttled_share - all->throttled_share) / count
                  : now.throttled_share;
}

static void take_sample(struct worker *worker, double seconds) {
    struct outcome *outcome = &worker->result->outcome;
    struct watch watch;
    watch_start(&watch, &worker->sensor,
                WATCH_STATE | (seconds >= worker->sensor.least_seconds / 2 ? WATCH_POWER : 0), 0);
    double sum = 0;
    double batches = 0;
    for (const double end = clock_seconds() + seconds;
         batches == 0 || (clock_seconds() < end && !has_failed(worker)); batches++) {
        activity_note(worker->activity, "loading the node");
        sum += time_batch(worker);
    }
    const struct watched watched = watch_stop(&watch);
    if (has_failed(worker))
        return;
    outcome->timing.job.values[outcome->timing.job.count++] = sum / batches;
    add_state(outcome, watched);
    write_sample(worker, sum / batches, watched);
}

static void work(struct worker *worker) {
    enum { FEWEST_SAMPLES = 3, USUAL_SAMPLES = 16, SPARE_SAMPLES = 20 };
    const struct device_load *load = worker->load;
    struct outcome *outcome = &worker->result->outcome;
    const struct samples *samples = &outcome->timing.job;
    if (!passes_check(worker, "before"))
        return;
    if (worker->program)
        time_batch(worker);
    else
        worker->batch = warm_up(&worker->prepared, load->task.budgets.batch);
    work_until_all(worker, false);
    const double interval =
        fmax(load->seconds / (MAX_SAMPLES - SPARE_SAMPLES), fmin(load->seconds / USUAL_SAMPLES, 2));
    for (const double end = clock_seconds() + load->seconds;
         !has_failed(worker) && !worker->result->write_error && samples->count < MAX_SAMPLES &&
         (clock_seconds() < end || samples->count < FEWEST_SAMPLES);) {
        take_sample(worker, interval);
        if (load->keeps_checking && clock_seconds() >= worker->check_due &&
            !passes_check(worker, "during"))
            return;
    }
    work_until_all(worker, true);
    if (passes_check(worker, "after"))
        outcome->seconds = estimate_median(samples);
}

static void load_with_program(struct worker worker) {
    struct prepared_program program;
    worker.program = &program;
    program_open(&program, &worker.load->task, &worker.result->outcome, worker.activity);
    sensor_open(&worker.sensor, worker.load->task.device, &(struct error){""});
    work(&worker);
    program_close(&program);
}

void load_in_child(const void *load, void *result, struct activity *activity) {
    struct worker worker = {load, result, .activity = activity};
    const struct task *task = &worker.load->task;
    if (task->problem->bench->program) {
        load_with_program(worker);
        return;
    }
    struct outcome *outcome = &worker.result->outcome;
    struct error absent;
    outcome->work = task->problem->bench->count(task->problem, task->variant);
    activity_note(activity, "opening the device");
    topology_stay_near(task->device);
    sensor_open(&worker.sensor, task->device, &absent);
    if (device_open(&worker.device, task->device)) {
        job_open(&worker.prepared, &worker.device, task->problem, task->variant, activity);
        job_use_shape(&worker.prepared, task->shape);
        work(&worker);
    }
    if (worker.device.failed)
        outcome_fail(outcome, STATUS_ERROR, worker.device.error.message);
    job_close(&worker.prepared);
    device_close(&worker.device);
}
