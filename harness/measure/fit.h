/* Whether a device can run a problem at all. */
#pragma once

#include "harness/measure/prepared_job.h"

/* In bytes. */
struct memory_need {
    size_t host, device, largest_buffer;
    size_t shared; /* the part of `host` that is mapped for all processes */
    size_t spill, most_spilled_to_memory, solve_spill;
};

/* Includes the problem's shared memory. */
struct memory_need memory_need_of(const struct problem *problem, const struct variant *variant,
                                  const struct device_info *device);

/* Only the first may spill. */
struct memory_need memory_need_add(struct memory_need a, struct memory_need b);

/* If not, `error` gives the memory needed and available. */
bool memory_fits(struct memory_need need, const struct device_info *device, size_t host_available,
                 struct error *error);
