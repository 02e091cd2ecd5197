#include "benchmarks/cmp/survey.h"

#include "base/host_limits.h"
#include "base/sizes.h"
#include "base/text.h"
#include "benchmarks/cmp/synthetic.h"
#include "benchmarks/workload.h"

#include <float.h>
#include <stdlib.h>

static size_t shared_bytes(const struct survey *survey) {
    const size_t per_gather = sizeof(struct gather_summary) + survey->sample_count * sizeof(double);
    return size_add(size_multiply(survey->gather_count, per_gather),
                    size_multiply(survey->trace_count, survey->sample_count * sizeof(float)));
}

struct cmp_shared cmp_shared(const struct problem *problem) {
    const struct survey *survey = problem->data;
    struct cmp_shared shared = {.summaries = problem->shared};
    shared.best_semblance = (double *)(shared.summaries + survey->gather_count);
    shared.samples = (float *)(shared.best_semblance + survey->gather_count * survey->sample_count);
    return shared;
}

static int by_cdp_then_position(const void *left, const void *right) {
    const struct trace *a = left;
    const struct trace *b = right;
    if (a->cdp != b->cdp)
        return a->cdp < b->cdp ? -1 : 1;
    return a->position < b->position ? -1 : a->position > b->position;
}

static void list_live_traces(struct survey *survey) {
    bool has_offsets = false;
    for (size_t i = 0; i < survey->file.trace_count && !has_offsets; i++)
        has_offsets = seismic_header(&survey->file, i).offset_metres != 0;
    for (size_t i = 0; i < survey->file.trace_count; i++) {
        const struct trace_header header = seismic_header(&survey->file, i);
        if (!header.dead)
            survey->traces[survey->trace_count++] = (struct trace){
                .cdp = header.cdp,
                .position = i,
                .offset_metres = has_offsets ? header.offset_metres : header.distance_metres};
    }
    qsort(survey->traces, survey->trace_count, sizeof *survey->traces, by_cdp_then_position);
}

static bool group_traces(struct survey *survey, struct error *error) {
    for (size_t i = 0; i < survey->trace_count; i++) {
        struct trace *trace = &survey->traces[i];
        const double delay = seismic_header(&survey->file, trace->position).delay_seconds;
        if (i == 0 || trace->cdp != trace[-1].cdp)
            survey->gathers[survey->gather_count++] =
                (struct gather){.cdp = trace->cdp, .first_trace = i, .delay_seconds = delay};
        trace->gather = survey->gather_count - 1;
        struct gather *gather = &survey->gathers[trace->gather];
        gather->fold++;
        if (delay != gather->delay_seconds)
            return FAIL(error,
                        "trace %zu starts at %g s, and others of CDP %d at %g s; give each gather "
                        "one recording delay, as sushift does",
                        trace->position + 1, delay, gather->cdp, gather->delay_seconds);
    }
    return true;
}

static bool check_samples(const struct survey *survey, struct error *error) {
    bool any_signal = false;
    for (size_t i = 0; i < survey->trace_count; i++) {
        const size_t position = survey->traces[i].position;
        for (size_t sample = 0; sample < survey->sample_count; sample++) {
            const double value = seismic_sample(&survey->file, position, sample);
            if (!(fabs(value) <= FLT_MAX))
                return FAIL(error,
                            "sample %zu of trace %zu is %g, not a finite fp32 number; replace such "
                            "values, as sunan does",
                            sample + 1, position + 1, value);
            any_signal |= value != 0;
        }
    }
    return any_signal || FAIL(error, "has no live trace with a sample other than zero, so a wrong "
                                     "kernel would pass; use other data");
}

static bool allocate_lists(struct survey *survey, size_t gathers, size_t traces,
                           struct error *error) {
    survey->gathers = calloc(gathers, sizeof *survey->gathers);
    survey->traces = calloc(traces, sizeof *survey->traces);
    return (survey->gathers && survey->traces) || FAIL(error, "out of memory");
}

/* On the cpu a job takes about twice its shared memory. The budget is a power of two, so that it
 * stays the same from run to run. */
static void keep_what_fits(struct problem *problem, struct survey *survey) {
    const size_t gathers = survey->gather_count;
    const double budget = exp2(floor(log2((double)host_memory_available() / 3)));
    while (survey->gather_count > 1 && (double)shared_bytes(survey) > budget)
        survey->trace_count = survey->gathers[--survey->gather_count].first_trace;
    if (survey->gather_count < gathers)
        TEXT_SET(problem->part_used, "only the first %zu of the file's %zu gathers fit in memory",
                 survey->gather_count, gathers);
}

static bool read_survey(struct problem *problem, struct survey *survey, struct error *error) {
    if (!seismic_parse(&problem->input, &survey->file, error))
        return false;
    const struct seismic_file *file = &survey->file;
    const struct parameter *parameters = problem->bench->parameters;
    survey->sample_count = file->sample_count;
    if (!problem->given[CMP_DT])
        survey->interval_seconds = file->interval_seconds;
    if (survey->interval_seconds < parameters[CMP_DT].least)
        return FAIL(error, "its sample interval is %g; give it in seconds, as in --set dt=0.004",
                    survey->interval_seconds);
    if ((double)file->sample_count > parameters[CMP_SAMPLES].most)
        return FAIL(error, "has %zu samples a trace, and the limit is %.0f; window it",
                    file->sample_count, parameters[CMP_SAMPLES].most);
    if (!allocate_lists(survey, file->trace_count, file->trace_count, error))
        return false;
    list_live_traces(survey);
    if (!group_traces(survey, error))
        return false;
    keep_what_fits(problem, survey);
    return check_samples(survey, error);
}

static bool plan_survey(const struct problem *problem, struct survey *survey, struct error *error) {
    survey->gather_count = problem_count(problem, CMP_GATHERS);
    survey->trace_count = problem_count(problem, CMP_TRACES);
    survey->sample_count = problem_count(problem, CMP_SAMPLES);
    /* Setting one of the two counts keeps the usual fold. */
    const size_t usual_fold = 14;
    if (problem->given[CMP_GATHERS] && !problem->given[CMP_TRACES])
        survey->trace_count = usual_fold * survey->gather_count;
    if (problem->given[CMP_TRACES] && !problem->given[CMP_GATHERS])
        survey->gather_count = size_divide_up(survey->trace_count, usual_fold);
    if (survey->trace_count < survey->gather_count)
        return FAIL(error, "%zu traces cannot fill %zu gathers; set more traces",
                    survey->trace_count, survey->gather_count);
    /* The lists of a survey that cannot fit would take seconds to make. */
    if (problem->given[CMP_GATHERS] || problem->given[CMP_TRACES]) {
        if (shared_bytes(survey) > host_memory_available())
            return FAIL(error, "%zu traces need over %s of memory, and %s is available; set fewer",
                        survey->trace_count, text_bytes((double)shared_bytes(survey)).text,
                        text_bytes((double)host_memory_available()).text);
    }
    if (!allocate_lists(survey, survey->gather_count, survey->trace_count, error))
        return false;
    synthetic_geometry(survey);
    return true;
}

static bool check_search(const struct problem *problem, struct error *error) {
    if (problem_count(problem, CMP_WINDOW) % 2 == 0)
        return FAIL(error, "--set window=%zu: give an odd number, so that it has a centre",
                    problem_count(problem, CMP_WINDOW));
    const double range = problem->values[CMP_VMAX] - problem->values[CMP_VMIN];
    /* Closer velocities would be one number in fp32. */
    if (problem_count(problem, CMP_VELOCITIES) > 1 &&
        cmp_velocity_step(problem) < 1e-5 * problem->values[CMP_VMAX])
        return FAIL(error, "vmax - vmin is %g m/s; raise vmax, lower vmin, or set fewer velocities",
                    range);
    return true;
}

bool cmp_define(struct problem *problem, struct error *error) {
    if (!check_search(problem, error))
        return false;
    struct survey *survey = problem->data = calloc(1, sizeof *survey);
    if (!survey)
        return FAIL(error, "out of memory");
    survey->interval_seconds = problem->values[CMP_DT];
    if (!problem->input_path) {
        if (!plan_survey(problem, survey, error))
            return false;
    } else if (!read_survey(problem, survey, error)) {
        error_prefix(error, problem->input_path);
        return false;
    }
    for (size_t i = 0; i < survey->gather_count; i++)
        survey->largest_fold = size_max(survey->largest_fold, survey->gathers[i].fold);
    problem->values[CMP_GATHERS] = (double)survey->gather_count;
    problem->values[CMP_TRACES] = (double)survey->trace_count;
    problem->values[CMP_SAMPLES] = (double)survey->sample_count;
    problem->values[CMP_DT] = survey->interval_seconds;
    problem->shared_bytes = shared_bytes(survey);
    return true;
}

void cmp_release(struct problem *problem) {
    struct survey *survey = problem->data;
    free(survey->gathers);
    free(survey->traces);
    free(survey);
}

void cmp_load_gather(const struct problem *problem, size_t index) {
    const struct survey *survey = problem->data;
    const struct gather *gather = &survey->gathers[index];
    const struct cmp_shared shared = cmp_shared(problem);
    struct gather_summary summary = {0};
    for (size_t trace = gather->first_trace; trace < gather->first_trace + gather->fold; trace++) {
        float *samples = shared.samples + trace * survey->sample_count;
        if (!survey->file.traces)
            synthetic_trace(survey, trace, samples);
        for (size_t i = 0; i < survey->sample_count; i++) {
            if (survey->file.traces)
                samples[i] =
                    (float)seismic_sample(&survey->file, survey->traces[trace].position, i);
            const double sample = samples[i];
            summary.peak = fmax(summary.peak, fabs(sample));
            summary.mean_square += sample * sample;
        }
    }
    summary.mean_square /= (double)(gather->fold * survey->sample_count);
    shared.summaries[index] = summary;
}

double cmp_velocity_step(const struct problem *problem) {
    const double gaps = problem->values[CMP_VELOCITIES] - 1;
    return gaps > 0 ? (problem->values[CMP_VMAX] - problem->values[CMP_VMIN]) / gaps : 0;
}
