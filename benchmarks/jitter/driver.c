#include "benchmarks/jitter/driver.h"

#include "base/sizes.h"
#include "benchmarks/jitter/arguments.h"
#include "benchmarks/jitter/clock_fit.h"
#include "benchmarks/jitter/keys.h"
#include "benchmarks/jitter/one_pass.h"
#include "benchmarks/jitter/waveform.h"
#include "benchmarks/primitives/primitives.h"

#include <string.h>

enum { TILE_WORDS = JITTER_TILE / 32 };

const size_t jitter_percents[] = {1, 99, 25};

static const struct waveform *waveform_of(const struct problem *problem) {
    return problem->data;
}

static size_t tile_count(const struct problem *problem) {
    return size_divide_up(waveform_of(problem)->count, JITTER_TILE);
}

static struct rows sample_rows(const struct problem *problem) {
    return (struct rows){SAMPLES, tile_count(problem) + 1, JITTER_TILE * sizeof(float)};
}

static bool is_tuned(const struct variant *variant) {
    return text_equal(variant->name, "tuned");
}

void jitter_plan(const struct problem *problem, const struct variant *variant,
                 const struct device_info *device, struct plan *plan) {
    (void)device;
    const size_t words = tile_count(problem) * TILE_WORDS;
    const size_t edges = size_round_up(waveform_of(problem)->most_edges, JITTER_EDGE_TILE);
    const size_t longest_scan = size_max(words, HISTOGRAM_LENGTH + tile_count(problem));
    size_t *bytes = plan->buffer_bytes;
    plan_rows(plan, sample_rows(problem));
    plan->long_buffers = 1U << SAMPLES | 1U << PLACES | 1U << TIMES | 1U << GAPS | 1U << ERRORS;
    bytes[DRAWN] = JITTER_DRAWN * sizeof(float);
    bytes[FINDINGS] = sizeof(struct jitter_findings);
    bytes[HISTOGRAMS] = (HISTOGRAM_LENGTH + tile_count(problem)) * sizeof(uint32_t);
    bytes[RANGES] = JITTER_TARGETS * sizeof(struct jitter_range);
    bytes[BITMAP] = is_tuned(variant) ? 0 : words * sizeof(uint32_t);
    bytes[PLACES] = tile_count(problem) * JITTER_TILE * sizeof(uint32_t);
    bytes[TOTALS] = size_max(tile_count(problem), edges / JITTER_EDGE_TILE) * sizeof(uint32_t);
    bytes[STARTS] = (longest_scan + 1) * sizeof(uint32_t);
    bytes[SCRATCH] = primitive_scratch_bytes(longest_scan);
    bytes[TIMES] = edges * sizeof(uint64_t);
    bytes[GAPS] = bytes[ERRORS] = edges * sizeof(float);
    bytes[SUMS] = JITTER_MOMENTS * sizeof(float);
    bytes[PARTIAL_SUMS] = edges / JITTER_EDGE_TILE * bytes[SUMS];
    bytes[RECOVERED] = sizeof(struct recovered_clock);
}

static void make_tile(const struct job *job, struct row at, void *data) {
    const float *samples = ((const struct jitter_answer *)job->problem->shared)->samples;
    const size_t last = waveform_of(job->problem)->count - 1;
    for (size_t i = 0; i < JITTER_TILE; i++)
        ((float *)data)[i] = samples[size_min(at.index * JITTER_TILE + i, last)];
}

void jitter_reset(struct job *job) {
    job_upload_rows(job, sample_rows(job->problem), make_tile);
}

#define LAUNCH(job, kernel, buffers, arguments, groups)                                            \
    JITTER_LAUNCH(job, kernel, buffers, arguments, groups, JITTER_GROUP)

static void narrow_ranges(struct job *job, int values, struct jitter_selection selection,
                          bool keeps_pairs) {
    const size_t length = (size_t)selection.targets * (JITTER_BINS + 1);
    device_fill(job->device, &job->buffers[HISTOGRAMS], 0, 0, length * sizeof(uint32_t));
    LAUNCH(job, keeps_pairs ? "jitter_keep" : "jitter_histogram",
           keeps_pairs ? BUFFERS(values, RANGES, HISTOGRAMS, PLACES)
                       : BUFFERS(values, RANGES, HISTOGRAMS),
           selection,
           size_divide_up(selection.count,
                          (size_t)4 * JITTER_GROUP * size_max(job_constant(job, KEY_QUADS), 1)));
    primitive_scan(job, HISTOGRAMS, STARTS, SCRATCH, length);
    LAUNCH(job, "jitter_narrow", BUFFERS(STARTS, RANGES), selection, 1);
}

/* A few of the values give ranges that nearly always hold the percentiles, and little else. A miss
 * only costs more passes. */
static void bracket(struct job *job, int values, struct jitter_selection selection, size_t targets,
                    const size_t *percents) {
    const double deviations = 4;
    selection.drawn = (uint32_t)size_min(size_divide_up(selection.count, 8), JITTER_DRAWN);
    LAUNCH(job, "jitter_draw", BUFFERS(values, DRAWN), selection,
           size_divide_up(selection.drawn, JITTER_GROUP));
    selection.count = selection.drawn;
    for (size_t i = 0; i < targets; i++) {
        const double share = (double)percents[i] / 100;
        const double margin = deviations * sqrt(share * (1 - share) * selection.count);
        selection.ranks[i] = (struct jitter_range){
            (uint32_t)fmax(share * selection.count - margin, 0),
            (uint32_t)fmin(share * selection.count + margin, selection.count - 1)};
    }
    narrow_ranges(job, DRAWN, selection, false);
    selection.is_first = false;
    narrow_ranges(job, DRAWN, selection, false);
}

static void select_percentiles(struct job *job, int values, size_t count, size_t targets,
                               const size_t *percents, float *found) {
    enum { MOST_PASSES = 3 };
    struct jitter_selection selection = {(uint32_t)count, (uint32_t)targets, true};
    for (size_t i = 0; i < targets; i++)
        selection.ranks[i].low = selection.ranks[i].high =
            (uint32_t)percentile_rank(count, percents[i]);
    if (is_tuned(job->variant)) {
        bracket(job, values, selection, targets, percents);
        selection.is_first = false;
    }
    struct jitter_range ranges[JITTER_TARGETS] = {{0, 1}};
    for (int pass = 0;
         pass < MOST_PASSES && (ranges[0].low != ranges[0].high || ranges[1].low != ranges[1].high);
         pass++) {
        narrow_ranges(job, values, selection,
                      pass == 0 && values == SAMPLES && job_constant(job, KEY_KEEP));
        job_read(job, RANGES, 0, ranges, targets * sizeof *ranges);
        selection.is_first = false;
    }
    for (size_t i = 0; i < targets; i++)
        found[i] = value_of_key(ranges[i].low);
}

/* Leaves their times and gaps, unless their number is one that no right device finds. */
static bool find_edges(struct job *job, float threshold, size_t *edges) {
    struct jitter_signal signal = {(uint32_t)tile_count(job->problem), 0, threshold};
    const size_t words = (size_t)signal.tiles * TILE_WORDS;
    const bool tuned = is_tuned(job->variant);
    if (tuned) {
        LAUNCH(job, "jitter_cross", BUFFERS(SAMPLES, PLACES, TOTALS), signal, signal.tiles);
        primitive_scan(job, TOTALS, STARTS, SCRATCH, signal.tiles);
    } else {
        LAUNCH(job, "jitter_mark", BUFFERS(SAMPLES, BITMAP), signal,
               size_divide_up(words, JITTER_GROUP));
        primitive_compact(job, BITMAP, STARTS, PLACES, SCRATCH, words);
    }
    *edges = signal.edges = job_read_count(job, STARTS, tuned ? signal.tiles : words);
    if (*edges < JITTER_LEAST_EDGES || *edges > waveform_of(job->problem)->most_edges)
        return false;
    if (tuned) {
        LAUNCH(job, "jitter_pack", BUFFERS(PLACES, STARTS, TIMES, GAPS), signal, signal.tiles);
    } else {
        LAUNCH(job, "jitter_time", BUFFERS(SAMPLES, PLACES, TIMES), signal,
               size_divide_up(*edges, JITTER_GROUP));
        LAUNCH(job, "jitter_gaps", BUFFERS(TIMES, GAPS), signal,
               size_divide_up(*edges, JITTER_GROUP));
    }
    return true;
}

static void fit_clock(struct job *job, struct recovered_clock *found) {
    struct clock_fit fit = clock_fit_start(job, found->edges, false);
    float short_gap = 0;
    select_percentiles(job, GAPS, found->edges - 1, 1, &jitter_percents[JITTER_GAP_TARGET],
                       &short_gap);
    job_read(job, TIMES, 0, &fit.ends[0], sizeof *fit.ends);
    job_read(job, TIMES, (found->edges - 1) * sizeof *fit.ends, &fit.ends[1], sizeof *fit.ends);
    clock_fit_finish(&fit, clock_fit_count_twice(&fit, short_gap), found);
}

void jitter_run(struct job *job) {
    struct recovered_clock found = {NAN, NAN, 0, NAN, NAN};
    if (!is_tuned(job->variant) || job->device->info->runs_cpu_kernels ||
        !recover_in_one_pass(job, &found)) {
        float levels[JITTER_TARGETS] = {found.low, found.high};
        if (isnan(found.low))
            select_percentiles(job, SAMPLES, waveform_of(job->problem)->count, 2, jitter_percents,
                               levels);
        found = (struct recovered_clock){NAN, NAN, 0, levels[0], levels[1]};
        if (find_edges(job, (levels[0] + levels[1]) / 2, &found.edges))
            fit_clock(job, &found);
    }
    memcpy(job->staging.data, &found, sizeof found);
    device_upload(job->device, &job->buffers[RECOVERED], 0, job->staging.data, sizeof found);
}
