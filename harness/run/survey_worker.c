#include "harness/run/survey_worker.h"

#include <stdlib.h>

static size_t take(struct dealer *dealer) {
    const struct ledger_state state = ledger_state(dealer->ledger);
    activity_note_overall(dealer->activity, "migrating the shots",
                          (double)state.done / (double)state.shots, state.seconds_left);
    return ledger_take(dealer->ledger, dealer->worker);
}

static void give(struct dealer *dealer, size_t shot, const float *image, struct effort effort) {
    ledger_give(dealer->ledger, dealer->worker, shot, image, effort);
}

static void give_up(struct dealer *dealer, const char *reason) {
    ledger_give_up(dealer->ledger, reason);
}

struct dealer dealer_of(struct ledger *ledger, size_t worker, struct activity *activity) {
    return (struct dealer){NULL, take, give, give_up, activity, ledger, worker};
}

static void migrate_shots(struct job *job, struct dealer *dealer, float *image) {
    const struct survey_calls *survey = job->problem->bench->survey;
    for (size_t shot; (shot = dealer->take(dealer)) != NO_SHOT;) {
        const double start = clock_seconds();
        if (survey->size(job->problem).is_modelled)
            survey->model(job, shot);
        const double modelled = clock_seconds();
        struct error error;
        if (!survey->migrate(job, shot, image, &error)) {
            if (!job->device->failed)
                dealer->give_up(dealer, error.message);
            return;
        }
        dealer->give(dealer, shot, image,
                     (struct effort){modelled - start, clock_seconds() - modelled});
    }
}

void survey_work(const struct task *task, struct dealer *dealer, struct outcome *outcome) {
    struct device device;
    struct prepared_job prepared = {0};
    struct sensor sensor;
    float *image =
        calloc(task->problem->bench->survey->size(task->problem).image_floats, sizeof *image);
    activity_note(dealer->activity, "opening the device");
    sensor_open(&sensor, task->device, &(struct error){""});
    const bool is_open = device_open(&device, task->device);
    if (is_open) {
        job_open(&prepared, &device, task->problem, task->variant, dealer->activity);
        job_use_shape(&prepared, task->shape);
        const struct output_check check = job_check(&prepared);
        if (!check.passed && !device.failed)
            outcome_fail(outcome, STATUS_INVALID,
                         text_format("before the survey, %s", check.complaint));
    }
    if (!image)
        outcome_fail(outcome, STATUS_ERROR, "out of memory");
    const bool is_fit = is_open && image && !device.failed && outcome->status == STATUS_OK;
    dealer->gather(dealer, is_fit);
    if (is_fit) {
        struct watch watch;
        /* A reading of power may be an average over the whole second before it. */
        watch_start(&watch, &sensor, WATCH_POWER, sensor.watts ? sensor.least_seconds : 0);
        migrate_shots(&prepared.job, dealer, image);
        const bool is_long_enough = clock_seconds() > watch.from + sensor.least_seconds;
        const double watts = watch_stop(&watch).watts;
        if (is_long_enough && watts > 0)
            outcome->energy = (struct energy){NAN, watts, NAN, sensor.source, sensor.covers};
    }
    if (prepared.plan.spill_bytes > 0 && outcome->status == STATUS_OK)
        outcome_note(outcome, FLAG_SPILLED, "wavefields outgrew the device");
    if (device.failed)
        outcome_fail(outcome, STATUS_ERROR, device.error.message);
    free(image);
    job_close(&prepared);
    device_close(&device);
}
