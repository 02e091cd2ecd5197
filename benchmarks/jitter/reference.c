/* Clock recovery edge by edge, with the fit in double precision. arguments.h defines the ticks and
 * the counts, which every device must get exactly. */
#include "benchmarks/jitter/waveform.h"

#include "benchmarks/jitter/arguments.h"

#include <math.h>
#include <stdlib.h>

/* By bisection, between values that are there. */
static float percentile(const float *values, size_t count, size_t percent) {
    float least = INFINITY;
    float most = -INFINITY;
#pragma omp parallel for simd reduction(min : least) reduction(max : most)
    for (size_t i = 0; i < count; i++) {
        least = values[i] < least ? values[i] : least;
        most = values[i] > most ? values[i] : most;
    }
    while (least < most) {
        const float middle = fminf(least / 2 + most / 2, nextafterf(most, least));
        uint32_t up_to_middle = 0;
        float under = least;
        float over = most;
#pragma omp parallel for simd reduction(+ : up_to_middle) reduction(max : under) reduction(min : over)
        for (size_t i = 0; i < count; i++) {
            const float lower = values[i] <= middle ? values[i] : least;
            const float higher = values[i] <= middle ? most : values[i];
            up_to_middle += values[i] <= middle;
            under = lower > under ? lower : under;
            over = higher < over ? higher : over;
        }
        if (up_to_middle > percentile_rank(count, percent))
            most = under;
        else
            least = over;
    }
    return least;
}

/* In ticks, as far as there is room. */
static void find_edges(struct jitter_answer *answer, size_t count, size_t most_edges,
                       double *times) {
    const float *samples = answer->samples;
    const float threshold = (answer->low + answer->high) / 2;
    const float halfway = (answer->high - answer->low) / 4;
    size_t last = 0;
    for (size_t i = 0; i + 1 < count && answer->edges < most_edges; i++) {
        if ((samples[i] > threshold) == (samples[i + 1] > threshold))
            continue;
        while (last <= i && fabsf(samples[last] - threshold) < halfway)
            last++;
        answer->relapses += answer->edges > 0 && last > i;
        last = i + 1;
        const double part = (double)(threshold - samples[i]) / (samples[i + 1] - samples[i]);
        times[answer->edges++] =
            (double)i * JITTER_TICKS + fmin(floor(part * JITTER_TICKS), JITTER_TICKS - 1);
    }
}

/* Sets each edge's number of unit intervals from the first, and returns the last one's. */
static double count_intervals(const float *gaps, size_t edges, double ticks, uint32_t *counts) {
    const float inverse = (float)(1 / fmax(ticks, JITTER_TICKS));
    for (size_t i = 1; i < edges; i++)
        counts[i] = counts[i - 1] + (uint32_t)lrintf(gaps[i - 1] * inverse);
    return fmax(counts[edges - 1], 1);
}

static void fit(struct jitter_answer *answer, const double *times, const uint32_t *counts,
                float *errors) {
    long double mean_count = 0;
    long double mean_time = 0;
    for (size_t i = 0; i < answer->edges; i++) {
        mean_count += counts[i];
        mean_time += times[i];
    }
    mean_count /= answer->edges;
    mean_time /= answer->edges;
    long double variance = 0;
    long double covariance = 0;
    for (size_t i = 0; i < answer->edges; i++) {
        variance += (counts[i] - mean_count) * (counts[i] - mean_count);
        covariance += (counts[i] - mean_count) * (times[i] - mean_time);
    }
    const double step = (double)(covariance / variance);
    const double origin = (double)(mean_time - step * mean_count);
    for (size_t i = 0; i < answer->edges; i++) {
        errors[i] = (float)((times[i] - origin) / step - counts[i]);
        answer->peak = fmax(answer->peak, fabsf(errors[i]));
    }
    answer->origin = origin / JITTER_TICKS;
    answer->unit_interval = step / JITTER_TICKS;
}

static bool recover_clock(struct jitter_answer *answer, size_t count, const double *times,
                          float *gaps, uint32_t *counts, struct error *error) {
    const size_t edges = answer->edges;
    if (edges < JITTER_LEAST_EDGES)
        return FAIL(
            error,
            "has too few edges: %zu between its levels of %.3g and %.3g, and a clock needs %d; "
            "capture for longer, or choose another channel",
            edges, answer->low, answer->high, JITTER_LEAST_EDGES);
    for (size_t i = 1; i < edges; i++)
        gaps[i - 1] = (float)(times[i] - times[i - 1]);
    const double rough = count_intervals(gaps, edges, percentile(gaps, edges - 1, 25), counts);
    answer->unit_intervals =
        count_intervals(gaps, edges, (times[edges - 1] - times[0]) / rough, counts);
    fit(answer, times, counts, answer->samples + count);
    return answer->unit_interval > 0 ||
           FAIL(error, "has no two edges a sample apart, so it shows no clock");
}

bool jitter_reference(struct jitter_answer *answer, size_t count, size_t most_edges,
                      struct error *error) {
    double *times = calloc(most_edges, sizeof *times);
    float *gaps = calloc(most_edges, sizeof *gaps);
    uint32_t *counts = calloc(most_edges, sizeof *counts);
    bool solved = (times && gaps && counts) || FAIL(error, "out of memory");
    if (solved) {
        answer->low = percentile(answer->samples, count, 1);
        answer->high = percentile(answer->samples, count, 99);
        find_edges(answer, count, most_edges, times);
        solved = recover_clock(answer, count, times, gaps, counts, error);
    }
    free(counts);
    free(gaps);
    free(times);
    return solved;
}
