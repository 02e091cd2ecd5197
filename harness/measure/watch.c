#include "harness/measure/watch.h"

#include "base/clock.h"

#include <math.h>

static void add_to(struct mean *mean, double value) {
    if (!isnan(value))
        *mean = (struct mean){mean->sum + value, mean->count + 1};
}

static double mean_of(struct mean mean) {
    return mean.count > 0 ? mean.sum / mean.count : NAN;
}

/* A counter may move only ten times a second, so power is taken between moments at which it moved.
 */
static void read_counter(struct watch *watch) {
    const double joules = watch->sensor->joules(watch->sensor);
    if (joules > watch->previous_joules) {
        watch->last = (struct edge){clock_seconds(), joules};
        watch->first = watch->first.seconds > 0 ? watch->first : watch->last;
    }
    watch->previous_joules = isnan(joules) ? watch->previous_joules : joules;
}

static double watts_between(struct edge first, struct edge last, struct mean readings) {
    return last.seconds > first.seconds
               ? (last.joules - first.joules) / (last.seconds - first.seconds)
               : mean_of(readings);
}

static void read_power(struct watch *watch, double now) {
    const double span = fmax(watch->sensor->least_seconds / 2, 0.5);
    if (watch->sensor->joules) {
        read_counter(watch);
    } else {
        const double watts = watch->sensor->watts(watch->sensor);
        add_to(&watch->watts, watts);
        add_to(&watch->span_watts, watts);
    }
    const struct edge end = watch->sensor->joules ? watch->last : (struct edge){now, NAN};
    if (watch->span_start.seconds > 0 && end.seconds < watch->span_start.seconds + span)
        return;
    if (watch->span_start.seconds > 0)
        watch->found.peak_watts =
            fmax(watch->found.peak_watts,
                 watch->sensor->joules ? watts_between(watch->span_start, end, watch->span_watts)
                                       : mean_of(watch->span_watts));
    watch->span_start = end;
    watch->span_watts = (struct mean){0};
}

static void read_state(struct watch *watch) {
    const struct device_state state = sensor_state(watch->sensor);
    add_to(&watch->clock, state.clock_hz);
    add_to(&watch->memory_clock, state.memory_clock_hz);
    add_to(&watch->throttled, state.throttling != NULL);
    watch->found.celsius = fmax(watch->found.celsius, state.celsius);
    watch->found.throttling = graver_throttling(watch->found.throttling, state.throttling);
    watch->found.link.generation = fmax(watch->found.link.generation, state.link.generation);
    watch->found.link.lanes = fmax(watch->found.link.lanes, state.link.lanes);
}

static void *keep_watch(void *context) {
    const double state_period = 0.1;
    struct watch *watch = context;
    for (double state_due = watch->from; !watch->stopping; clock_sleep(watch->period)) {
        const double now = clock_seconds();
        if (now < watch->from)
            continue;
        if (watch->purposes & WATCH_POWER)
            read_power(watch, now);
        if (watch->purposes & WATCH_STATE && now >= state_due && !watch->paused) {
            read_state(watch);
            state_due = now + state_period;
        }
    }
    return NULL;
}

void watch_start(struct watch *watch, struct sensor *sensor, unsigned purposes,
                 double delay_seconds) {
    purposes &= (sensor->source ? WATCH_POWER : 0) | (sensor->state ? WATCH_STATE : 0);
    /* RAPL moves every millisecond, and its reader takes time from the threads that it measures. */
    const bool seeks_edges = purposes & WATCH_POWER && sensor->joules && sensor->zone_count == 0;
    *watch = (struct watch){.sensor = sensor,
                            .purposes = purposes,
                            .from = clock_seconds() + delay_seconds,
                            .period = seeks_edges ? 0.002 : 0.03,
                            .previous_joules = NAN,
                            .found = {.celsius = NAN, .link = {NAN, NAN}}};
    watch->started = purposes && pthread_create(&watch->thread, NULL, keep_watch, watch) == 0;
}

struct watched watch_stop(struct watch *watch) {
    watch->stopping = true;
    if (watch->started)
        pthread_join(watch->thread, NULL);
    if (watch->purposes & WATCH_STATE && watch->throttled.count == 0)
        read_state(watch);
    struct watched *found = &watch->found;
    found->watts = watts_between(watch->first, watch->last, watch->watts);
    found->clock_hz = mean_of(watch->clock);
    found->memory_clock_hz = mean_of(watch->memory_clock);
    found->throttled_share = mean_of(watch->throttled);
    return *found;
}
