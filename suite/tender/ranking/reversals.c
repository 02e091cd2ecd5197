#include "suite/tender/ranking/reversals.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Whole nodes make merit move in steps, so changes are tried a percent at a time. */
enum { MOST_RISE = 900 };

/* Merits that are equal on paper may differ by rounding. */
static bool passes(double merit, double other) {
    return merit > other * (1 + 1e-9);
}

/* As it is printed, so that the reader can try it. */
static double as_printed(const char *text) {
    double value = NAN;
    return text_to_number(text, &value) ? value : NAN;
}

static struct ranked_offer repriced(const struct contest *contest,
                                    const struct ranked_offer *ranked, int percent) {
    struct ranked_offer copy = *ranked;
    struct price *price = &copy.spending.price;
    price->purchase = as_printed(money_text(price->purchase * (1 + percent / 100.0)));
    price->hourly = as_printed(money_text(price->hourly * (1 + percent / 100.0)));
    spending_update(contest->ranking, contest->terms, &copy);
    return copy;
}

static const char *price_phrase(const struct contest *contest, const struct ranked_offer *ranked) {
    const struct price price = ranked->spending.price;
    return text_format("%s%s", money_phrase(fmin(price.purchase, price.hourly), contest->terms),
                       isnan(price.hourly) ? "" : " an hour");
}

/* With whole nodes, an offer far behind may need the least. */
static void tell_cut(const struct contest *contest, struct remark_sink sink) {
    for (int percent = 1; percent < 100; percent++) {
        FOR_EACH (each, *contest->ranking) {
            if (each == contest->winner || each->place == 0)
                continue;
            const struct ranked_offer rival = repriced(contest, each, -percent);
            if (!passes(offer_merit(contest->goal, &rival),
                        offer_merit(contest->goal, contest->winner)))
                continue;
            remark_add(sink, "%s would lead if its price fell by %d %%, to %s.", offer_title(each),
                       percent, price_phrase(contest, &rival));
            return;
        }
    }
}

static void tell_rise(const struct contest *contest, struct remark_sink sink) {
    for (int percent = 1; percent <= MOST_RISE; percent++) {
        const struct ranked_offer winner = repriced(contest, contest->winner, percent);
        if (!passes(offer_merit(contest->goal, contest->second),
                    offer_merit(contest->goal, &winner)))
            continue;
        remark_add(sink, "%s would lead if the price of %s rose by %d %%, to %s.",
                   offer_title(contest->second), offer_title(&winner), percent,
                   price_phrase(contest, &winner));
        return;
    }
}

/* The best of those that pass the winner at that price of a kWh; or NULL. */
static const struct ranked_offer *passing_at(const struct contest *contest, double electricity) {
    struct terms terms = *contest->terms;
    terms.use.electricity = electricity;
    struct ranked_offer copy = *contest->winner;
    spending_update(contest->ranking, &terms, &copy);
    double highest = offer_merit(contest->goal, &copy);
    const struct ranked_offer *best = NULL;
    for (size_t i = 0; i < contest->ranking->count && contest->ranking->items[i].place > 0; i++) {
        copy = contest->ranking->items[i];
        spending_update(contest->ranking, &terms, &copy);
        if (passes(offer_merit(contest->goal, &copy), highest)) {
            highest = offer_merit(contest->goal, &copy);
            best = &contest->ranking->items[i];
        }
    }
    return best;
}

static void tell_electricity(const struct contest *contest, struct remark_sink sink) {
    const double now = contest->terms->use.electricity;
    for (int i = 2; i <= 2 * MOST_RISE; i++) {
        const int percent = i % 2 ? -(i / 2) : i / 2;
        const double then = as_printed(text_format("%.3g", now * (1 + percent / 100.0)));
        const struct ranked_offer *rival = percent < -100 ? NULL : passing_at(contest, then);
        if (!rival)
            continue;
        remark_add(sink, "%s would lead if a kWh cost %.3g, not %g.", offer_title(rival), then,
                   now);
        return;
    }
    remark_add(sink, "No price of electricity from 0 to %g a kWh reverses it.",
               now * (1 + MOST_RISE / 100.0));
}

/* The same offer, scored and costed in another ranking. */
static struct ranked_offer again(const struct contest *contest, const struct ranking *other,
                                 const struct ranked_offer *ranked) {
    struct ranked_offer copy = *ranked;
    offer_score(other, &copy);
    spending_update(other, contest->terms, &copy);
    return copy;
}

/* The best of those that pass the winner there; or NULL. */
static const struct ranked_offer *passing(const struct contest *contest,
                                          const struct ranking *other, bool clearly) {
    const struct ranked_offer winner = again(contest, other, contest->winner);
    const struct ranked_offer *best = NULL;
    double highest = offer_merit(contest->goal, &winner);
    FOR_EACH (each, *contest->ranking) {
        const struct ranked_offer rival = each->place ? again(contest, other, each) : *each;
        if (offer_merit(contest->goal, &rival) > highest &&
            (!clearly || clearly_beats(contest->goal, &rival, &winner))) {
            best = each;
            highest = offer_merit(contest->goal, &rival);
        }
    }
    return best;
}

/* The others keep their proportions. */
static void reweigh(struct mix *mix, const struct mix *from, size_t index, double weight) {
    for (size_t i = 0; i < mix->count; i++)
        mix->items[i].weight =
            i == index ? weight
                       : from->items[i].weight * (1 - weight) / (1 - from->items[index].weight);
}

/* Tells the smallest change that would do it. A rival that is behind at each case alone is behind
 * at any mix of them. */
static bool tell_weights(const struct contest *contest, struct remark_sink sink) {
    const struct mix *mix = &contest->ranking->mix;
    struct ranking other = *contest->ranking;
    other.mix.items = list_of(mix->count, sizeof *mix->items);
    memcpy(other.mix.items, mix->items, mix->count * sizeof *mix->items);
    struct {
        const struct ranked_offer *rival;
        const struct mix_case *part;
        double weight;
    } nearest = {0};
    bool depends = false;
    for (size_t i = 0; i < mix->count; i++) {
        const struct mix_case *part = &mix->items[i];
        reweigh(&other.mix, mix, i, 1);
        depends |= passing(contest, &other, false) != NULL;
        if (!passing(contest, &other, true))
            continue;
        const struct ranked_offer *rival = NULL;
        for (int percent = (int)fmin(100 * part->weight + 1, 100); !rival && percent <= 100;
             percent++) {
            reweigh(&other.mix, mix, i, percent / 100.0);
            rival = passing(contest, &other, false);
        }
        const double weight = other.mix.items[i].weight;
        if (rival &&
            (!nearest.rival || weight - part->weight < nearest.weight - nearest.part->weight)) {
            nearest.rival = rival;
            nearest.part = part;
            nearest.weight = weight;
        }
    }
    free(other.mix.items);
    if (nearest.rival)
        remark_add(sink,
                   "The verdict depends on the weights: %s would pass %s if %s had %.0f %% of "
                   "them, not %.0f %%.",
                   offer_title(nearest.rival), offer_title(contest->winner), nearest.part->name,
                   100 * nearest.weight, 100 * nearest.part->weight);
    else if (depends)
        remark_add(sink, contest->tied
                             ? "Other weights could change the leader, but not end the tie."
                             : "Other weights could make it a tie.");
    return depends;
}

static void tell_references(const struct contest *contest, struct remark_sink sink) {
    struct ranking other = *contest->ranking;
    FOR_EACH (each, *contest->ranking) {
        other.reference = *each;
        const struct ranked_offer *rival = each->place ? passing(contest, &other, true) : NULL;
        if (!rival)
            continue;
        remark_add(sink,
                   "It also depends on whose time the weights are shares of: if that is %s, then "
                   "%s wins. Name the machine that you run on today with --reference.",
                   offer_title(each), offer_title(rival));
        return;
    }
}

void reversals_tell(const struct contest *contest, struct remark_sink sink) {
    const struct ranking *ranking = contest->ranking;
    if (contest->goal != GOAL_SPEED) {
        tell_cut(contest, sink);
        tell_rise(contest, sink);
    }
    if (contest->goal != GOAL_SPEED && contest->terms->use.electricity > 0)
        tell_electricity(contest, sink);
    if (ranking->mix.count > 1 && !tell_weights(contest, sink))
        remark_add(sink, "%s leads for any weights of these cases.", offer_title(contest->winner));
    if (ranking->mix_given && !ranking->named_reference)
        tell_references(contest, sink);
}
