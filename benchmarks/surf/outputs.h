/* Checking, drawing and saving the points that a job has left on its device. */
#pragma once

#include "benchmarks/workload.h"

/* The job's buffers. */
enum {
    PIXELS,
    LAYOUT,
    INTEGRAL,
    BAND_SUMS,
    RESPONSES,
    BITMAP,
    RANKS,
    CELLS,
    SCRATCH,
    COUNTS,
    POINTS,
    DESCRIPTORS
};

#define SURF_TOLERANCE 0.01

void surf_compare(struct job *job, struct deviation *deviation);
bool surf_sketch(struct job *job, struct picture *picture, struct error *error);
bool surf_save(struct job *job, const char *folder, struct error *error);
