#include "backends/timeline.h"

#include "backends/backend.h"
#include "base/clock.h"

#include <math.h>
#include <stdlib.h>

void timeline_start(struct timeline *timeline, struct device *device) {
    timeline->count = timeline->read = timeline->lead_in = 0;
    timeline->traced =
        timeline->may_trace && device->backend->start_tracer && device->backend->start_tracer();
    device->timeline = timeline;
}

static void read_oldest(struct device *device) {
    struct timeline *timeline = device->timeline;
    const size_t oldest = timeline->read++;
    device->failed = device->failed || !device->backend->read_times(
                                           device, oldest, &timeline->commands[oldest].times);
}

static bool make_room(struct timeline *timeline, struct error *error) {
    if (timeline->count < timeline->capacity)
        return true;
    const size_t capacity = 2 * timeline->capacity + TIMELINE_POOL;
    struct timeline_command *commands = realloc(timeline->commands, capacity * sizeof *commands);
    if (!commands)
        return FAIL(error, "out of memory for the timeline");
    timeline->commands = commands;
    timeline->capacity = capacity;
    return true;
}

void timeline_before(struct device *device, const char *name, size_t bytes) {
    struct timeline *timeline = device->timeline;
    if (!timeline)
        return;
    if (!timeline->traced && timeline->count - timeline->read == TIMELINE_POOL)
        read_oldest(device);
    device->failed = device->failed || !make_room(timeline, &device->error);
    if (device->failed)
        return;
    timeline->commands[timeline->count] =
        (struct timeline_command){name, bytes, device->queue, {NAN, NAN, NAN, NAN}, device->frame};
    if (timeline->traced)
        timeline->commands[timeline->count++].times.queued = clock_seconds();
    else
        device->failed = !device->backend->stamp(device, timeline->count, false);
}

void timeline_after(struct device *device) {
    if (device->timeline && !device->timeline->traced && !device->failed)
        device->failed = !device->backend->stamp(device, device->timeline->count++, true);
}

void timeline_stop(struct device *device) {
    struct timeline *timeline = device->timeline;
    if (!timeline)
        return;
    if (timeline->traced) {
        device_finish(device);
        device->backend->stop_tracer(timeline);
        timeline->read = timeline->count;
    }
    while (timeline->read < timeline->count)
        read_oldest(device);
    device->timeline = NULL;
    timeline_keep(timeline, timeline->lead_in, timeline->count);
}

void timeline_keep(struct timeline *timeline, size_t first, size_t end) {
    timeline->read = timeline->count = end - first;
    for (size_t i = 0; i < timeline->count; i++)
        timeline->commands[i] = timeline->commands[first + i];
    double origin = INFINITY;
    for (size_t i = 0; i < timeline->count; i++) {
        const struct command_times *times = &timeline->commands[i].times;
        origin = fmin(origin, fmin(times->queued, times->started));
    }
    for (size_t i = 0; i < timeline->count; i++) {
        struct command_times *times = &timeline->commands[i].times;
        *times = (struct command_times){times->queued - origin, times->submitted - origin,
                                        times->started - origin, times->ended - origin};
    }
}

void timeline_free(struct timeline *timeline) {
    free(timeline->commands);
    *timeline = (struct timeline){0};
}
