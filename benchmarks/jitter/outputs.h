/* Checking, drawing and saving the clock and the errors that a job has left on its device. */
#pragma once

#include "benchmarks/jitter/driver.h"
#include "benchmarks/jitter/waveform.h"

void jitter_compare(struct job *job, struct deviation *deviation);
bool jitter_sketch(struct job *job, struct picture *picture, struct error *error);
bool jitter_save(struct job *job, const char *folder, struct error *error);

/* Of the time interval errors, in unit intervals. */
struct spread {
    double rms, least, most;
};

/* In pictures.c. */
bool draw_eye(const float *samples, size_t count, const struct recovered_clock *clock,
              struct picture *picture, struct error *error);
bool draw_histogram(const float *errors, size_t count, struct spread spread, double unit_seconds,
                    struct picture *picture, struct error *error);
