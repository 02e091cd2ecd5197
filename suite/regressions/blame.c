#include "suite/regressions/blame.h"

#include "harness/record/matching.h"
#include "suite/regressions/evidence.h"

#include <math.h>

/* Two virtual processors that land on one core have half their speed. */
#define MOST_OF_A_SHARED_HOST M_LN2

/* A shared host changes pace for hours, so its loss counts only after so many runs and seconds. */
enum { LASTING_RUNS = 3, LASTING_SECONDS = 86400 };

/* A loss ends the rounds early only if it has so many, and is so many times as sure as it need be.
 * So the looks on the way add little to the risk (Haybittle and Peto's rule). */
enum { ROUNDS_OF_A_LOSS = 3, SURER = 10 };

/* On a shared host, rounds that follow each other are alike, so a few decide nothing. */
enum { ROUNDS_ON_A_SHARED_HOST = 16 };

static bool is_latency(const struct stored_row *row) {
    return row->file == RUN_CEILINGS && text_equal(row->unit, "s");
}

/* Whether virtual processors set its pace, and are as many and as able as before. */
static bool is_shared(const struct stored_row *before, const struct stored_row *after) {
    return (text_equal(after->device_id, "cpu") || is_latency(after)) &&
           text_equal(stored_fact(after->run, "virtual"), "yes") &&
           rows_share_setting(before, after);
}

/* The most that a yardstick moved between the two, or else a ceiling. */
static double host_move(const struct stored_row *before, const struct stored_row *after) {
    double yardsticks[2][YARDSTICKS + 1];
    yardsticks_of(before, yardsticks[0]);
    yardsticks_of(after, yardsticks[1]);
    double move = NAN;
    for (size_t i = 0; i < YARDSTICKS; i++)
        move = fmax(move, fabs(yardsticks[1][i] - yardsticks[0][i]));
    const bool has_yardsticks = !isnan(move);
    FOR_EACH (ceiling, after->run->ceilings) {
        const struct stored_row *earlier = row_match(ceiling, before->run);
        if (!has_yardsticks && earlier && text_equal(ceiling->device_id, "cpu"))
            move = fmax(move, fabs(log(ceiling->rate / earlier->rate)));
    }
    return fmin(move, MOST_OF_A_SHARED_HOST);
}

/* Only rounds can show how steady a card is, and only more runs how cards of one name differ. */
static double threshold_for(struct criteria criteria, const struct stored_row *const *rows,
                            size_t count) {
    const struct stored_row *row = rows[count - 1];
    const bool is_steady =
        criteria.metric == METRIC_RATE && row->file == RUN_RESULTS &&
        !text_equal(row->device_id, "cpu") && !row_is_of_program(row) &&
        *stored_fact(row->run, "against") &&
        (count > LEAST_FREEDOM + 1 || text_equal(row->device_id, (*rows)->device_id));
    return criteria_threshold(criteria, is_steady ? THRESHOLD_OF_CARDS : THRESHOLD_OF_RUNS);
}

static bool machine_has_lost(const struct evidence *evidence, const struct finding *whole) {
    const struct stored_row *row = evidence->rows[evidence->runs - 1];
    const size_t since = whole->lost_since;
    return whole->trend == TREND_SLOWER &&
           (!evidence->is_shared ||
            (-whole->shift.change > MOST_OF_A_SHARED_HOST && !is_latency(row)) ||
            (since > 0 && evidence->runs - since >= LASTING_RUNS &&
             row->run->moment - evidence->rows[since]->run->moment >= LASTING_SECONDS));
}

static void adopt(struct judgement *judgement, const struct evidence *evidence,
                  const struct finding *finding) {
    const struct run_groups groups = evidence_groups(evidence, finding, evidence->rates);
    judgement->before = evidence->rows[finding->before[finding->before_count - 1]];
    judgement->runs = finding->before_count;
    judgement->shift = shift_between_runs(&groups);
    judgement->earlier_value = exp(shift_level(&groups));
    judgement->value = judgement->earlier_value * exp(judgement->shift.change);
    judgement->trend = finding->trend;
    if (finding->lost_since > 0 || finding->since + 1 < evidence->runs)
        judgement->note = text_format(
            "%s since %s", finding->lost_since ? "it has been slower" : "it may have been slower",
            evidence->rows[finding->lost_since ? finding->lost_since : finding->since]->run->path);
    if (finding->since + 1 < evidence->runs)
        text_add(&judgement->note, ", ", "and `now` is the mean of the last %zu runs",
                 evidence->runs - finding->since);
}

static void blame_machine(struct judgement *judgement, const struct evidence *evidence,
                          const struct finding *whole) {
    adopt(judgement, evidence, whole);
    judgement->machine_change = judgement->shift.change;
    if (machine_has_lost(evidence, whole))
        judgement->cause = "machine";
    else if (whole->trend == TREND_SLOWER)
        judgement->trend = TREND_INCONCLUSIVE;
}

/* The slopes hold only where the yardsticks have been. So one that has fallen beyond chance is
 * given as much of the loss as it can account for. */
static void judge_result(struct judgement *judgement, const struct evidence *evidence) {
    const struct finding whole = evidence_find(evidence, evidence->rates);
    const bool has_drift = evidence_has_drift(evidence);
    const struct finding own = has_drift ? evidence_find(evidence, evidence->adjusted) : whole;
    const double least = log1p(evidence->threshold);
    const bool is_adjusted =
        has_drift && (evidence->is_shared || shift_margin(own.shift) < shift_margin(whole.shift));
    const struct finding *found = is_adjusted ? &own : &whole;
    const bool has_lost = machine_has_lost(evidence, &whole);
    const double fall = found->trend == TREND_SLOWER || has_lost
                            ? evidence_fall(evidence, has_lost ? &whole : found)
                            : 0;
    if ((fall < 0 && whole.shift.change - fall > -least - shift_margin(own.shift) / 2) ||
        (has_lost && found->trend != TREND_SLOWER &&
         whole.shift.change - own.shift.change < -least)) {
        blame_machine(judgement, evidence, &whole);
        return;
    }
    if (has_lost && found->trend != TREND_SLOWER)
        found = &whole;
    adopt(judgement, evidence, found);
    if (found == &own && has_drift) {
        judgement->code = own.shift;
        judgement->machine_change = judgement->shift.change - own.shift.change;
    }
    judgement->cause = found->trend == TREND_SLOWER ? "code" : NULL;
}

/* More rounds are no use once its own mean is known far better than the threshold asks. */
static bool wants_rounds(const struct judgement *judgement, const struct evidence *evidence) {
    const struct run_summary *own =
        &(evidence_has_drift(evidence) ? evidence->adjusted : evidence->rates)[evidence->runs - 1];
    const double rounds = (double)own->rounds;
    const bool is_known =
        own->rounds > LEAST_FREEDOM + 1 &&
        2 * sqrt(own->squares / (rounds - 1) / rounds) < log1p(evidence->threshold) / 8;
    const bool is_early = evidence->is_shared && own->rounds < ROUNDS_ON_A_SHARED_HOST &&
                          !(-judged_shift(judgement).change > MOST_OF_A_SHARED_HOST);
    if (judgement->trend == TREND_SLOWER)
        return !is_known && (is_early || own->rounds < ROUNDS_OF_A_LOSS ||
                             trend_of(judged_shift(judgement), evidence->threshold,
                                      SURER * evidence->tests) != TREND_SLOWER);
    return judgement->after->file == RUN_RESULTS && !is_known &&
           (is_early || judgement->trend == TREND_INCONCLUSIVE);
}

void judge_rows(struct judgement *judgement, const struct stored_row *const *rows, size_t count,
                struct criteria criteria, size_t tests) {
    const struct stored_row *row = rows[count - 1];
    struct evidence evidence = {rows,
                                count,
                                criteria.metric,
                                threshold_for(criteria, rows, count),
                                tests,
                                is_shared(*rows, row)};
    if (evidence.is_shared)
        evidence.allowance =
            row->file == RUN_CEILINGS ? MOST_OF_A_SHARED_HOST : host_move(*rows, row);
    evidence_gather(&evidence);
    if (count > 1 && row->file == RUN_CEILINGS) {
        const struct finding whole = evidence_find(&evidence, evidence.rates);
        blame_machine(judgement, &evidence, &whole);
    } else if (count > 1) {
        judge_result(judgement, &evidence);
    }
    judgement->threshold = evidence.threshold;
    judgement->rounds = evidence.rates[count - 1].rounds;
    judgement->wants_rounds = wants_rounds(judgement, &evidence);
    evidence_free(&evidence);
}
