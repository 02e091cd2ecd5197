/* The driver of the cache ceilings, which sum one small array over and over. */
#pragma once

#include "benchmarks/workload.h"

#include <stdint.h>

extern const struct parameter cache_parameters[];
extern const struct variant cache_variants[];

bool cache_define(struct problem *problem, struct error *error);
struct work cache_count(const struct problem *problem, const struct variant *variant);
void cache_plan(const struct problem *problem, const struct variant *variant,
                const struct device_info *device, struct plan *plan);
void cache_reset(struct job *job);
void cache_run(struct job *job);
void cache_compare(struct job *job, struct deviation *deviation);

/* Notes how far the total of a buffer's 32-bit sums is from what it should be. */
void expect_total(struct job *job, struct rows sums, uint32_t expected,
                  struct deviation *deviation);
