#include "harness/measure/energy.h"

#include "base/clock.h"
#include "harness/measure/watch.h"

/* Cloud Carbon Footprint's averages. */
#define THREAD_IDLE_WATTS 0.7
#define THREAD_LOAD_WATTS 3.5
#define WATTS_PER_GB 0.392

/* For a card that does not even tell its power limit. */
#define CARD_LOAD_WATTS 250
#define CARD_IDLE_SHARE 0.12

struct power_model power_model_for(const struct device_info *device, const struct device_info *host,
                                   const struct power_model *given) {
    if (!device->uses_host_memory) {
        double limit = 0;
        if (!text_to_number(facts_find(&device->facts, "power_limit_watts"), &limit))
            limit = CARD_LOAD_WATTS;
        return given ? *given : (struct power_model){CARD_IDLE_SHARE * limit, limit};
    }
    const double threads = host->hardware_threads;
    const double memory = WATTS_PER_GB * 1e-9 * (double)host->memory_bytes;
    const struct power_model whole =
        given ? *given
              : (struct power_model){threads * THREAD_IDLE_WATTS + memory,
                                     threads * THREAD_LOAD_WATTS + memory};
    const double utilisation = device->is_host_cpu ? fmin(device->units / threads, 1) : 1;
    return (struct power_model){
        whole.idle_watts, whole.idle_watts + utilisation * (whole.load_watts - whole.idle_watts)};
}

struct energy energy_modelled(struct power_model model, double job_seconds) {
    return (struct energy){model.load_watts * job_seconds, model.load_watts, model.idle_watts,
                           "model", "model"};
}

bool energy_measure(struct prepared_job *prepared, struct sensor *sensor, double job_seconds,
                    double seconds, struct energy *energy) {
    activity_note(prepared->activity, "measuring energy");
    /* A reading of power may be an average over the whole second before it. */
    const double settling = sensor->least_seconds * (sensor->watts ? 1.2 : 0.3);
    const size_t batch = (size_t)fmin(ceil(0.1 / job_seconds), 20000);
    const double length = fmax(seconds, 1.2 * sensor->least_seconds);
    job_make_room(prepared,
                  (size_t)fmin(ceil(1.1 * (settling + length) / job_seconds), 1e15) + batch);
    struct watch watch;
    watch_start(&watch, sensor, WATCH_POWER, settling);
    const double end = watch.from + length;
    double busy = 0;
    double jobs = 0;
    /* No reset falls within the pass: the device would idle. */
    for (; team_all(prepared->team, clock_seconds() < end) && !prepared->job.device->failed;
         jobs += (double)batch) {
        activity_note(prepared->activity, "measuring energy");
        busy += job_run(prepared, batch);
    }
    const double watts = watch_stop(&watch).watts;
    if (!team_all(prepared->team, watts > 0) || prepared->job.device->failed)
        return false;
    *energy = (struct energy){watts * busy / jobs, watts, energy->idle_watts, sensor->source,
                              sensor->covers};
    return true;
}
