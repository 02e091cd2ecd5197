#include "benchmarks/jitter/waveform.h"

#include "base/random.h"
#include "base/sizes.h"
#include "benchmarks/workload.h"

#include <stdlib.h>

/* The synthetic signal: PRBS-15 at 10 GBd and 1 V, whose edges take half a unit interval. */
#define UNIT_INTERVAL 8.0137 /* samples */
#define SAMPLE_SECONDS (1e-10 / UNIT_INTERVAL)
#define JITTER_PERIOD 211.3 /* unit intervals */
#define NOISE_VOLTS 0.004
enum { PRBS_LENGTH = 32767, JITTER_SEED = 200, ANGLE_SEED, NOISE_SEED };

/* Beyond these, fp32 differences would overflow or be flushed to zero. */
#define LEAST_VALUE 1e-15
#define MOST_VALUE 1e15

static bool read_capture(struct problem *problem, struct waveform *waveform, struct error *error) {
    const struct capture *capture = &waveform->capture;
    if (!capture_read(&problem->input, problem_count(problem, JITTER_CHANNEL), &waveform->capture,
                      error))
        return false;
    const double most = problem->bench->parameters[JITTER_SAMPLES].most;
    if (capture->count <= JITTER_LEAST_EDGES || (double)capture->count > most)
        return FAIL(error, "has %zu samples; give from %d to %.0f", capture->count,
                    JITTER_LEAST_EDGES + 1, most);
    for (size_t i = 0; i < capture->count; i++) {
        if (!(fabs(capture_value(capture, i)) < MOST_VALUE))
            return FAIL(
                error,
                "sample %zu is %g; a capture is .npy, Keysight .bin, CSV, or raw little-endian f32",
                i + 1, capture_value(capture, i));
    }
    problem->values[JITTER_SAMPLES] = (double)capture->count;
    problem->values[JITTER_RANDOM] = problem->values[JITTER_PERIODIC] = 0;
    if (problem->values[JITTER_INTERVAL] == 0)
        problem->values[JITTER_INTERVAL] = capture->interval;
    return (problem->values[JITTER_INTERVAL] > 0 && isfinite(problem->values[JITTER_INTERVAL])) ||
           FAIL(error, "does not say how far apart its samples are; give that in seconds, as in "
                       "--set interval=25e-12");
}

bool jitter_define(struct problem *problem, struct error *error) {
    struct waveform *waveform = problem->data = calloc(1, sizeof *waveform);
    if (!waveform)
        return FAIL(error, "out of memory");
    if (problem->input_path && !read_capture(problem, waveform, error)) {
        error_prefix(error, problem->input_path);
        return false;
    }
    waveform->count = problem_count(problem, JITTER_SAMPLES);
    waveform->most_edges = problem->input_path ? waveform->count : waveform->count / 15 + 1024;
    waveform->interval =
        problem->values[JITTER_INTERVAL] > 0 ? problem->values[JITTER_INTERVAL] : SAMPLE_SECONDS;
    problem->shared_bytes =
        sizeof(struct jitter_answer) + sizeof(float) * (waveform->count + waveform->most_edges);
    problem->solve_bytes = 16 * waveform->most_edges;
    return true;
}

void jitter_release(struct problem *problem) {
    free(((struct waveform *)problem->data)->capture.parsed);
    free(problem->data);
}

/* In unit intervals. */
static double edge_delay(const struct problem *problem, size_t bit) {
    const double normal = sqrt(-2 * log((double)random_unit(JITTER_SEED, bit))) *
                          cos(2 * M_PI * random_unit(ANGLE_SEED, bit));
    return problem->values[JITTER_RANDOM] * normal +
           problem->values[JITTER_PERIODIC] * sin(2 * M_PI * (double)bit / JITTER_PERIOD);
}

/* Each pass makes the samples that are nearest to one border between bits. */
static void synthesise(const struct problem *problem, float *samples, size_t count) {
    static float levels[PRBS_LENGTH];
    for (unsigned i = 0, state = 0x4D2B; i < PRBS_LENGTH; i++) {
        state = (state << 1 | ((state >> 14 ^ state >> 13) & 1)) & PRBS_LENGTH;
        levels[i] = state & 1 ? 0.5F : -0.5F;
    }
    const size_t borders = (size_t)((double)count / UNIT_INTERVAL) + 1;
#pragma omp parallel for
    for (size_t bit = 0; bit < borders; bit++) {
        const double before = levels[bit % PRBS_LENGTH];
        const double rise = levels[(bit + 1) % PRBS_LENGTH] - before;
        const double edge =
            ((double)bit + 0.5 + (rise != 0 ? edge_delay(problem, bit) : 0)) * UNIT_INTERVAL;
        const size_t end = size_min((size_t)((double)(bit + 1) * UNIT_INTERVAL), count);
        for (size_t i = (size_t)((double)bit * UNIT_INTERVAL); i < end; i++) {
            const double along = 0.5 + ((double)i - edge) * (2 / UNIT_INTERVAL);
            const uint64_t bits = random_bits(NOISE_SEED, i);
            const double noise =
                (double)((int64_t)(bits >> 32) - (int64_t)(bits & UINT32_MAX)) * 0x1p-32;
            samples[i] = (float)(before +
                                 rise * (along < 0   ? 0
                                         : along > 1 ? 1
                                                     : along) +
                                 NOISE_VOLTS * noise);
        }
    }
}

/* Each sample becomes the mean of itself and those after it. */
static void smooth(float *samples, size_t count, size_t width) {
    double sum = 0;
    for (size_t i = 0; i < width; i++)
        sum += samples[size_min(i, count - 1)];
    for (size_t i = 0; i < count; i++) {
        const double mean = sum / (double)width;
        sum += (double)samples[size_min(i + width, count - 1)] - samples[i];
        samples[i] = (float)mean;
    }
}

bool jitter_solve(const struct problem *problem, struct error *error) {
    const struct waveform *waveform = problem->data;
    struct jitter_answer *answer = problem->shared;
    if (!problem->input_path)
        synthesise(problem, answer->samples, waveform->count);
#pragma omp parallel for
    for (size_t i = 0; i < waveform->capture.count; i++)
        answer->samples[i] = (float)capture_value(&waveform->capture, i);
    if (problem_count(problem, JITTER_SMOOTHING) > 1)
        smooth(answer->samples, waveform->count, problem_count(problem, JITTER_SMOOTHING));
#pragma omp parallel for
    for (size_t i = 0; i < waveform->count; i++)
        answer->samples[i] = fabsf(answer->samples[i]) < LEAST_VALUE ? 0 : answer->samples[i];
    const bool solved = jitter_reference(answer, waveform->count, waveform->most_edges, error);
    if (!solved)
        error_prefix(error, problem->input_path ? problem->input_path : "jitter");
    return solved;
}
