/* The start of a run: each device's ceilings, then those of its parts and links. */
#pragma once

#include "harness/run/stages.h"

double ceiling_pass_budget(const struct active_run *run, const struct roofs *roofs, size_t count);

/* Fills the rates and shapes of `roofs`. False only if the results cannot be written. */
bool ceiling_pass_run(struct stages *stages, struct roofs *roofs, size_t count,
                      struct error *error);

struct task ceiling_task(const struct active_run *run, const struct device_info *device,
                         const struct roof *roof);
