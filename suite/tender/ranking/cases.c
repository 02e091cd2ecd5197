#include "suite/tender/ranking/cases.h"

#include "base/list.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct problems {
    size_t count;
    const struct stored_row **items;
};

static void add_problems(struct problems *problems, const struct offer *offer, const char *name) {
    for (size_t run = 0; run < offer->count; run++) {
        FOR_EACH (row, offer->items[run]->results) {
            bool is_new = row->ok && text_equal(row->name, name) && row_is_ranked(row) &&
                          !row_has(row, FLAG_REDUCED);
            for (size_t i = 0; is_new && i < problems->count; i++)
                is_new = !rows_share_problem(row, problems->items[i]) ||
                         row->work != problems->items[i]->work;
            if (is_new)
                *LIST_ADD(*problems) = row;
        }
    }
}

static bool has_rate(const struct ranking *ranking, const struct ranked_offer *ranked,
                     const struct stored_row *problem) {
    return !isnan(offer_figure(ranking, ranked, problem).rate);
}

bool offer_completed(const struct ranking *ranking, const struct ranked_offer *ranked,
                     const char *name) {
    struct problems problems = {0};
    add_problems(&problems, ranked->offer, name);
    bool completed = false;
    for (size_t i = 0; i < problems.count; i++)
        completed |= has_rate(ranking, ranked, problems.items[i]);
    free(problems.items);
    return completed;
}

static size_t count_with_rate(const struct ranking *ranking, const struct stored_row *problem) {
    size_t count = 0;
    for (size_t i = 0; i < ranking->count; i++)
        count += !ranking->items[i].unjudged && has_rate(ranking, &ranking->items[i], problem);
    return count;
}

/* The one that more have, and then the larger. Of two work counts for one problem, the smaller. */
static bool is_better(const struct ranking *ranking, const struct stored_row *a,
                      const struct stored_row *b) {
    const size_t counts[] = {count_with_rate(ranking, a), count_with_rate(ranking, b)};
    const double more = a->work - b->work;
    if (counts[0] != counts[1])
        return counts[0] > counts[1];
    if (more != 0)
        return rows_share_problem(a, b) ? more < 0 : more > 0;
    return islessgreater(a->case_version, b->case_version)
               ? a->case_version > b->case_version
               : stored_oldest_first(&a->run, &b->run) < 0;
}

/* NULL if there is none. */
static const struct stored_row *choose_problem(const struct ranking *ranking, const char *name) {
    struct problems problems = {0};
    if (ranking->named_reference)
        add_problems(&problems, ranking->named_reference, name);
    for (size_t i = 0; !ranking->named_reference && i < ranking->offers->count; i++)
        add_problems(&problems, &ranking->offers->items[i], name);
    const struct stored_row *best = NULL;
    for (size_t i = 0; i < problems.count; i++)
        best = !best || is_better(ranking, problems.items[i], best) ? problems.items[i] : best;
    free(problems.items);
    return best;
}

static bool choose_common_cases(struct ranking *ranking, struct error *error) {
    struct names seen = {0};
    size_t judged = 0;
    FOR_EACH (each, *ranking) {
        judged += !each->unjudged;
        for (size_t run = 0; run < each->offer->count; run++) {
            FOR_EACH (row, each->offer->items[run]->results)
                names_add(&seen, row->name);
        }
    }
    for (size_t i = 0; i < seen.count; i++) {
        const struct stored_row *problem = choose_problem(ranking, seen.items[i]);
        if (count_with_rate(ranking, problem) == judged)
            *LIST_ADD(ranking->mix) = (struct mix_case){seen.items[i], 0, problem};
        else
            *LIST_ADD(ranking->left_out) = seen.items[i];
    }
    free(seen.items);
    mix_weigh_by_workload(&ranking->mix);
    return ranking->mix.count > 0 ||
           FAIL(error, "no case was completed by all at the same size and input; name the cases "
                       "with --mix to see who lacks what");
}

/* The logarithm of the weighted geometric mean of its rates. NaN if it lacks any, which are then
 * added to `lacking`. */
static double log_speed(const struct ranking *ranking, const struct ranked_offer *ranked,
                        struct error *lacking) {
    double sum = 0;
    FOR_EACH (part, ranking->mix) {
        const double rate = offer_figure(ranking, ranked, part->problem).rate;
        if (isnan(rate) && isnan(sum))
            text_add(&lacking->message, ", ", "%s", part->name);
        else if (isnan(rate))
            text_add(&lacking->message, "; ", "%s lacks %s", offer_title(ranked), part->name);
        sum += part->weight * log(rate);
    }
    return sum;
}

/* A program runs on the CPU or on the cards, and a built-in case on both. */
static bool run_on_same_devices(const struct stored_row *a, const struct stored_row *b) {
    return !a || !b || !row_is_of_program(a) ||
           (row_is_of_program(b) && text_equal(a->device, "cpu") == text_equal(b->device, "cpu"));
}

bool offer_is_partial(const struct ranking *ranking, const struct ranked_offer *ranked,
                      size_t index) {
    const struct stored_row *problem = ranking->mix.items[index].problem;
    const struct figure own = offer_figure(ranking, ranked, problem);
    bool partial = own.shortfall != NULL;
    FOR_EACH (other, ranking->mix)
        partial |= run_on_same_devices(problem, other->problem) &&
                   offer_figure(ranking, ranked, other->problem).devices > own.devices;
    return partial;
}

/* Its time is not that of a sound machine, so it is the last choice as a reference. */
static bool is_impaired(const struct ranking *ranking, const struct ranked_offer *ranked) {
    bool impaired = false;
    for (size_t i = 0; !impaired && i < ranking->mix.count; i++)
        impaired = offer_is_partial(ranking, ranked, i);
    return impaired;
}

/* A mix is a share of somebody's time, so its reference can decide the winner. The slowest is most
 * like the machine that is being replaced. An index has the same order from any reference. */
static bool choose_reference(struct ranking *ranking, const struct ranked_offer *candidates,
                             size_t count, struct error *error) {
    struct error lacking = {""};
    const struct ranked_offer *chosen = NULL;
    double slowest = INFINITY;
    for (const struct ranked_offer *each = candidates; each < candidates + count; each++) {
        const double speed =
            each->unjudged && !ranking->named_reference ? NAN : log_speed(ranking, each, &lacking);
        if (isnan(speed) || (chosen && (ranking->named_reference || !ranking->mix_given)))
            continue;
        const int worse = chosen ? is_impaired(ranking, each) - is_impaired(ranking, chosen) : -1;
        if (worse              ? worse < 0
            : speed != slowest ? speed < slowest
                               : strcmp(offer_title(each), offer_title(chosen)) < 0) {
            chosen = each;
            slowest = speed;
        }
    }
    if (chosen) {
        ranking->reference = *chosen;
        return true;
    }
    if (ranking->named_reference)
        return FAIL(error, "the reference, %s; choose another",
                    count ? lacking.message : "which has no device that is ranked");
    return FAIL(error, "no offer has every case of the mix: %s", lacking.message);
}

bool ranking_choose_cases(struct ranking *ranking, const struct ranked_offer *candidates,
                          size_t count, struct error *error) {
    for (size_t i = 0; i < ranking->mix.count; i++)
        ranking->mix.items[i].problem = choose_problem(ranking, ranking->mix.items[i].name);
    return (ranking->mix_given || choose_common_cases(ranking, error)) &&
           choose_reference(ranking, candidates, count, error);
}
