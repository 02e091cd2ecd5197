#include "benchmarks/cmp/reference.h"

#include "base/activity.h"
#include "benchmarks/cmp/arguments.h"

#include <math.h>

/* Kernels divide a gather by its peak, and flush what is then under 1e-38. */
#define WIDEST_RANGE 1e30

static double sample_or_zero(const float *trace, size_t count, long index) {
    return index >= 0 && index < (long)count ? trace[index] : 0;
}

/* One output time and velocity of a gather. */
struct trial {
    const struct problem *problem;
    size_t gather, sample;
    double velocity;
};

/* A trace whose arrival is moved by a share, from -1 to 1, of what fp32 may be off by. */
struct nudge {
    size_t trace;
    double share;
};

/* A kernel finds the samples from t0 to an arrival with 13 roundings' error at most, and adds a
 * vector's lane to them. */
static double rounding_of(double shift) {
    return 0x1p-20 * (fabs(shift) + 2);
}

static inline struct coherence coherence_of(struct trial trial, struct nudge nudge) {
    const struct survey *survey = trial.problem->data;
    const struct gather *gather = &survey->gathers[trial.gather];
    const struct cmp_shared shared = cmp_shared(trial.problem);
    const long window = (long)trial.problem->values[CMP_WINDOW];
    const size_t count = survey->sample_count;
    const double t0 = gather->delay_seconds + (double)trial.sample * survey->interval_seconds;
    const double slowness = 1 / trial.velocity;
    const double rate = 1 / survey->interval_seconds;

    double sums[CMP_LARGEST_WINDOW];
    for (long w = 0; w < window; w++)
        sums[w] = 0;
    double energy = 0;
    for (size_t j = gather->first_trace; j < gather->first_trace + gather->fold; j++) {
        const float *trace = shared.samples + j * count;
        const double crossing = survey->traces[j].offset_metres * slowness;
        double position = (sqrt(t0 * t0 + crossing * crossing) - gather->delay_seconds) * rate;
        if (j == nudge.trace)
            position += nudge.share * rounding_of(position - (double)trial.sample);
        if (position > (double)count + (double)window)
            continue;
        const long below = (long)position;
        const double fraction = position - (double)below;
        for (long w = 0; w < window; w++) {
            const long index = below + w - window / 2;
            const double amplitude = (1 - fraction) * sample_or_zero(trace, count, index) +
                                     fraction * sample_or_zero(trace, count, index + 1);
            sums[w] += amplitude;
            energy += amplitude * amplitude;
        }
    }

    double coherent = 0;
    for (long w = 0; w < window; w++)
        coherent += sums[w] * sums[w];
    const double fold = (double)gather->fold;
    const double e = 1e-6 * (double)window * fold * shared.summaries[trial.gather].mean_square;
    return (struct coherence){e > 0 ? coherent / (fold * (energy + e)) : 0,
                              window > 0 ? sums[window / 2] / fold : 0};
}

struct coherence cmp_coherence(const struct problem *problem, size_t gather, size_t sample,
                               double velocity) {
    return coherence_of((struct trial){problem, gather, sample, velocity},
                        (struct nudge){SIZE_MAX, 0});
}

/* Semblance dips to zero with a lone trace, so its least may lie between the two ends. */
static double least_semblance(struct trial trial, size_t trace) {
    double low = -1;
    double high = 1;
    for (int i = 0; i < 24; i++) {
        const double third = (high - low) / 3;
        if (coherence_of(trial, (struct nudge){trace, low + third}).semblance <
            coherence_of(trial, (struct nudge){trace, high - third}).semblance)
            high -= third;
        else
            low += third;
    }
    return coherence_of(trial, (struct nudge){trace, low}).semblance;
}

struct coherence_bounds cmp_coherence_bounds(const struct problem *problem, size_t gather_index,
                                             size_t sample, double velocity) {
    const struct survey *survey = problem->data;
    const struct gather *gather = &survey->gathers[gather_index];
    const struct trial trial = {problem, gather_index, sample, velocity};
    const struct coherence exact = cmp_coherence(problem, gather_index, sample, velocity);
    struct coherence_bounds bounds = {exact, exact};
    for (size_t j = gather->first_trace; j < gather->first_trace + gather->fold; j++) {
        const struct coherence early = coherence_of(trial, (struct nudge){j, -1});
        const struct coherence late = coherence_of(trial, (struct nudge){j, 1});
        if (early.semblance == late.semblance && early.stack == late.stack)
            continue;
        const double least = fmin(fmin(early.semblance, late.semblance), least_semblance(trial, j));
        bounds.low.semblance += fmin(least - exact.semblance, 0);
        bounds.high.semblance += fmax(fmax(early.semblance, late.semblance) - exact.semblance, 0);
        bounds.low.stack += fmin(fmin(early.stack, late.stack) - exact.stack, 0);
        bounds.high.stack += fmax(fmax(early.stack, late.stack) - exact.stack, 0);
    }
    return bounds;
}

static struct coherence best_coherence(const struct problem *problem, size_t gather,
                                       size_t sample) {
    struct coherence best = {-1, 0};
    for (size_t i = 0; i < problem_count(problem, CMP_VELOCITIES); i++) {
        const struct coherence tried =
            cmp_coherence(problem, gather, sample, cmp_velocity(problem, i));
        if (tried.semblance > best.semblance)
            best = tried;
    }
    return best;
}

bool cmp_solve(const struct problem *problem, struct error *error) {
    const struct survey *survey = problem->data;
    const struct cmp_shared shared = cmp_shared(problem);
#pragma omp parallel for schedule(dynamic)
    for (size_t gather = 0; gather < survey->gather_count; gather++)
        cmp_load_gather(problem, gather);
    for (size_t gather = 0; gather < survey->gather_count; gather++) {
        double stack_peak = 0;
#pragma omp parallel for reduction(max : stack_peak)
        for (size_t sample = 0; sample < survey->sample_count; sample++) {
            const struct coherence best = best_coherence(problem, gather, sample);
            shared.best_semblance[gather * survey->sample_count + sample] = best.semblance;
            stack_peak = fmax(stack_peak, fabs(best.stack));
        }
        shared.summaries[gather].stack_peak = stack_peak;
        activity_advance((double)(gather + 1) / (double)survey->gather_count);
        const double peak = shared.summaries[gather].peak;
        if (stack_peak > 0 && peak > WIDEST_RANGE * stack_peak)
            return FAIL(error,
                        "CDP %d of %s has a sample of %.3g, beside which fp32 loses its stack of "
                        "%.3g; remove that spike",
                        survey->gathers[gather].cdp, problem->input_path, peak, stack_peak);
    }
    return true;
}
