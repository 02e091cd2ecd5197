/* The run that a machine would give, from its data sheet and the runs of other devices. */
#pragma once

#include "suite/tender/forecast/sources.h"
#include "suite/tender/machines.h"

/* The middle of what a program reaches of a data sheet's bandwidth. */
#define USUALLY_SUSTAINED 0.8

/* It has one device, and a row for each problem that a source has, with the range as its interval.
 * `how` is a clause that names the sources. Free the run with stored_run_free. */
struct stored_run *forecast_run(const struct machine *machine, const struct sources *sources,
                                const char **how);
