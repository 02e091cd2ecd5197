/* The verdicts, whichever way the shifts were found. */
#include "suite/regressions/comparison.h"

#include "base/list.h"
#include "base/text.h"
#include "harness/record/matching.h"
#include "harness/record/soundness.h"

#include <math.h>

struct judgement judgement_of(const struct stored_row *before, const struct stored_row *after) {
    return (struct judgement){before,
                              after,
                              "unjudged",
                              .trend = TREND_INCONCLUSIVE,
                              .earlier_value = NAN,
                              .value = NAN,
                              .shift = {NAN, NAN},
                              .code = {NAN, NAN},
                              .machine_change = NAN};
}

struct judgement *judgement_add(struct comparison *comparison, const struct stored_row *before,
                                const struct stored_row *after) {
    struct judgement *judgement = LIST_ADD(*comparison);
    *judgement = judgement_of(before, after);
    return judgement;
}

void judge_absence(struct judgement *judgement, const struct stored_run *later) {
    const struct stored_row *row = judgement->before;
    struct error why;
    explain_no_match(row, later, "the run", &why);
    judgement->fails = !row_is_left_out(row, later);
    judgement->verdict = judgement->fails ? "missing" : "unjudged";
    judgement->note = why.message;
}

void judge_status(struct judgement *judgement, bool was_ok) {
    const struct stored_row *row = judgement->after;
    judgement->verdict = status_name(row->status);
    judgement->fails = was_ok || row->status != STATUS_SKIPPED;
    judgement->note = row->reason;
}

void judge_newcomers(struct comparison *comparison) {
    const struct stored_rows kinds[] = {comparison->later->results, comparison->later->ceilings};
    const size_t known = comparison->count;
    for (size_t kind = 0; kind < 2; kind++) {
        FOR_EACH (row, kinds[kind]) {
            bool seen = row->file == RUN_CEILINGS && comparison->criteria.metric != METRIC_RATE;
            for (size_t i = 0; i < known; i++)
                seen |= comparison->items[i].after == row;
            if (seen)
                continue;
            struct judgement *judgement = judgement_add(comparison, NULL, row);
            struct error why = {"it has no ok result in the baseline"};
            if (!row_match(row, comparison->earlier))
                explain_no_match(row, comparison->earlier, "the baseline", &why);
            judgement->verdict = "new";
            judgement->note = why.message;
            if (!row->ok)
                judge_status(judgement, false);
        }
    }
}

void name_trends(struct comparison *comparison) {
    static const char *const words[] = {"same", "faster", "slower", "inconclusive"};
    FOR_EACH (judgement, *comparison) {
        if (isnan(judgement->shift.change))
            continue;
        judgement->verdict = words[judgement->trend];
        judgement->fails = judgement->trend == TREND_SLOWER;
        if (row_has(judgement->after, FLAG_THROTTLED) &&
            !row_has(judgement->before, FLAG_THROTTLED))
            text_add(&judgement->note, "; ", "it was throttled, and the baseline was not");
        if (row_has(judgement->after, FLAG_UNCHECKED))
            text_add(&judgement->note, "; ", UNCHECKED_REASON);
    }
}

struct tally comparison_tally(const struct comparison *comparison) {
    struct tally tally = {0};
    const enum run_file judged_file =
        run_is_of_ceilings(comparison->later) ? RUN_CEILINGS : RUN_RESULTS;
    FOR_EACH (judgement, *comparison) {
        const bool is_result = judged_row(judgement)->file == judged_file;
        tally.judged += is_result && !isnan(judgement->shift.change);
        tally.joined += is_result && judgement->before && judgement->after;
        const struct shift shift = judged_shift(judgement);
        tally.cleared +=
            is_result && shift.change - shift_margin(shift) >= -log1p(judgement->threshold);
        tally.slower_machine += text_equal(text_or_empty(judgement->cause), "machine");
        tally.failing += judgement->fails;
        tally.inconclusive += text_equal(judgement->verdict, "inconclusive");
        tally.slower += text_equal(judgement->verdict, "slower");
        tally.faster += text_equal(judgement->verdict, "faster");
        tally.same += text_equal(judgement->verdict, "same");
    }
    return tally;
}
