/* Holds quantised coefficients against the double-precision DCT of the frames. */
#pragma once

#include "benchmarks/job.h"
#include "benchmarks/mjpeg/movie.h"

/* Each block in row order. */
struct quantised_mcu {
    int16_t blocks[MJPEG_MCU_BLOCKS][64];
};

void mjpeg_transform_mcu(const struct problem *problem, size_t frame, size_t mcu,
                         double blocks[MJPEG_MCU_BLOCKS][8][8]);

/* Notes by how much a coefficient, times its step, is more than half a step off. The deviation's
 * row is the frame, and its column the MCU. */
void mjpeg_check_mcu(const struct problem *problem, size_t frame, size_t mcu,
                     const struct quantised_mcu *found, struct deviation *deviation);
