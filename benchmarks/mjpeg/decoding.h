/* Checks a finished stream by reading it with libjpeg. */
#pragma once

#include "benchmarks/job.h"

/* A stream that draws a warning, has another header, or goes on after its end deviates infinitely.
 */
void mjpeg_check_stream(const struct problem *problem, size_t frame, const unsigned char *stream,
                        size_t bytes, struct deviation *deviation);
