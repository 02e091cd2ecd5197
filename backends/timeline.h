/* When each kernel, transfer and fill was queued and ran, by the device's own clock.
 *
 * The backend's events come from a pool. A command's times are read only when its place there is
 * needed again, or at the end, so recording never makes the host wait for an empty queue. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { TIMELINE_POOL = 4096 };

struct device;

/* In seconds. What an API cannot give is NaN. */
struct command_times {
    double queued, submitted, started, ended;
};

struct timeline {
    size_t count, capacity;
    size_t read; /* the commands whose times are known */
    struct timeline_command {
        const char *name; /* "upload", "download", "fill", or a kernel's, which its program owns */
        size_t bytes;     /* 0 for a kernel */
        int queue;
        struct command_times times;
        size_t frame;
    } * commands;
    bool may_trace; /* its owner allows a vendor's tracer, which is lighter but may crash */
    bool traced;
    size_t lead_in; /* its owner may set it: so many first commands are dropped at the end */
};

/* Empties the timeline, which is zeroed or was used before, and has an idle device record into it.
 */
void timeline_start(struct timeline *timeline, struct device *device);

/* Waits for the recorded commands, and counts all times from the first. */
void timeline_stop(struct device *device);

/* Cuts a stopped timeline down to these commands, and counts all times from the first of them. */
void timeline_keep(struct timeline *timeline, size_t first, size_t end);

void timeline_free(struct timeline *timeline);

/* For device.c, around each command. */
void timeline_before(struct device *device, const char *name, size_t bytes);
void timeline_after(struct device *device);
