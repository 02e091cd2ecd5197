/* Each kernel's hardware counters, from CUPTI's range profiler. */
#pragma once

#include "backends/device.h"

/* `context` is the current one, of the driver's device `ordinal`. */
bool profiler_count(void *context, int ordinal, const struct kernel_counting *counting,
                    struct error *error);
