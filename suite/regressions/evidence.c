#include "suite/regressions/evidence.h"

#include "base/sizes.h"

#include "suite/regressions/neighbours.h"
#include <math.h>
#include <stdlib.h>

void yardsticks_of(const struct stored_row *row, double values[YARDSTICKS + 1]) {
#define RATE(type, member, unit, meaning) row->member,
    const double rates[YARDSTICKS + 1] = {YARDSTICK_COLUMNS(RATE) row->roof};
    for (size_t i = 0; i <= YARDSTICKS; i++)
        values[i] = rates[i] > 0 && isfinite(rates[i]) ? log(rates[i]) : NAN;
}

/* The standard deviation of the samples, from the width of their median's interval. */
static double scatter_of(const struct stored_row *row) {
    return log(row->rate_high / row->rate_low) / (2 * 1.96 * sqrt(M_PI_2)) *
           sqrt(fmax(row->samples, LEAST_SAMPLES_FOR_INTERVAL));
}

/* A row with no interval is taken to scatter as most on its device do, or else by the threshold. */
static double scatter_or_usual(const struct stored_row *row, double threshold) {
    if (!isnan(scatter_of(row)))
        return scatter_of(row);
    struct samples scatters = {0};
    FOR_EVERY_ROW (other, row->run) {
        if (text_equal(other->device, row->device) && !isnan(scatter_of(other)) &&
            scatters.count < MAX_SAMPLES)
            scatters.values[scatters.count++] = scatter_of(other);
    }
    return scatters.count > 0 ? estimate_median(&scatters).median : threshold;
}

static void add_value(struct run_summary *summary, double value) {
    if (isnan(value))
        return;
    const double gap = value - summary->mean;
    summary->mean += gap / (double)++summary->rounds;
    summary->squares += gap * (value - summary->mean);
}

/* Yardsticks run with the row's threads and instruction set, so they are fixed only while those
 * are. */
bool rows_share_setting(const struct stored_row *a, const struct stored_row *b) {
    return !islessgreater(a->threads, b->threads) &&
           text_equal(stored_fact(a->run, "cpu.instruction_set"),
                      stored_fact(b->run, "cpu.instruction_set"));
}

static void add_round(struct evidence *evidence, size_t run, const struct stored_row *round,
                      bool is_fixed) {
    const double value = log(metric_of(round, evidence->metric));
    if (isnan(value))
        return;
    double yardsticks[YARDSTICKS + 1];
    yardsticks_of(is_fixed ? round : &blank_row, yardsticks);
    struct reading *reading = LIST_ADD(evidence->readings);
    *reading = (struct reading){run, value};
    add_value(&evidence->rates[run], value);
    for (size_t i = 0; i <= YARDSTICKS; i++)
        add_value(&evidence->yardsticks[i][run], yardsticks[i]);
    for (size_t i = 0; i < YARDSTICKS; i++)
        reading->yardsticks[i] = yardsticks[i];
}

/* Of the runs before the last. Returns how many `places` it has set. */
static size_t choose_baseline(const struct evidence *evidence, const struct run_summary *values,
                              size_t places[MOST_BASELINE_RUNS]) {
    double *means = list_of(evidence->runs, sizeof *means);
    size_t *runs = list_of(evidence->runs, sizeof *runs);
    size_t count = 0;
    double variances = 0;
    for (size_t i = 0; i + 1 < evidence->runs; i++) {
        const double rounds = (double)values[i].rounds;
        if (rounds == 0)
            continue;
        variances += rounds > LEAST_FREEDOM ? values[i].squares / (rounds - 1) / rounds
                                            : pow(values[i].scatter, 2);
        runs[count] = i;
        means[count++] = values[i].mean;
    }
    count = baseline_choose(means, count, log1p(evidence->threshold),
                            sqrt(variances / (double)count), places);
    for (size_t i = 0; i < count; i++)
        places[i] = runs[places[i]];
    free(runs);
    free(means);
    return count;
}

/* The runs of the baseline share a level. Any other run tells only of the slopes within it. */
static void take_out_drift(struct evidence *evidence) {
    size_t places[MOST_BASELINE_RUNS];
    size_t *group_of = list_of(evidence->runs, sizeof *group_of);
    for (size_t i = 0; i < evidence->runs; i++)
        group_of[i] = i;
    for (size_t i = choose_baseline(evidence, evidence->rates, places); i-- > 0;)
        group_of[places[i]] = places[0];
    evidence->drift =
        drift_fit(evidence->readings.items, evidence->readings.count, group_of, evidence->runs);
    free(group_of);
    if (evidence->drift.count == 0)
        return;
    const struct reading *readings = evidence->readings.items;
    double *values = readings_without_drift(&evidence->drift, readings, evidence->readings.count);
    for (size_t i = 0; i < evidence->readings.count; i++)
        add_value(&evidence->adjusted[readings[i].run], values[i]);
    free(values);
}

void evidence_gather(struct evidence *evidence) {
    const size_t runs = evidence->runs;
    const size_t series = 2 + COUNT_OF(evidence->yardsticks);
    evidence->rates = list_of(series * runs, sizeof *evidence->rates);
    evidence->adjusted = evidence->rates + runs;
    for (size_t i = 0; i < COUNT_OF(evidence->yardsticks); i++)
        evidence->yardsticks[i] = evidence->rates + (2 + i) * runs;
    for (size_t run = 0; run < runs; run++) {
        const struct stored_row *row = evidence->rows[run];
        const struct run_summary blank = {.scatter = scatter_or_usual(row, evidence->threshold),
                                          .samples =
                                              fmax(row->samples, LEAST_SAMPLES_FOR_INTERVAL)};
        for (size_t i = 0; i < series; i++)
            evidence->rates[i * runs + run] = blank;
        const bool is_fixed = rows_share_setting(row, *evidence->rows);
        add_round(evidence, run, row, is_fixed);
        FOR_EACH (round, row->run->rounds) {
            if (round_is_of(round, row))
                add_round(evidence, run, round, is_fixed);
        }
    }
    if (runs > 1)
        take_out_drift(evidence);
    /* The samples' scatter is mostly the host's drift, which these no longer have. */
    for (size_t run = 0; run < runs; run++)
        evidence->adjusted[run].samples = MAX_SAMPLES;
}

void evidence_free(struct evidence *evidence) {
    free(evidence->readings.items);
    free(evidence->rates);
}

bool evidence_has_drift(const struct evidence *evidence) {
    size_t runs = 0;
    for (size_t i = 0; i < evidence->runs; i++)
        runs += evidence->adjusted[i].rounds > 0;
    return runs > 1 && evidence->adjusted[evidence->runs - 1].rounds > 0;
}

struct run_groups evidence_groups(const struct evidence *evidence, const struct finding *finding,
                                  const struct run_summary *values) {
    return (struct run_groups){values,
                               finding->before,
                               finding->before_count,
                               finding->since,
                               evidence->runs,
                               values == evidence->adjusted ? evidence->drift.count : 0,
                               evidence->is_shared,
                               evidence->allowance};
}

static struct shift shift_of(const struct evidence *evidence, const struct finding *finding,
                             const struct run_summary *values) {
    const struct run_groups groups = evidence_groups(evidence, finding, values);
    struct shift shift = shift_between_runs(&groups);
    if (values != evidence->adjusted)
        return shift;
    double differences[YARDSTICKS];
    for (size_t i = 0; i < YARDSTICKS; i++) {
        const struct run_groups own = evidence_groups(evidence, finding, evidence->yardsticks[i]);
        differences[i] = shift_between_runs(&own).change;
    }
    /* A run's rounds are alike, so they tell less of the slopes than their number (Moulton, 1986).
     */
    const double rounds = (double)evidence->readings.count / (double)evidence->runs;
    const double alike =
        fmin(fmax(rounds * pow(shift.error, 2) / evidence->drift.variance, 1), rounds);
    shift.error = hypot(shift.error, sqrt(alike) * drift_error(&evidence->drift, differences));
    return shift;
}

/* The surest loss over all ways to cut the runs in two (Hawkins, Qiu and Kang, 2003), among those
 * that the first run after the cut and the last run both show. So a loss that has slipped into the
 * baseline is found against the runs before it. Its `since` is 0 if there is none. */
static struct finding lasting_loss(const struct evidence *evidence,
                                   const struct run_summary *values, struct finding cut) {
    struct finding surest = {0};
    for (cut.since = evidence->runs - 2; cut.since > cut.before[0]; cut.since--) {
        while (cut.before[cut.before_count - 1] >= cut.since)
            cut.before_count--;
        if (values[cut.since].rounds == 0)
            continue;
        const struct run_groups groups = evidence_groups(evidence, &cut, values);
        cut.shift = shift_of(evidence, &cut, values);
        const double halfway = shift_level(&groups) + cut.shift.change / 2;
        if (cut.shift.change <= -log1p(evidence->threshold) && values[cut.since].mean < halfway &&
            values[evidence->runs - 1].mean < halfway &&
            (surest.since == 0 ||
             cut.shift.change / cut.shift.error < surest.shift.change / surest.shift.error))
            surest = cut;
    }
    return surest;
}

struct finding evidence_find(const struct evidence *evidence, const struct run_summary *values) {
    struct finding last = {.since = evidence->runs - 1};
    last.before_count = choose_baseline(evidence, values, last.before);
    last.shift = shift_of(evidence, &last, values);
    last.trend = trend_of(last.shift, evidence->threshold, evidence->tests);
    struct finding lasting = lasting_loss(evidence, values, last);
    if (lasting.since == 0 || trend_of(lasting.shift, evidence->threshold, 1) != TREND_SLOWER)
        return last;
    lasting.trend = trend_of(lasting.shift, evidence->threshold,
                             evidence->tests * (evidence->runs - 2 - last.before[0]));
    last.lost_since = lasting.lost_since = lasting.trend == TREND_SLOWER ? lasting.since : 0;
    return last.trend == TREND_SLOWER ? last : lasting;
}

/* Whether the last run is as far below the earlier ones as one round in forty of theirs is. */
static bool is_beyond_rounds(const struct run_groups *groups, double change) {
    double squares = 0;
    double freedom = 0;
    for (size_t i = 0; i < groups->before_count; i++) {
        squares += groups->runs[groups->before[i]].squares;
        freedom += fmax((double)groups->runs[groups->before[i]].rounds - 1, 0);
    }
    return !(-change < 1.96 * sqrt(squares / freedom));
}

double evidence_fall(const struct evidence *evidence, const struct finding *finding) {
    double deepest = 0;
    for (size_t i = 0; i < COUNT_OF(evidence->yardsticks); i++) {
        struct run_groups groups = evidence_groups(evidence, finding, evidence->yardsticks[i]);
        groups.allowance = 0;
        const struct shift shift = shift_between_runs(&groups);
        /* Launches bind few rows, and vary the most. */
        if (i != LAUNCH_YARDSTICK && !isnan(shift.change) &&
            is_beyond_rounds(&groups, shift.change) &&
            trend_of(shift, evidence->threshold, 1) == TREND_SLOWER)
            deepest = fmin(deepest, shift.change);
    }
    return deepest;
}
