/* The driver of the matrix ceilings. */
#pragma once

#include "benchmarks/workload.h"

extern const struct parameter matrix_parameters[];
extern const struct variant matrix_variants[];

/* The settings that suit a device. False if it has no such ceilings. */
bool matrix_settings(const struct device_info *device, const char *settings[2]);

struct work matrix_count(const struct problem *problem, const struct variant *variant);
void matrix_plan(const struct problem *problem, const struct variant *variant,
                 const struct device_info *device, struct plan *plan);
void matrix_reset(struct job *job);
void matrix_run(struct job *job);
void matrix_compare(struct job *job, struct deviation *deviation);
