/* Seismic Unix files written byte by byte, independently of the reader. */
#pragma once

#include <stddef.h>
#include <stdio.h>

struct test_trace {
    int cdp, offset_metres, delay_ms, interval_us;
    size_t sample_count;
    const float *samples;
    int source_x, receiver_x;
};

/* Appends one little-endian trace. */
void append_trace(const char *path, struct test_trace trace);
