/* The counts behind the limit of each tuned kernel. */
#pragma once

#include "benchmarks/workload.h"

struct demand mjpeg_demand(struct job *job, const char *kernel);
