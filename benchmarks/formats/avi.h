/* Writes JPEG frames as a Motion JPEG AVI, with an index. */
#pragma once

#include "benchmarks/formats/y4m.h"

struct avi_movie {
    size_t width, height;
    struct frame_rate rate;
    size_t frame_count;
    const size_t *frame_bytes;

    /* Called for each frame in turn. NULL means that it has set the error. */
    const void *(*fetch)(void *context, size_t frame, struct error *error);
    void *context;
};

bool avi_write(const char *path, const struct avi_movie *movie, struct error *error);
