/* A run held against a baseline, row by row. */
#pragma once

#include "base/shift.h"
#include "suite/regressions/accepted.h"
#include "suite/regressions/series.h"

#include <math.h>

struct criteria {
    enum metric metric;
    double threshold; /* the least effect, as a share; NaN for the usual one */
};

/* The usual ones are half of the loss that each way of measuring sets out to find. */
#define THRESHOLD_OF_RUNS 0.05
#define THRESHOLD_OF_PAIRS 0.015
#define THRESHOLD_OF_CARDS 0.01

static inline double criteria_threshold(struct criteria criteria, double usual) {
    return isnan(criteria.threshold) ? usual : criteria.threshold;
}

struct judgement {
    const struct stored_row *before, *after; /* one may be NULL */
    const char *verdict; /* a trend; or invalid, error, skipped, missing, new or unjudged */
    bool fails;
    const char *note;

    /* Only where it has a trend; otherwise NaN. */
    enum trend trend;
    double threshold;
    double earlier_value, value;
    struct shift shift;
    size_t runs; /* in its baseline, or rounds of a pair */

    /* Only between runs. */
    struct shift code;     /* without the host's drift; NaN if that is not known */
    double machine_change; /* that drift, or NaN */
    const char *cause;     /* of a loss: code or machine; or NULL */
    size_t rounds;
    bool wants_rounds;
};

/* The one that its verdict rests on. */
static inline struct shift judged_shift(const struct judgement *judgement) {
    return isnan(judgement->code.change) ? judgement->shift : judgement->code;
}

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
    size_t slower_machine; /* among the slower */
};

struct tally comparison_tally(const struct comparison *comparison);

static inline const struct stored_row *judged_row(const struct judgement *judgement) {
    return judgement->after ? judgement->after : judgement->before;
}

/* For both ways of comparing. */
struct judgement judgement_of(const struct stored_row *before, const struct stored_row *after);
struct judgement *judgement_add(struct comparison *comparison, const struct stored_row *before,
                                const struct stored_row *after);
void judge_absence(struct judgement *judgement, const struct stored_run *later);
void judge_status(struct judgement *judgement, bool was_ok);
void judge_newcomers(struct comparison *comparison);
void name_trends(struct comparison *comparison);
