/* How far off forecasts are: each measured device, forecast from the others. */
#pragma once

#include "suite/tender/forecast/sources.h"

/* A line for each device, or as CSV for each of its cases. Fails if none can be forecast. */
bool forecast_errors_print(const struct sources *sources, bool as_csv, struct error *error);
