/* A run as Google Benchmark's JSON, which existing dashboards read. */
#pragma once

#include "harness/record/run.h"

bool benchmark_json_write(const struct stored_run *run, const char *path, struct error *error);

/* Whether there is no such file, or only an earlier one of these. */
bool benchmark_json_may_replace(const char *path);
