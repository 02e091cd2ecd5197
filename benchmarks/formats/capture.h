/* An oscilloscope's capture, recognised by content: .npy, Keysight's .bin, CSV as instruments save
 * it, or else raw little-endian f32. */
#pragma once

#include "base/files.h"
#include "benchmarks/formats/numbers.h"

struct capture {
    size_t count;
    double interval;           /* in seconds; 0 if the file does not tell */
    const unsigned char *data; /* in the file's view, or in `parsed` */
    size_t stride;
    struct number_format format;
    float *parsed; /* the caller frees it in any case */
};

/* `channel` counts from 1. The error does not name the file. */
bool capture_read(const struct file_view *file, size_t channel, struct capture *capture,
                  struct error *error);
bool capture_read_text(const struct file_view *file, size_t channel, struct capture *capture,
                       struct error *error);

/* False, with the error, if the file lacks that channel. */
bool capture_has_channel(size_t channel, size_t channels, struct error *error);

static inline double capture_value(const struct capture *capture, size_t index) {
    return load_number(capture->data + index * capture->stride, capture->format);
}
