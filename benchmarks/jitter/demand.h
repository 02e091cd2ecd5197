/* The counts behind the limit of each tuned kernel. */
#pragma once

#include "benchmarks/workload.h"

struct demand jitter_demand(struct job *job, const char *kernel);
