#include "benchmarks/jitter/clock_fit.h"

#include "base/sizes.h"
#include "benchmarks/primitives/primitives.h"

struct clock_fit clock_fit_start(struct job *job, size_t edges, bool is_short) {
    return (struct clock_fit){
        job, is_short,
        .clock = {.edges = (uint32_t)edges,
                  .tiles = (uint32_t)size_divide_up(edges, JITTER_EDGE_TILE)}};
}

static void launch(const struct clock_fit *fit, const char *kernel, const int *buffers) {
    JITTER_LAUNCH(fit->job, kernel, buffers, fit->clock, fit->clock.tiles,
                  fit->is_short ? JITTER_EDGE_GROUP : JITTER_GROUP);
}

void clock_fit_queue_count(const struct clock_fit *fit) {
    if (fit->is_short)
        launch(fit, "jitter_short_count", BUFFERS(TIMES, TOTALS, FINDINGS));
    else
        launch(fit, "jitter_count", BUFFERS(GAPS, TOTALS));
    primitive_scan(fit->job, TOTALS, STARTS, SCRATCH, fit->clock.tiles);
}

void clock_fit_count_by(struct clock_fit *fit, double ticks) {
    fit->clock.counts_in_tick = (float)(1 / fmax(ticks, JITTER_TICKS));
}

static double count_intervals(struct clock_fit *fit, double ticks) {
    clock_fit_count_by(fit, ticks);
    clock_fit_queue_count(fit);
    return fmax(job_read_count(fit->job, STARTS, fit->clock.tiles), 1);
}

double clock_fit_count_twice(struct clock_fit *fit, double short_gap) {
    return count_intervals(fit,
                           (double)(fit->ends[1] - fit->ends[0]) / count_intervals(fit, short_gap));
}

static void set_line(struct jitter_clock *clock, double origin, double step) {
    clock->origin = (uint64_t)llround(origin);
    clock->step = (uint64_t)llround(floor(step));
    clock->step_fraction = (uint32_t)llround(floor(ldexp(step - floor(step), 32)));
    clock->units_in_tick = (float)(1 / step);
}

/* The line through the first and last edges leaves errors so small that fp32 can fit them. */
bool clock_fit_finish(struct clock_fit *fit, double total, struct recovered_clock *found) {
    const double step = (double)(fit->ends[1] - fit->ends[0]) / total;
    fit->clock.inverse_total = (float)(1 / total);
    set_line(&fit->clock, (double)fit->ends[0], step);
    launch(fit, fit->is_short ? "jitter_short_fit" : "jitter_fit",
           BUFFERS(TIMES, STARTS, PARTIAL_SUMS, GAPS));
    primitive_reduce(fit->job, PARTIAL_SUMS, SUMS, JITTER_MOMENTS, fit->clock.tiles);
    float sums[JITTER_MOMENTS];
    job_read(fit->job, SUMS, 0, sums, sizeof sums);
    if (fit->is_short && !isfinite(sums[2]))
        return false;
    const double mean_x = sums[0] / (double)found->edges;
    const double slope = (sums[3] - mean_x * sums[2]) / (sums[1] - mean_x * sums[0]);
    const double at_start = sums[2] / (double)found->edges - slope * (mean_x + 0.5);
    found->origin = ((double)fit->ends[0] + at_start * step) / JITTER_TICKS;
    found->unit_interval = step * (1 + slope / total) / JITTER_TICKS;
    set_line(&fit->clock, found->origin * JITTER_TICKS, found->unit_interval * JITTER_TICKS);
    launch(fit, fit->is_short ? "jitter_short_errors" : "jitter_errors",
           BUFFERS(TIMES, STARTS, ERRORS, GAPS));
    return true;
}
