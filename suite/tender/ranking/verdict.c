#include "suite/tender/ranking/verdict.h"

#include "harness/record/soundness.h"
#include "suite/tender/ranking/cases.h"
#include "suite/tender/ranking/reversals.h"
#include "suite/tender/ranking/tie.h"

#include <math.h>
#include <stdlib.h>

static const char *const mix_phrases[] = {"is the fastest", "gives the most work for its cost",
                                          "gives the most throughput within the limits"};
static const char *const index_phrases[] = {"has the highest index",
                                            "has the highest index for its cost",
                                            "has the highest index of all nodes within the limits"};

/* A case that others completed, but that counts for nobody since this one did not. */
static void list_dodged(const struct ranking *ranking, const struct ranked_offer *ranked,
                        const char **list) {
    for (size_t i = 0; i < ranking->left_out.count; i++) {
        const char *name = ranking->left_out.items[i];
        bool others_did = false;
        FOR_EACH (other, *ranking)
            others_did |= other->place > 0 && offer_completed(ranking, other, name);
        if (others_did && !offer_completed(ranking, ranked, name))
            text_add(list, ", ", "%s", name);
    }
}

/* Whether it is out of the ranking with nothing measured against it. */
static bool only_lacks_rows(const struct ranking *ranking, const struct ranked_offer *ranked) {
    bool failed = false;
    for (size_t i = 0; i < ranking->mix.count; i++) {
        const struct figure *figure = &ranked->figures[i];
        failed |=
            isnan(figure->rate) && figure->shortfall && figure->shortfall->status != STATUS_SKIPPED;
    }
    return ranked->place == 0 && !failed;
}

static bool tell_missing(const struct contest *contest, struct remark_sink sink) {
    const struct ranking *ranking = contest->ranking;
    const size_t ranked =
        ranking->count > 1 && ranking->items[1].place ? 2 : !!ranking->items->place;
    bool missing = ranked == 0;
    if (missing)
        remark_add(sink, "Not known: no offer complies.");
    FOR_EACH (each, *ranking) {
        struct error lack;
        const bool no_rival = ranked == 1 && only_lacks_rows(ranking, each);
        if (each->unjudged && run_is_incomplete(each->offer->items[0], &lack))
            remark_add(sink, "Not known: %s is not ranked, as %s.", each->offer->name,
                       lack.message);
        else if (no_rival)
            remark_add(sink, "Not known: %s lacks results of the mix, and %s has no other rival.",
                       offer_title(each), offer_title(ranking->items));
        const bool unweighed =
            each->place > 0 && contest->winner && isnan(offer_merit(contest->goal, each));
        if (unweighed && spending_is_rent(&each->spending))
            remark_add(sink, "Not known: no power cap limits %s, which is rented; give --budget.",
                       offer_title(each));
        missing |= each->unjudged || no_rival || (unweighed && spending_is_rent(&each->spending));
    }
    const char *dodged = "";
    if (contest->winner)
        list_dodged(ranking, contest->winner, &dodged);
    if (*dodged)
        remark_add(sink,
                   "Not known: %s leads on a part of the work, and has no result of %s. Measure "
                   "the rest, or name the cases that count with --mix.",
                   offer_title(contest->winner), dodged);
    return missing || *dodged;
}

static void tell_winner(const struct contest *contest, const char *opening,
                        struct remark_sink sink) {
    const char *winner = offer_title(contest->winner);
    const char *phrase = (contest->ranking->mix_given ? mix_phrases : index_phrases)[contest->goal];
    const char *rivals = tie_rivals(contest);
    if (*rivals)
        remark_add(sink, "%s%s is a tie: %s %s, but %s may equal it.", opening,
                   *opening ? "it" : "It", winner, phrase, rivals);
    else if (contest->second)
        remark_add(sink, "%s%s %s, at %.2f times %s.", opening, winner, phrase,
                   offer_merit(contest->goal, contest->winner) /
                       offer_merit(contest->goal, contest->second),
                   offer_title(contest->second));
    else
        remark_add(sink, "%s%s is the only one that %s.", opening, winner,
                   contest->goal == GOAL_SPEED        ? "is ranked"
                   : contest->goal == GOAL_THROUGHPUT ? "can be had within the limits"
                                                      : "is ranked and has a price");
}

static void tell_joint_loss(const struct contest *contest, struct remark_sink sink) {
    const struct ranked_offer *winner = contest->winner;
    if (!winner->added_up || !contest->second ||
        !clearly_beats(contest->goal, winner, contest->second))
        return;
    remark_add(sink,
               "The lead of %s %s the loss under joint load, taken as up to %.0f %%: its devices "
               "were added up.",
               offer_title(winner), contest->tied ? "does not survive" : "survives",
               100 * contest->ranking->joint_loss);
}

static const char *limits_of(const struct terms *terms) {
    const char *text = isnan(terms->budget) ? "" : money_phrase(terms->budget, terms);
    if (!isnan(terms->power_cap))
        text_add(&text, " and ", "%s", text_si(terms->power_cap, "W"));
    return text;
}

static const char *outlay_of(const struct contest *contest) {
    const struct terms *terms = contest->terms;
    const struct spending *spending = &contest->winner->spending;
    const double total = offer_nodes(contest->goal, contest->winner) * spending->cost.total;
    const char *text = "";
    if (contest->goal != GOAL_THROUGHPUT)
        return text_format("at %s a node", money_phrase(total, terms));
    if (!isnan(terms->budget))
        text = text_format("for %s of the budget of %s", money_phrase(total, terms),
                           money_phrase(terms->budget, terms));
    else if (!isnan(total))
        text = text_format("for %s", money_phrase(total, terms));
    if (!isnan(terms->power_cap) && !spending_is_rent(spending))
        text_add(&text, " and ", "%s%s of the %s allowed", *text ? "" : "for ",
                 text_si(spending->nodes * spending->price.watts * terms->use.pue, "W"),
                 text_si(terms->power_cap, "W"));
    return text;
}

static void tell_outlay(const struct contest *contest, struct remark_sink sink) {
    const struct terms *terms = contest->terms;
    const struct spending *spending = &contest->winner->spending;
    const double count = offer_nodes(contest->goal, contest->winner);
    if (spending_is_rent(spending))
        remark_add(sink, "That is %s node-hours at %s, over %g years.",
                   amount_text(count * use_hours(terms->use)),
                   money_phrase(spending->price.hourly, terms), terms->use.years);
    else if (!isnan(spending->cost.electricity + spending->cost.hardware))
        remark_add(sink, "That is %s to buy, and %s for %g years of electricity.",
                   money_phrase(count * spending->cost.hardware, terms),
                   money_phrase(count * spending->cost.electricity, terms), terms->use.years);
}

static const char *range_of(const struct contest *contest, const struct ranked_offer *ranked) {
    const double count = offer_nodes(contest->goal, ranked);
    return text_format("%s, %s to %s", offer_basis(ranked),
                       amount_text(count * offer_least(ranked)), amount_text(count * ranked->high));
}

static void tell_purchase(const struct contest *contest, struct remark_sink sink) {
    const struct ranking *ranking = contest->ranking;
    const struct ranked_offer *winner = contest->winner;
    const bool is_rent = spending_is_rent(&winner->spending);
    if (contest->tied)
        remark_add(sink, "It is a tie: %s leads, but %s may equal it.", offer_title(winner),
                   tie_rivals(contest));
    remark_add(sink, "%s %s, %s.",
               contest->tied ? (is_rent ? "The best guess is to rent" : "The best guess is to buy")
                             : (is_rent ? "Rent" : "Buy"),
               offer_order(contest->goal, winner), outlay_of(contest));
    tell_outlay(contest, sink);
    const char *work = amount_text(offer_nodes(contest->goal, winner) * winner->score);
    const char *reference = offer_title(&ranking->reference);
    if (ranking->mix_given)
        remark_add(sink, "You get %s times the work (%s) of the reference, %s.", work,
                   range_of(contest, winner), reference);
    else
        remark_add(sink, "You get an index of %s (%s), where the reference, %s, has 1.", work,
                   range_of(contest, winner), reference);
    if (!contest->second) {
        remark_add(sink, "No other offer %s.",
                   contest->goal == GOAL_THROUGHPUT
                       ? text_format("can be had within %s", limits_of(contest->terms))
                       : "is ranked and has a price");
        return;
    }
    const double behind =
        1 - offer_merit(contest->goal, contest->second) / offer_merit(contest->goal, winner);
    remark_add(sink, "The runner-up is %s (%s), which gives %.*f %% less%s.",
               offer_order(contest->goal, contest->second), offer_basis(contest->second),
               behind < 0.01 || behind > 0.99, 100 * behind,
               contest->goal == GOAL_THROUGHPUT ? "" : " for its cost");
}

static void keep_sentence(void *list, const char *sentence) {
    *LIST_ADD(*(struct names *)list) = text_copy(sentence);
}

struct verdict verdict_of(const struct ranking *ranking, const struct terms *terms) {
    struct verdict verdict = {contest_asked(ranking, terms)};
    const struct contest *asked = &verdict.contest;
    const struct remark_sink answer = {keep_sentence, &verdict.answer};
    const struct remark_sink asides = {keep_sentence, &verdict.asides};
    verdict.known = !tell_missing(asked, answer);
    if (asked->winner && verdict.known && asked->goal != GOAL_SPEED)
        tell_purchase(asked, answer);
    else if (asked->winner)
        tell_winner(asked, verdict.known ? "" : "On what was measured, ", answer);
    else if (ranking->items->place > 0)
        remark_add(answer, "No offer can be had within %s.", limits_of(terms));
    if (verdict.known && asked->tied)
        tie_tell_measurement(asked, answer);
    if (verdict.known && asked->second) {
        reversals_tell(asked, (struct remark_sink){keep_sentence, &verdict.reversals});
        tell_joint_loss(asked, asides);
    }
    for (int goal = (int)asked->goal - 1; verdict.known && goal >= GOAL_SPEED; goal--) {
        const struct contest other = contest_for(ranking, terms, (enum goal)goal);
        if (other.second)
            tell_winner(&other, goal == GOAL_SPEED ? "One for one, " : "Without the limits, ",
                        asides);
    }
    return verdict;
}

void verdict_free(struct verdict *verdict) {
    free(verdict->answer.items);
    free(verdict->reversals.items);
    free(verdict->asides.items);
}
