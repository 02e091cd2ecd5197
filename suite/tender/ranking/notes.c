/* ranking_explain */
#include "suite/tender/ranking/cases.h"

#include "base/text.h"

#include "benchmarks/workload.h"
#include <math.h>
#include <stdlib.h>

static void describe_lack(const struct ranked_offer *ranked, const struct mix_case *part,
                          const struct figure *figure, const char **text) {
    const struct stored_row *other = NULL;
    FOR_EACH (row, ranked->offer->items[0]->results)
        other = row->ok && row_is_ranked(row) && text_equal(row->name, part->name) ? row : other;
    const struct bench_case *bench = case_named(part->name);
    if (bench && part->problem && part->problem->case_version < bench->version)
        text_add(text, ", ", "%s (%s ran an earlier version of it, and must run it again)",
                 part->name, part->problem->run->name);
    else if (ranked->offer->forecast)
        text_add(text, ", ", "%s (%s)", part->name,
                 bench && bench->fp64 && isnan(ranked->offer->machine->sheet.fp64)
                     ? "its data sheet has no `fp64 flops`"
                     : "no run has its counts and ceilings to forecast it from");
    else if (figure->shortfall)
        text_add(text, ", ", "%s (%s on %s)", part->name, status_name(figure->shortfall->status),
                 figure->shortfall->device);
    else if (other && part->problem && !text_equal(other->input, part->problem->input))
        text_add(text, ", ",
                 "%s (run with the input '%s', where %s has '%s'; --reference says whose is right)",
                 part->name, other->input, part->problem->run->name, part->problem->input);
    else
        text_add(text, ", ", "%s (%s)", part->name,
                 figure->rate > 0 ? "not run on every device"
                 : other          ? "run with another version, size, input or work count"
                                  : "not run");
}

/* Machines with one host name and the same devices look like one. */
static void tell_doubtful_pool(const struct ranking *ranking, const struct ranked_offer *ranked,
                               struct remark_sink sink) {
    const double wide = 1.25;
    const struct offer *offer = ranked->offer;
    for (size_t i = 0; !ranked->device && i < ranking->mix.count; i++) {
        const struct question question = {ranking->mix.items[i].problem, .added_up = true};
        const double first = figure_in(offer->items[0], NULL, question).rate;
        for (size_t run = 1; run < offer->count; run++) {
            const double apart =
                exp(fabs(log(figure_in(offer->items[run], NULL, question).rate / first)));
            if (!(apart > wide))
                continue;
            remark_add(sink,
                       "%s pools %s and %s, which are %.2f times apart at %s. If they are "
                       "different machines, give each its own label in machine.csv.",
                       offer->name, offer->items[0]->path, offer->items[run]->path, apart,
                       ranking->mix.items[i].name);
            return;
        }
    }
}

static void tell_caches(const struct ranking *ranking, const struct ranked_offer *ranked,
                        struct remark_sink sink) {
    const char *lowered = "";
    const char *others = "";
    for (size_t i = 0; i < ranking->mix.count; i++) {
        const struct figure *figure = &ranked->figures[i];
        const char *name = ranking->mix.items[i].name;
        if (figure->cache_gain >= 1.005)
            text_add(&lowered, ", ", "%s (%.2f times slower than measured)", name,
                     figure->cache_gain);
        else if (figure->cached)
            text_add(&others, ", ", "%s", name);
    }
    if (*lowered)
        remark_add(sink, "%s ran from its caches, and counts at the speed of its memory, in %s.",
                   offer_title(ranked), lowered);
    if (*others)
        remark_add(sink, "%s may be slower on larger data, as its caches held much of that of %s.",
                   offer_title(ranked), others);
}

static void tell_weaknesses(const struct ranking *ranking, const struct ranked_offer *ranked,
                            struct remark_sink sink) {
    if (ranked->unjudged)
        return;
    const char *lacking = "";
    const char *partial = "";
    bool lacks_interval = false;
    for (size_t i = 0; i < ranking->mix.count; i++) {
        const struct figure *figure = &ranked->figures[i];
        lacks_interval |= figure->lacks_interval;
        if (isnan(figure->rate) || offer_is_partial(ranking, ranked, i))
            describe_lack(ranked, &ranking->mix.items[i], figure,
                          isnan(figure->rate) ? &lacking : &partial);
    }
    const char *title = offer_title(ranked);
    if (lacking[0])
        remark_add(sink, "%s is non-compliant: it lacks %s.", title, lacking);
    if (partial[0])
        remark_add(sink, "%s is scored without what it did not complete of %s.", title, partial);
    if (!lacking[0] && lacks_interval)
        remark_add(sink,
                   "%s has a rate with too few samples for an interval, so %.0f %% is assumed.",
                   title, 100 * (ASSUMED_SPREAD - 1));
    if (ranked->offer->set_aside > 0)
        remark_add(sink, "%s is scored without its unfinished runs: %zu of %zu.", title,
                   ranked->offer->set_aside, ranked->offer->set_aside + ranked->offer->count);
    if (!ranking->by_device && ranked->basis != BASIS_FORECAST &&
        !run_has_measured(ranked->offer->items[0], "cpu"))
        remark_add(sink, "%s is scored without its CPU, which its run left out.", title);
    tell_caches(ranking, ranked, sink);
    tell_doubtful_pool(ranking, ranked, sink);
    if (!ranked->offer->machine && !text_equal(ranked->offer->name, ranked->offer->items[0]->name))
        remark_add(sink, "%s is not pooled with its namesake, as their devices differ.", title);
}

static void tell_meaning(const struct ranking *ranking, struct remark_sink sink) {
    const char *list = "";
    for (size_t i = 0; i < ranking->mix.count; i++)
        text_add(&list, ", ", "%s %.3g %%",
                 ranking->mix.items[i].problem ? row_title(ranking->mix.items[i].problem)
                                               : ranking->mix.items[i].name,
                 100 * ranking->mix.items[i].weight);
    const char *reference = offer_title(&ranking->reference);
    const char *transfers = ranking->with_transfers ? ", from host memory to host memory" : "";
    if (ranking->mix_given)
        remark_add(sink,
                   "A score is how many times sooner than %s the whole mix finishes%s. The weights "
                   "are shares of the time on %s: %s.",
                   reference, transfers, reference, list);
    else
        remark_add(sink,
                   "The index is the geometric mean of the rates relative to %s%s, with the "
                   "weights %s. For the time that your own work takes, give --mix.",
                   reference, transfers, list);
}

/* NULL for one that was measured. */
static const char *origin_of(const struct ranked_offer *ranked) {
    if (ranked->basis != BASIS_SCALED)
        return ranked->offer->forecast;
    const struct stored_run *run = ranked->offer->items[0];
    const size_t cards = run_card_count(run);
    return text_format("scaled from a run with %zu card%s (%s)", cards, cards == 1 ? "" : "s",
                       run->name);
}

static void tell_origins(const struct ranking *ranking, struct remark_sink sink) {
    struct names origins = {0};
    bool any_copies = false;
    bool any_forecast = false;
    FOR_EACH (each, *ranking) {
        if (origin_of(each))
            names_add(&origins, origin_of(each));
        any_copies |= each->offer->cards > 1 && !each->device;
        any_forecast |= each->offer->forecast != NULL;
    }
    FOR_EACH (origin, origins) {
        const char *list = "";
        FOR_EACH (each, *ranking) {
            if (text_equal(origin_of(each), *origin))
                text_add(&list, ", ", "%s", offer_title(each));
        }
        remark_add(sink, "%s: %s.", list, *origin);
    }
    free(origins.items);
    if (any_copies)
        remark_add(
            sink,
            "Cards that never ran together add up, and at the low end of the range lose %.0f %%.",
            100 * USUAL_JOINT_LOSS);
    if (any_forecast)
        remark_add(sink, "A forecast counts only the parts that it names: for cards, no host.");
}

void ranking_explain(const struct ranking *ranking, struct remark_sink sink) {
    const char *list = "";
    tell_meaning(ranking, sink);
    tell_origins(ranking, sink);
    for (size_t i = 0; i < ranking->left_out.count; i++)
        text_add(&list, ", ", "%s", ranking->left_out.items[i]);
    if (list[0])
        remark_add(sink, "Left out, as not all completed them with the same size and input: %s.",
                   list);
    list = "";
    for (size_t i = 0; i < ranking->count; i++) {
        tell_weaknesses(ranking, &ranking->items[i], sink);
        if (ranking->items[i].added_up)
            text_add(&list, ", ", "%s", ranking->items[i].offer->name);
    }
    if (list[0])
        remark_add(sink,
                   "Added up from devices that ran alone, and not measured together: %s. The worst "
                   "case is below the range, by what they may lose together.",
                   list);
}
