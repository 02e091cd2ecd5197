#include "benchmarks/jitter/one_pass.h"

#include "base/sizes.h"
#include "benchmarks/jitter/clock_fit.h"
#include "benchmarks/jitter/waveform.h"
#include "benchmarks/primitives/primitives.h"

#include <string.h>

enum { FINDINGS_ARRIVED };

static struct jitter_search bracket(struct job *job, int values, size_t count,
                                    uint32_t first_target) {
    const struct waveform *waveform = job->problem->data;
    struct jitter_search search = {(uint32_t)count, first_target,
                                   first_target == JITTER_GAP_TARGET ? 1 : JITTER_TARGETS,
                                   .tiles = (uint32_t)size_divide_up(waveform->count, JITTER_TILE),
                                   (uint32_t)waveform->most_edges};
    for (size_t i = 0; i < search.targets; i++) {
        const size_t percent = jitter_percents[first_target + i];
        search.ranks[i] = (uint32_t)percentile_rank(count, percent);
        search.drawn_ranks[i] = (uint32_t)(JITTER_DRAWS * percent / 100);
    }
    JITTER_LAUNCH(job, "jitter_sample", BUFFERS(values, DRAWN, HISTOGRAMS), search,
                  JITTER_DRAWING_GROUPS, JITTER_DRAWING_GROUP);
    JITTER_LAUNCH(job, "jitter_bracket", BUFFERS(DRAWN, FINDINGS), search, search.targets,
                  JITTER_DRAWING_GROUPS);
    return search;
}

static void pick(struct job *job, struct jitter_search search, size_t more_counts) {
    primitive_scan(job, HISTOGRAMS, STARTS, SCRATCH,
                   search.targets * (JITTER_BINS + 1UL) + more_counts);
    JITTER_LAUNCH(job, "jitter_pick", BUFFERS(STARTS, FINDINGS), search,
                  (size_t)search.targets * JITTER_BINS / JITTER_GROUP, JITTER_GROUP);
}

/* The host learns their number while the device times them. */
static bool find_edges(struct job *job, struct recovered_clock *found) {
    const struct waveform *waveform = job->problem->data;
    const struct jitter_search search = bracket(job, SAMPLES, waveform->count, 0);
    JITTER_LAUNCH(job, "jitter_survey", BUFFERS(SAMPLES, FINDINGS, HISTOGRAMS, PLACES), search,
                  search.tiles, JITTER_GROUP);
    pick(job, search, search.tiles);
    const struct jitter_findings *findings = job->staging.data;
    device_download(job->device, &job->buffers[FINDINGS], 0, job->staging.data, sizeof *findings);
    device_mark(job->device, FINDINGS_ARRIVED);
    JITTER_LAUNCH(job, "jitter_resolve", BUFFERS(SAMPLES, PLACES, STARTS, FINDINGS, TIMES), search,
                  size_divide_up(search.tiles, JITTER_TILES_IN_GROUP), JITTER_GROUP);
    device_wait_for(job->device, FINDINGS_ARRIVED);
    if (job->device->failed || !findings->found[0] || !findings->found[1])
        return false;
    found->low = value_of_key(findings->keys[0]);
    found->high = value_of_key(findings->keys[1]);
    found->edges = findings->edges;
    return !findings->unusual && found->edges >= JITTER_LEAST_EDGES &&
           found->edges <= waveform->most_edges;
}

bool recover_in_one_pass(struct job *job, struct recovered_clock *found) {
    if (!find_edges(job, found))
        return false;
    struct clock_fit fit = clock_fit_start(job, found->edges, true);
    const struct jitter_search search = bracket(job, TIMES, found->edges - 1, JITTER_GAP_TARGET);
    JITTER_LAUNCH(job, "jitter_short_histogram", BUFFERS(TIMES, FINDINGS, HISTOGRAMS), search,
                  fit.clock.tiles, JITTER_EDGE_GROUP);
    pick(job, search, 0);
    clock_fit_queue_count(&fit);
    struct jitter_findings findings;
    void *staged = (char *)job->staging.data + sizeof findings;
    device_download(job->device, &job->buffers[FINDINGS], 0, staged, sizeof findings);
    double total = fmax(job_read_count(job, STARTS, fit.clock.tiles), 1);
    memcpy(&findings, staged, sizeof findings);
    /* A gap that is too long for 32 bits hides a wrap. */
    if (job->device->failed || findings.unusual || !findings.found[JITTER_GAP_TARGET] ||
        findings.wraps != (findings.ends[1] >> 32) - (findings.ends[0] >> 32))
        return false;
    memcpy(fit.ends, findings.ends, sizeof fit.ends);
    const double short_gap = value_of_key(findings.keys[JITTER_GAP_TARGET]);
    clock_fit_count_by(&fit, (double)(fit.ends[1] - fit.ends[0]) / total);
    if (findings.doubtful ||
        fabs(fit.clock.counts_in_tick * fmax(short_gap, JITTER_TICKS) - 1) > JITTER_SURE_SHARE)
        total = clock_fit_count_twice(&fit, short_gap);
    return clock_fit_finish(&fit, total, found);
}
