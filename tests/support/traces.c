#include "tests/support/traces.h"

#include <criterion/criterion.h>
#include <stdint.h>
#include <string.h>

static void put(unsigned char *header, size_t position, size_t bytes, long value) {
    for (size_t i = 0; i < bytes; i++)
        header[position - 1 + i] = (unsigned char)((unsigned long)value >> 8 * i);
}

void append_trace(const char *path, struct test_trace trace) {
    unsigned char header[240] = {0};
    put(header, 21, 4, trace.cdp);
    put(header, 29, 2, 1);
    put(header, 37, 4, trace.offset_metres);
    put(header, 73, 4, trace.source_x);
    put(header, 81, 4, trace.receiver_x);
    put(header, 109, 2, trace.delay_ms);
    put(header, 115, 2, (long)trace.sample_count);
    put(header, 117, 2, trace.interval_us);
    FILE *file = fopen(path, "ab");
    cr_assert(file);
    fwrite(header, 1, sizeof header, file);
    fwrite(trace.samples, sizeof *trace.samples, trace.sample_count, file);
    cr_assert(fclose(file) == 0);
}
