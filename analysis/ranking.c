#include "analysis/ranking.h"

#include "base/list.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>

static const struct cost no_cost = {NAN, NAN, "", NAN, NAN, NAN, NAN, ""};

struct field {
    size_t count;
    struct contestant *items;
};

static void enter(struct field *field, const struct offer *offer, bool by_device) {
    const struct stored_run *run = offer->items[0];
    for (size_t i = 0; i < (by_device ? run->devices.count : 1); i++) {
        if (by_device && !device_is_physical(run, &run->devices.items[i]))
            continue;
        const size_t order = field->count;
        *LIST_ADD(*field) =
            (struct contestant){offer,          by_device ? &run->devices.items[i] : NULL,
                                .order = order, .score = NAN,
                                .low = NAN,     .high = NAN,
                                .cost = no_cost};
    }
}

/* The largest at which it has a rate; or NULL. */
static const struct stored_row *problem_of(const struct contestant *contestant, const char *name) {
    const struct stored_row *largest = NULL;
    for (size_t i = 0; i < contestant->offer->count; i++) {
        FOR_EACH_ROW (row, contestant->offer->items[i]->results) {
            if (row->ok && row_is_contender(row) && text_equal(row->name, name) &&
                !text_has_word(row->flags, "reduced") &&
                (!largest || row_number(row, "work") > row_number(largest, "work")))
                largest = row;
        }
    }
    return largest;
}

static struct figure figure_for(const struct ranking *ranking, const struct contestant *contestant,
                                const struct stored_row *problem) {
    return problem ? figure_of(contestant->offer, contestant->device,
                               (struct question){problem, ranking->with_transfers})
                   : (struct figure){NAN};
}

/* The first case of the mix that it lacks; or NULL. It leaves the mix with its problems. */
static const char *adopt_problems(struct ranking *ranking, const struct contestant *contestant) {
    for (struct ingredient *part = ranking->mix.items;
         part < ranking->mix.items + ranking->mix.count; part++) {
        part->problem = problem_of(contestant, part->name);
        if (isnan(figure_for(ranking, contestant, part->problem).rate))
            return part->name;
    }
    return NULL;
}

static bool choose_measure(struct ranking *ranking, const struct field *candidates,
                           struct error *error) {
    const char *lacking = "a device that is ranked";
    for (size_t i = 0; i < candidates->count; i++) {
        lacking = adopt_problems(ranking, &candidates->items[i]);
        if (!lacking) {
            ranking->measure = candidates->items[i];
            return true;
        }
    }
    if (ranking->reference)
        return FAIL(error, "the reference, %s, lacks %s; choose another", ranking->reference->name,
                    lacking);
    return FAIL(error, "no offer has every case of the mix; %s lacks %s",
                candidates->count ? candidates->items[candidates->count - 1].offer->name : "each",
                lacking);
}

static bool all_have(const struct ranking *ranking, const struct stored_row *problem) {
    bool have = !isnan(figure_for(ranking, &ranking->measure, problem).rate);
    for (size_t i = 0; have && i < ranking->count; i++)
        have = !isnan(figure_for(ranking, &ranking->items[i], problem).rate);
    return have;
}

static bool choose_common_cases(struct ranking *ranking, struct error *error) {
    struct names seen = {0};
    for (size_t i = 0; i < ranking->offers->count; i++) {
        for (size_t run = 0; run < ranking->offers->items[i].count; run++) {
            FOR_EACH_ROW (row, ranking->offers->items[i].items[run]->results)
                names_add(&seen, row->name);
        }
    }
    for (size_t i = 0; i < seen.count; i++) {
        const struct stored_row *problem = problem_of(&ranking->measure, seen.items[i]);
        if (all_have(ranking, problem))
            *LIST_ADD(ranking->mix) = (struct ingredient){seen.items[i], 0, problem};
        else
            *LIST_ADD(ranking->left_out) = seen.items[i];
    }
    free(seen.items);
    mix_weigh_by_workload(&ranking->mix);
    return ranking->mix.count > 0 ||
           FAIL(error, "no case was completed by all at the same size and input; name the cases "
                       "with --mix to see who lacks what");
}

static void score(const struct ranking *ranking, struct contestant *contestant) {
    contestant->figures = list_of(ranking->mix.count, sizeof *contestant->figures);
    double logs[3] = {0};
    for (size_t i = 0; i < ranking->mix.count; i++) {
        const struct figure figure = contestant->figures[i] =
            figure_for(ranking, contestant, ranking->mix.items[i].problem);
        const double rates[] = {figure.rate, figure.low, figure.high};
        for (size_t end = 0; end < 3; end++)
            logs[end] +=
                ranking->mix.items[i].weight *
                log(isnan(figure.rate) ? NAN : rates[end] / ranking->measure.figures[i].rate);
        contestant->added_up |= figure.devices > 1 && !figure.together;
    }
    contestant->score = exp(logs[0]);
    contestant->low = exp(logs[1]);
    contestant->high = exp(logs[2]);
}

static int best_first(const void *left, const void *right) {
    const struct contestant *a = left;
    const struct contestant *b = right;
    const double first = isnan(a->score) ? -1 : a->score;
    const double second = isnan(b->score) ? -1 : b->score;
    return first != second ? (first < second) - (first > second)
                           : (a->order > b->order) - (a->order < b->order);
}

/* A tie is with the best of a group, so that a chain of overlaps does not tie everyone. */
static void assign_places(struct ranking *ranking) {
    qsort(ranking->items, ranking->count, sizeof *ranking->items, best_first);
    struct contestant *leader = NULL;
    for (size_t i = 0; i < ranking->count && !isnan(ranking->items[i].score); i++) {
        struct contestant *contestant = &ranking->items[i];
        if (leader && contestant->high >= leader->low) {
            contestant->place = leader->place;
            contestant->tied = leader->tied = true;
        } else {
            contestant->place = i + 1;
            leader = contestant;
        }
    }
}

bool ranking_make(struct ranking *ranking, struct error *error) {
    struct field field = {0};
    struct field references = {0};
    for (size_t i = 0; i < ranking->offers->count; i++)
        enter(&field, &ranking->offers->items[i], ranking->by_device);
    if (ranking->reference)
        enter(&references, ranking->reference, ranking->by_device);
    ranking->count = field.count;
    ranking->items = field.items;
    ranking->mix_given = ranking->mix.count > 0;
    const bool chosen =
        (field.count > 0 ||
         FAIL(error, "no run has a device that is ranked; a CPU under OpenCL is not")) &&
        choose_measure(ranking, ranking->reference ? &references : &field, error) &&
        (ranking->mix_given || choose_common_cases(ranking, error));
    free(references.items);
    if (!chosen)
        return false;
    score(ranking, &ranking->measure);
    for (size_t i = 0; i < ranking->count; i++)
        score(ranking, &ranking->items[i]);
    assign_places(ranking);
    return true;
}

void ranking_free(struct ranking *ranking) {
    for (size_t i = 0; i < ranking->count; i++)
        free(ranking->items[i].figures);
    free(ranking->measure.figures);
    free(ranking->items);
    free(ranking->mix.items);
    free(ranking->left_out.items);
}

struct title contestant_title(const struct contestant *contestant) {
    struct title title;
    TEXT_SET(title.text, "%s", contestant->offer->name);
    if (contestant->device)
        TEXT_ADD(title.text, ": ", "%s", contestant->device->handle);
    return title;
}
