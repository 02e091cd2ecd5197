/* Two builds against each other, from rounds in which they took turns. */
#include "suite/regressions/comparison.h"

#include "base/list.h"
#include "base/statistics.h"
#include "harness/record/matching.h"
#include "harness/record/soundness.h"

#include <math.h>
#include <stdlib.h>

struct round {
    const struct stored_run *runs[2];
    struct details samples[2];
};

/* Samples of the same number were taken back to back, so their ratio holds little of the machine's
 * drift. */
static double difference_in(const struct round *round, const struct stored_row *const rows[2],
                            enum metric metric) {
    struct samples seconds[2] = {samples_of(&round->samples[0], rows[0]),
                                 samples_of(&round->samples[1], rows[1])};
    if (metric != METRIC_RATE || seconds[0].count == 0 || seconds[0].count != seconds[1].count)
        return log(metric_of(rows[1], metric) / metric_of(rows[0], metric));
    for (size_t i = 0; i < seconds[0].count; i++)
        seconds[0].values[i] = log(seconds[0].values[i] / seconds[1].values[i]);
    return shift_of_pairs(seconds[0].values, seconds[0].count).change;
}

static void judge_row(struct comparison *comparison, const struct stored_row *first,
                      const struct round *rounds, size_t count) {
    double *differences = list_of(count, sizeof *differences);
    double *earlier = list_of(count, sizeof *earlier);
    const struct stored_row *broken = NULL;
    bool was_ok = false;
    bool is_ok = false;
    size_t pairs = 0;
    for (size_t i = 0; i < count; i++) {
        const struct stored_row *const rows[] = {row_match(first, rounds[i].runs[0]),
                                                 row_match(first, rounds[i].runs[1])};
        was_ok |= rows[0] && rows[0]->ok;
        is_ok |= rows[1] && rows[1]->ok;
        broken = rows[1] && row_went_wrong(rows[1]) ? rows[1] : broken;
        differences[pairs] = rows[0] && rows[1] && rows[0]->ok && rows[1]->ok
                                 ? difference_in(&rounds[i], rows, comparison->criteria.metric)
                                 : NAN;
        if (isfinite(differences[pairs]))
            earlier[pairs++] = metric_of(rows[0], comparison->criteria.metric);
    }
    struct judgement *judgement =
        was_ok ? judgement_add(comparison, first, row_match(first, comparison->later)) : NULL;
    if (judgement && !judgement->after) {
        judge_absence(judgement, comparison->later);
    } else if (judgement && (broken || !is_ok)) {
        const struct stored_row *after = judgement->after;
        judgement->after = broken ? broken : after;
        judge_status(judgement, true);
        judgement->after = after;
    } else if (judgement && pairs == 0) {
        judgement->note = "no round has a value from both; both must fit in memory at once";
    } else if (judgement) {
        judgement->shift = shift_of_pairs(differences, pairs);
        judgement->earlier_value = median_of(earlier, pairs);
        judgement->value = judgement->earlier_value * exp(judgement->shift.change);
        judgement->runs = pairs;
    }
    free(earlier);
    free(differences);
}

bool compare_rounds(const struct stored_runs *old, const struct stored_runs *new,
                    struct criteria criteria, size_t looks, struct comparison *comparison,
                    struct error *error) {
    struct round *rounds = list_of(old->count, sizeof *rounds);
    bool read = true;
    for (size_t i = 0; read && i < 2 * old->count; i++) {
        struct round *round = &rounds[i / 2];
        round->runs[i % 2] = (i % 2 ? new : old)->items[i / 2];
        read = details_read(round->runs[i % 2], RUN_SAMPLES, &round->samples[i % 2], error);
    }
    /* The second round has every case too, and no longer tunes. */
    const size_t shown = old->count > 1;
    *comparison = (struct comparison){criteria, old->items[shown], new->items[shown]};
    if (read) {
        FOR_EACH (row, comparison->earlier->results)
            judge_row(comparison, row, rounds, old->count);
        judge_newcomers(comparison);
        size_t tests = 0;
        FOR_EACH (judgement, *comparison)
            tests += isnan(judgement->shift.change) ? 0 : looks;
        FOR_EACH (judgement, *comparison) {
            judgement->threshold = criteria_threshold(criteria, THRESHOLD_OF_PAIRS);
            judgement->trend = trend_of(judgement->shift, judgement->threshold, tests);
        }
        name_trends(comparison);
    }
    for (size_t i = 0; i < 2 * old->count; i++)
        free(rounds[i / 2].samples[i % 2].items);
    free(rounds);
    return read;
}
