/* The SURF problem: its frames, their layout on a device, and the reference's answer. */
#pragma once

#include "benchmarks/footage.h"
#include "benchmarks/surf/arguments.h"

enum { SURF_THRESHOLD = FOOTAGE_PARAMETERS, SURF_POINTS };

/* In `problem->data`. */
struct scene {
    struct footage footage;
    struct surf_frame frame;
    struct surf_layout layout;
};

struct expected_point {
    uint32_t triple, row, column; /* of the maximum, in rising order */
    bool is_point;                /* in double precision */
    bool required;                /* false where rounding decides whether it is a point */
    bool near_tie;                /* rounding may turn it, or move one of its samples */
    double x, y, scale, angle, response;
    float descriptor[SURF_DESCRIPTOR];
};

/* One frame's part of `problem->shared`. */
struct expected_frame {
    unsigned char *pixels;
    size_t *count;
    struct expected_point *points;
};

bool surf_define(struct problem *problem, struct error *error);
void surf_release(struct problem *problem);
bool surf_solve(const struct problem *problem, struct error *error);

struct expected_frame surf_expected(const struct problem *problem, size_t frame);

/* Fills in a frame's points from its pixels. If there are more than `capacity`, only the count. */
bool surf_reference(size_t width, size_t height, double threshold, size_t capacity,
                    struct expected_frame frame, struct error *error);
