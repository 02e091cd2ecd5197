#include "suite/tender/ranking/ranking.h"

#include "base/list.h"
#include "base/text.h"
#include "harness/record/soundness.h"
#include "suite/tender/ranking/cases.h"

#include "base/sizes.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct ranked_offers {
    size_t count;
    struct ranked_offer *items;
};

static bool has_evidence(const struct offer *offer) {
    bool measured = false;
    for (size_t i = 0; i < offer->count; i++) {
        FOR_EACH (row, offer->items[i]->results)
            measured |= row->status != STATUS_SKIPPED;
    }
    return measured && !offer->cut_short;
}

/* An offer that cannot be judged is listed as a whole. */
static void enter(struct ranked_offers *field, const struct offer *offer, bool by_device) {
    const struct stored_run *run = offer->items[0];
    const bool unjudged = !has_evidence(offer);
    by_device &= !unjudged;
    for (size_t i = 0; i < (by_device ? run->devices.count : 1); i++) {
        if (by_device && !device_is_physical(run, &run->devices.items[i]))
            continue;
        const size_t order = field->count;
        *LIST_ADD(*field) = (struct ranked_offer){
            offer, by_device ? &run->devices.items[i] : NULL, .order = order, .unjudged = unjudged,
            .spending = {NO_PRICE, "", {NAN, NAN, NAN, NAN}, NAN, ""}};
    }
}

struct figure offer_figure(const struct ranking *ranking, const struct ranked_offer *ranked,
                           const struct stored_row *problem) {
    return problem ? figure_of(
                         ranked->offer, ranked->device,
                         (struct question){problem, ranking->with_transfers, .beyond_caches = true})
                   : (struct figure){NAN};
}

static void take_figures(const struct ranking *ranking, struct ranked_offer *ranked) {
    ranked->figures = list_of(ranking->mix.count, sizeof *ranked->figures);
    for (size_t i = 0; i < ranking->mix.count; i++) {
        ranked->figures[i] =
            offer_figure(ranking, ranked, ranked->unjudged ? NULL : ranking->mix.items[i].problem);
        ranked->basis = size_max(ranked->basis, ranked->figures[i].basis);
        ranked->added_up |= figure_is_added_up(&ranked->figures[i]);
    }
}

/* An offer that was measured together is not held to a harder test than the others. */
static double joint_loss(const struct ranking *ranking) {
    double worst = USUAL_JOINT_LOSS;
    FOR_EACH (each, *ranking) {
        double loss = 0;
        for (size_t i = 0; i < ranking->mix.count; i++)
            loss += ranking->mix.items[i].weight * each->figures[i].joint_loss;
        worst = fmax(worst, loss);
    }
    return worst;
}

/* Times add up, so a mix takes the harmonic mean of the ratios. An index takes the geometric. */
void offer_score(const struct ranking *ranking, struct ranked_offer *ranked) {
    enum { KINDS = 4 };
    double *const scores[KINDS] = {&ranked->score, &ranked->low, &ranked->high,
                                   &ranked->under_load};
    double sums[KINDS] = {0};
    for (size_t i = 0; i < ranking->mix.count; i++) {
        const struct figure *figure = &ranked->figures[i];
        const double kept = figure_kept(figure, ranking->joint_loss);
        const double rates[KINDS] = {figure->rate, figure->low, figure->high, kept * figure->rate};
        for (size_t kind = 0; kind < KINDS; kind++) {
            const double ratio =
                isnan(figure->rate) ? NAN : rates[kind] / ranking->reference.figures[i].rate;
            sums[kind] +=
                ranking->mix.items[i].weight * (ranking->mix_given ? 1 / ratio : log(ratio));
        }
    }
    for (size_t kind = 0; kind < KINDS; kind++)
        *scores[kind] = ranking->mix_given ? 1 / sums[kind] : exp(sums[kind]);
}

double offer_least(const struct ranked_offer *ranked) {
    return ranked->low * ranked->under_load / ranked->score;
}

double offer_time_share(const struct ranking *ranking, const struct ranked_offer *ranked,
                        size_t index) {
    const double ratio = ranked->figures[index].rate / ranking->reference.figures[index].rate;
    return ranking->mix.items[index].weight * (ranking->mix_given ? ranked->score / ratio : 1);
}

static int best_first(const void *left, const void *right) {
    const struct ranked_offer *a = left;
    const struct ranked_offer *b = right;
    const double first = isnan(a->score) ? -1 : a->score;
    const double second = isnan(b->score) ? -1 : b->score;
    return first != second ? (first < second) - (first > second)
                           : strverscmp(offer_title(a), offer_title(b));
}

/* A tie is with the best of a group, so that a chain of overlaps does not tie everyone. */
static void assign_places(struct ranking *ranking) {
    qsort(ranking->items, ranking->count, sizeof *ranking->items, best_first);
    struct ranked_offer *leader = NULL;
    for (size_t i = 0; i < ranking->count && !isnan(ranking->items[i].score); i++) {
        struct ranked_offer *ranked = &ranking->items[i];
        if (leader && ranked->high >= offer_least(leader)) {
            ranked->place = leader->place;
            ranked->tied = leader->tied = true;
        } else {
            ranked->place = i + 1;
            leader = ranked;
        }
    }
}

static bool has_judged_offer(const struct ranking *ranking, struct error *error) {
    error_set(error, "no run has a device that is ranked; a CPU under OpenCL is not");
    for (size_t i = 0; i < ranking->count; i++) {
        if (!ranking->items[i].unjudged)
            return true;
        run_is_incomplete(ranking->items[i].offer->items[0], error);
    }
    return false;
}

bool ranking_make(struct ranking *ranking, struct error *error) {
    struct ranked_offers field = {0};
    struct ranked_offers references = {0};
    FOR_EACH (offer, *ranking->offers)
        enter(&field, offer, ranking->by_device);
    if (ranking->named_reference)
        enter(&references, ranking->named_reference, ranking->by_device);
    ranking->count = field.count;
    ranking->items = field.items;
    ranking->mix_given = ranking->mix.count > 0;
    const struct ranked_offers *candidates = ranking->named_reference ? &references : &field;
    const bool judged = has_judged_offer(ranking, error);
    const bool chosen =
        judged && ranking_choose_cases(ranking, candidates->items, candidates->count, error);
    ranking->lacks_results = !judged || (!chosen && !ranking->named_reference);
    free(references.items);
    if (!chosen)
        return false;
    ranking->reference.unjudged = false; /* it only sets the scale */
    take_figures(ranking, &ranking->reference);
    for (size_t i = 0; i < ranking->count; i++)
        take_figures(ranking, &ranking->items[i]);
    ranking->joint_loss = joint_loss(ranking);
    for (size_t i = 0; i < ranking->count; i++)
        offer_score(ranking, &ranking->items[i]);
    assign_places(ranking);
    return true;
}

void ranking_free(struct ranking *ranking) {
    for (size_t i = 0; i < ranking->count; i++)
        free(ranking->items[i].figures);
    free(ranking->reference.figures);
    free(ranking->items);
    free(ranking->mix.items);
    free(ranking->left_out.items);
}

const char *offer_title(const struct ranked_offer *ranked) {
    const char *title = ranked->offer->name;
    if (ranked->device)
        text_add(&title, ": ", "%s", ranked->device->handle);
    return title;
}

const char *ranking_score_name(const struct ranking *ranking) {
    return ranking->mix_given ? "score" : "index";
}

const char *offer_basis(const struct ranked_offer *ranked) {
    return ranked->unjudged                                      ? "incomplete"
           : ranked->place == 0                                  ? "non-compliant"
           : ranked->added_up && ranked->basis == BASIS_MEASURED ? "added up"
                                                                 : basis_name(ranked->basis);
}
