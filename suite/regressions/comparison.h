/* A run held against a baseline, row by row. */
#pragma once

#include "base/shift.h"
#include "suite/regressions/accepted.h"
#include "suite/regressions/series.h"

struct criteria {
    enum metric metric;
    double threshold; /* the least effect, as a share */
};

struct judgement {
    const struct stored_row *before, *after; /* one may be NULL */
    const char *verdict; /* a trend; or invalid, error, skipped, missing, new or unjudged */
    bool fails;
    const char *note;

    /* Only where it has a trend; otherwise NaN. */
    double earlier_value, value;
    struct shift shift;
    struct evidence evidence; /* between runs */
    size_t runs;              /* in its baseline, or rounds */
};

struct comparison {
    struct criteria criteria;
    const struct stored_run *earlier,
        *later; /* the latest run of the baseline, and the one that is judged */
    size_t count;
    struct judgement *items; /* the caller frees them */
};

/* `run` may be one of the baseline's, and is then left out of it. */
struct comparison compare_runs(const struct stored_runs *baseline,
                               const struct acceptances *acceptances, const struct stored_run *run,
                               struct criteria criteria);

/* Run n of each was made beside run n of the other; later rounds may have fewer cases. The caller
 * may stop at any of so many `looks`. */
bool compare_rounds(const struct stored_runs *old, const struct stored_runs *new,
                    struct criteria criteria, size_t looks, struct comparison *comparison,
                    struct error *error);

struct tally {
    size_t judged;  /* results with a trend, without the ceilings */
    size_t joined;  /* results that were ok, and are there again */
    size_t cleared; /* results whose interval rules out a loss that would count */
    size_t failing, inconclusive, slower, faster, same;
};

struct tally comparison_tally(const struct comparison *comparison);

static inline const struct stored_row *judged_row(const struct judgement *judgement) {
    return judgement->after ? judgement->after : judgement->before;
}

/* For both ways of comparing. */
struct judgement *judgement_add(struct comparison *comparison, const struct stored_row *before,
                                const struct stored_row *after);
void judge_absence(struct judgement *judgement, const struct stored_run *later);
void judge_status(struct judgement *judgement, bool was_ok);
void judge_newcomers(struct comparison *comparison);
void judge_trends(struct comparison *comparison, size_t looks);
