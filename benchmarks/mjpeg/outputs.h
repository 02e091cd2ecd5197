/* What a device returns for MJPEG: checking it and saving it. */
#pragma once

#include "benchmarks/formats/picture.h"
#include "benchmarks/job.h"

enum {
    MJPEG_FRAMES_BUFFER,
    MJPEG_TABLES,
    MJPEG_SAMPLES,
    MJPEG_COEFFICIENTS,
    MJPEG_SLOTS,
    MJPEG_LENGTHS,
    MJPEG_SIZES,
    MJPEG_OFFSETS,
    MJPEG_SCAN_SCRATCH,
    MJPEG_STREAMS
};

/* A row for each segment. */
struct rows mjpeg_coefficient_rows(const struct problem *problem);

void mjpeg_compare_coefficients(struct job *job, struct deviation *deviation);
bool mjpeg_save_coefficients(struct job *job, const char *folder, struct error *error);

/* These need staging for one frame's `stream_bytes`. */
void mjpeg_compare_streams(struct job *job, struct deviation *deviation);
bool mjpeg_save_streams(struct job *job, const char *folder, struct error *error);
bool mjpeg_sketch(struct job *job, struct picture *picture, struct error *error);
