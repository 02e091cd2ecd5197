/* The driver of `integer`, `shuffle` and `local`, which work on chains of 32-bit words. */
#pragma once

#include "benchmarks/workload.h"

extern const struct parameter word_parameters[];
extern const struct variant word_variants[], local_variants[];

struct work word_count(const struct problem *problem, const struct variant *variant);
void word_plan(const struct problem *problem, const struct variant *variant,
               const struct device_info *device, struct plan *plan);
void word_reset(struct job *job);
void word_run(struct job *job);
void word_compare(struct job *job, struct deviation *deviation);
