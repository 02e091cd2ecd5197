/* The driver of `queue`, one kernel that does next to nothing, and of `launch`, which waits for it.
 */
#pragma once

#include "benchmarks/workload.h"

extern const struct variant latency_variants[];

struct work latency_count(const struct problem *problem, const struct variant *variant);
void latency_plan(const struct problem *problem, const struct variant *variant,
                  const struct device_info *device, struct plan *plan);
void latency_reset(struct job *job);
void latency_run(struct job *job);
void latency_compare(struct job *job, struct deviation *deviation);
