/* --tuning-from: the launch shapes of a stored run. */
#pragma once

#include "harness/runner.h"
#include "stored/run.h"

/* The run must outlive the result. */
struct earlier_picks earlier_picks_of(const struct stored_run *run);
