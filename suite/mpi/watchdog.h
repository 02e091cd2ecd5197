/* Ranks drive their devices themselves, so each has a thread that ends it if it hangs. */
#pragma once

#include "harness/run/runner.h"

/* For the life of the process. It must be noted at least every `silence_seconds`. */
struct activity *watchdog_start(int rank, double silence_seconds);

/* From now on, it also tells the listener how far a long phase is, if that has a `progress`. NULL
 * ends that. */
void watchdog_report(const struct run_listener *listener, const char *subject);
