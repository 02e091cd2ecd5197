/* A thread that reads a sensor while the device works. */
#pragma once

#include "harness/machine/sensor.h"

#include <pthread.h>
#include <stdatomic.h>

/* Of the readings that were taken. What is not known is NaN. */
struct watched {
    double watts;
    double clock_hz, memory_clock_hz; /* means */
    double celsius;                   /* the highest */
    double throttled_share;
    const char *throttling; /* its gravest cause */
    struct pci_link link;   /* the best: it slows down while it is idle */
    double peak_watts;      /* the highest mean over a span that the sensor can tell; or 0 */
};

enum watch_for { WATCH_POWER = 1, WATCH_STATE = 2 };

struct watch {
    atomic_bool paused; /* the device is at other work, so its state is not read */

    struct sensor *sensor;
    unsigned purposes;
    double from, period; /* on the host's clock */
    pthread_t thread;
    bool started;
    atomic_bool stopping;

    struct edge {
        double seconds, joules;
    } first, last, span_start;
    double previous_joules;
    struct mean {
        double sum, count;
    } watts, span_watts, clock, memory_clock, throttled;
    struct watched found;
};

/* Readings count from `delay_seconds` on. A sensor with nothing to tell starts no thread. */
void watch_start(struct watch *watch, struct sensor *sensor, unsigned purposes,
                 double delay_seconds);
struct watched watch_stop(struct watch *watch);
