/* Whole files in memory, for tests to make inputs and read outputs. A failure ends the test. */
#pragma once

#include "base/files.h"
#include "benchmarks/formats/image.h"

struct array {
    size_t dimensions, shape[4], count;
    double *values;
};

struct file_view read_file(const char *path);
void write_file(const char *path, const void *data, size_t bytes);

struct array read_array(const char *path);
void write_array(const char *path, const double *values, size_t height, size_t width);

struct image read_image(const char *path);

/* An 8-bit PNG of 1 or 3 channels. */
void write_image(const char *path, const unsigned char *samples, size_t width, size_t height,
                 size_t channels);
