/* The MJPEG problem: frames from a file or synthetic, and how they will be laid out. */
#pragma once

#include "benchmarks/formats/image.h"
#include "benchmarks/formats/y4m.h"
#include "benchmarks/mjpeg/tables.h"
#include "benchmarks/problem.h"

enum { MJPEG_WIDTH, MJPEG_HEIGHT, MJPEG_FRAMES, MJPEG_QUALITY };

/* In `problem->data`. */
struct movie {
    size_t frame_count;
    struct frame_rate rate;
    struct mjpeg_layout layout;
    struct mjpeg_tables tables;
    struct y4m_video video; /* the user's, or empty */
    struct image still;     /* likewise */
};

bool mjpeg_define(struct problem *problem, struct error *error);
void mjpeg_release(struct problem *problem);

/* Leaves the frames in `problem->shared`, as RGB. The reference works from them block by block as
 * it checks, since its coefficients would take four times their memory. */
bool mjpeg_load(const struct problem *problem, struct error *error);

/* `row` counts across all frames. */
unsigned char *mjpeg_row(const struct problem *problem, size_t row);
