/* What a run prints when it has ended. */
#pragma once

#include "harness/record/runs.h"

/* A column for each piece of hardware, and what the options asked for. */
void summary_print_short(struct stored_run *run, const struct stored_runs *references);

/* Every row. */
void summary_print_long(const struct stored_run *run);

/* Both have these. */
void summary_print_sweeps(const struct stored_run *run);
void summary_print_figures(const struct stored_run *run, bool of_every_row);

/* Of each kernel of `tuned` that takes 2 % of its job or more. */
void summary_print_limits(const struct stored_run *run);
