/* A problem's shots, dealt out over the node's devices as they fall free. */
#pragma once

#include "harness/run/stages.h"

/* `steps` are those of one problem, and have their rows. False only if it cannot be written. */
bool survey_run(struct stages *stages, const struct scheduled_row *steps,
                const struct step_result *results, size_t count, struct error *error);
