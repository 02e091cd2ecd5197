/* The work on one pixel, for the CPU and the GPU alike. */
#pragma once

#include "benchmarks/inpaint/arguments.h"

FUNCTION size_t plane_size(struct inpaint_image image) {
    return (size_t)image.pitch * image.height;
}

FUNCTION float diffuse_pixel(GLOBAL const float *pixel, uint32_t x, uint32_t y,
                             struct inpaint_image image) {
    const float north = *(pixel - (y > 0 ? image.pitch : 0));
    const float south = pixel[y + 1 < image.height ? image.pitch : 0];
    return (north + south + pixel[x + 1 < image.width] + *(pixel - (x > 0)) + 4 * *pixel) / 8;
}
