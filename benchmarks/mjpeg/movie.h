/* The MJPEG problem: frames from a file or synthetic, and how they will be laid out. */
#pragma once

#include "benchmarks/footage.h"
#include "benchmarks/mjpeg/tables.h"
#include "benchmarks/problem.h"

enum { MJPEG_QUALITY = FOOTAGE_PARAMETERS };

/* In `problem->data`. */
struct movie {
    size_t frame_count;
    struct footage footage;
    struct mjpeg_layout layout;
    struct mjpeg_tables tables;
};

bool mjpeg_define(struct problem *problem, struct error *error);
void mjpeg_release(struct problem *problem);

/* Leaves the frames in `problem->shared`, as RGB. The reference works from them block by block as
 * it checks, since its coefficients would take four times their memory. */
bool mjpeg_load(const struct problem *problem, struct error *error);

/* `row` counts across all frames. */
unsigned char *mjpeg_row(const struct problem *problem, size_t row);
