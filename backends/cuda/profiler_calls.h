/* The parameters of CUPTI's range profiler, as release 12.6 first had them. Each starts with its
 * size, up to its last member. tests/backends/cuda_test.c holds them against CUPTI's headers. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define PARAMETERS_HEAD                                                                            \
    size_t size;                                                                                   \
    void *reserved

struct profiler_plain {
    PARAMETERS_HEAD;
};

struct profiler_object {
    PARAMETERS_HEAD;
    void *object;
};

struct profiler_chip {
    PARAMETERS_HEAD;
    size_t device;
    const char *name;
};

struct profiler_availability {
    PARAMETERS_HEAD;
    void *context;
    size_t bytes;
    uint8_t *image;
};

struct profiler_host {
    PARAMETERS_HEAD;
    int type;
    const char *chip;
    const uint8_t *availability;
    void *object;
};

struct profiler_metrics {
    PARAMETERS_HEAD;
    void *object;
    const char *const *names;
    size_t count;
};

/* Also of decoding, where the number is of the ranges that were dropped. */
struct profiler_size {
    PARAMETERS_HEAD;
    void *object;
    size_t number;
};

struct profiler_image {
    PARAMETERS_HEAD;
    void *object;
    size_t bytes;
    uint8_t *image;
};

struct profiler_enable {
    PARAMETERS_HEAD;
    void *context, *object;
};

struct profiler_data_size {
    PARAMETERS_HEAD;
    void *object;
    const char *const *names;
    size_t count, ranges;
    uint32_t nodes;
    size_t bytes;
};

struct profiler_config {
    PARAMETERS_HEAD;
    void *object;
    size_t config_bytes;
    const uint8_t *config;
    size_t data_bytes;
    uint8_t *data;
    int range, replay;
    size_t ranges;
    uint16_t levels, least_level;
    size_t pass;
    uint16_t level;
};

struct profiler_stop {
    PARAMETERS_HEAD;
    void *object;
    size_t pass, level;
    uint8_t is_done;
};

struct profiler_ranges {
    PARAMETERS_HEAD;
    const uint8_t *data;
    size_t bytes, count;
};

struct profiler_values {
    PARAMETERS_HEAD;
    void *object;
    const uint8_t *data;
    size_t bytes, range;
    const char *const *names;
    size_t count;
    double *values;
};

enum { PROFILER_RANGE_OF_KERNEL = 1, PROFILER_USER_REPLAY = 3 };
enum { PROFILER_NO_RIGHTS = 35, PROFILER_NO_RIGHTS_AS_GUEST = 40 };
