/* A host has states, such as two processors on one core, that no straight line through the
 * yardsticks fits. So each round is also held against the earlier ones whose yardsticks are most
 * like its own (Abadie and Imbens, 2011). */
#pragma once

#include "suite/regressions/drift.h"

/* Each reading without the host's drift, or NaN. They are in the order of their runs. The caller
 * frees the result. */
double *readings_without_drift(const struct drift *drift, const struct reading *readings,
                               size_t count);
