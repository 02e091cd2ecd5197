/* A run against the runs before it. */
#include "suite/regressions/comparison.h"

#include "base/list.h"
#include "base/text.h"
#include "harness/record/matching.h"
#include "suite/regressions/blame.h"

#include <math.h>
#include <stdlib.h>

struct baseline {
    size_t count;
    struct occurrence *items; /* the ok ones since the start */
    size_t runs;              /* since the start */
};

static struct baseline baseline_of(const struct series *series, const struct stored_runs *runs,
                                   size_t start, size_t own_place) {
    /* The run stands in its own baseline only if that starts with it. */
    const size_t left_out =
        own_place == start && start + 1 == runs->count ? runs->count : own_place;
    struct baseline baseline = {.runs = runs->count - start -
                                        (left_out >= start && left_out < runs->count)};
    for (size_t i = 0; i < series->count; i++) {
        if (series->items[i].run >= start && series->items[i].run != left_out &&
            series->items[i].row->ok)
            *LIST_ADD(baseline) = series->items[i];
    }
    return baseline;
}

static bool can_compare(const struct stored_row *before, const struct stored_row *after,
                        enum metric metric) {
    return !isnan(metric_of(before, metric)) &&
           (metric != METRIC_ENERGY || text_equal(before->energy_covers, after->energy_covers));
}

/* Each is one more chance of a false alarm. */
static size_t tests_of(const struct comparison *comparison) {
    size_t tests = 0;
    FOR_EVERY_ROW (row, comparison->later)
        tests +=
            row->ok && (row->file == RUN_RESULTS ||
                        (row->file == RUN_CEILINGS && comparison->criteria.metric == METRIC_RATE));
    return tests;
}

static void judge_rates(const struct comparison *comparison, struct judgement *judgement,
                        const struct baseline *baseline) {
    const enum metric metric = comparison->criteria.metric;
    const struct stored_row *after = judgement->after;
    const struct stored_row **rows = list_of(baseline->count, sizeof(struct stored_row *));
    size_t count = 0;
    bool any_disturbed = false;
    FOR_EACH (earlier, *baseline) {
        /* It would hide a loss as large as its own. */
        const bool is_disturbed = row_has(earlier->row, FLAG_DISTURBED);
        any_disturbed |= is_disturbed;
        if (!is_disturbed && can_compare(earlier->row, after, metric))
            rows[count++] = earlier->row;
    }
    if (count == 0 || isnan(metric_of(after, metric))) {
        judgement->fails = count > 0;
        judgement->verdict = judgement->fails ? "missing" : "unjudged";
        judgement->note = count == 0 && any_disturbed ? "another archbench disturbed its baseline"
                          : metric == METRIC_ENERGY
                              ? "its energy was not measured, or not alike, in both"
                              : "one has no such time";
    } else if (count == 1 && text_equal((*rows)->run->started, after->run->started) &&
               metric_of(*rows, metric) == metric_of(after, metric)) {
        /* A measurement cannot differ from itself. */
        judge_rows(judgement, &after, 1, comparison->criteria, 1);
        judgement->earlier_value = judgement->value = metric_of(after, metric);
        judgement->shift = (struct shift){.freedom = 1};
        judgement->trend = TREND_SAME;
        judgement->runs = 1;
    } else {
        rows[count++] = after;
        judge_rows(judgement, rows, count, comparison->criteria, tests_of(comparison));
    }
    free(rows);
}

/* NULL if each went well. */
static const struct stored_row *broken_round(const struct stored_row *row) {
    FOR_EACH (round, row->run->rounds) {
        if (round_is_of(round, row) && !round->ok)
            return round;
    }
    return NULL;
}

/* A row with no baseline is measured well, as it starts one. */
static void judge_rounds(struct comparison *comparison) {
    FOR_EACH (judgement, *comparison) {
        const struct stored_row *row = judgement->after;
        const struct stored_row *broken = row ? broken_round(row) : NULL;
        if (broken) {
            *judgement = judgement_of(judgement->before, broken);
            judge_status(judgement, true);
            judgement->after = row;
        } else if (row && !judgement->before &&
                   !isnan(metric_of(row, comparison->criteria.metric))) {
            judge_rows(judgement, &row, 1, comparison->criteria, 1);
        }
    }
}

static void judge_series(struct comparison *comparison, const struct baseline *baseline) {
    const struct stored_row *before = baseline->items[baseline->count - 1].row;
    const struct stored_row *after = row_match(before, comparison->later);
    /* One odd run in a folder binds only the next. */
    const bool required =
        baseline->count > 1 || baseline->runs <= 2 || before->run == comparison->earlier;
    if (!after && !required)
        return;
    struct judgement *judgement = judgement_add(comparison, before, after);
    if (!after)
        judge_absence(judgement, comparison->later);
    else if (!after->ok)
        judge_status(judgement, true);
    else
        judge_rates(comparison, judgement, baseline);
}

struct comparison compare_runs(const struct stored_runs *baseline,
                               const struct acceptances *acceptances, const struct stored_run *run,
                               struct criteria criteria) {
    size_t own_place = 0;
    while (own_place < baseline->count &&
           !stored_same_folder(baseline->items[own_place]->path, run->path))
        own_place++;
    const size_t last = baseline->count - 1 - (own_place + 1 == baseline->count && own_place > 0);
    struct comparison comparison = {criteria, baseline->items[last], run};
    struct all_series all = series_collect(baseline);
    for (size_t i = 0; i < all.count; i++) {
        if (all.items[i].latest->file == RUN_CEILINGS && criteria.metric != METRIC_RATE)
            continue;
        struct baseline own = baseline_of(
            &all.items[i], baseline,
            baseline_start(acceptances, baseline, all.items[i].latest->name), own_place);
        if (own.count > 0)
            judge_series(&comparison, &own);
        free(own.items);
    }
    series_free(&all);
    judge_newcomers(&comparison);
    judge_rounds(&comparison);
    name_trends(&comparison);
    /* What changed is told against the runs that a slower row was judged by. */
    for (size_t i = comparison.count; i-- > 0;) {
        if (text_equal(comparison.items[i].verdict, "slower"))
            comparison.earlier = comparison.items[i].before->run;
    }
    return comparison;
}
