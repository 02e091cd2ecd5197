#include "suite/tender/ranking/contest.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

double offer_worth(enum goal goal, const struct ranked_offer *each) {
    return goal == GOAL_SPEED        ? 1
           : goal == GOAL_THROUGHPUT ? each->spending.nodes
                                     : 1 / each->spending.cost.total;
}

double offer_merit(enum goal goal, const struct ranked_offer *each) {
    return each->score * offer_worth(goal, each);
}

double offer_nodes(enum goal goal, const struct ranked_offer *each) {
    return goal == GOAL_THROUGHPUT ? each->spending.nodes : 1;
}

const char *offer_order(enum goal goal, const struct ranked_offer *each) {
    return goal == GOAL_THROUGHPUT
               ? text_format("%s × %s", amount_text(each->spending.nodes), offer_title(each))
               : offer_title(each);
}

bool clearly_beats(enum goal goal, const struct ranked_offer *a, const struct ranked_offer *b) {
    return a->low * offer_worth(goal, a) > b->high * offer_worth(goal, b);
}

bool catches_up(const struct contest *contest, const struct ranked_offer *rival) {
    return rival != contest->winner &&
           rival->high * offer_worth(contest->goal, rival) >=
               offer_least(contest->winner) * offer_worth(contest->goal, contest->winner);
}

struct contest contest_for(const struct ranking *ranking, const struct terms *terms,
                           enum goal goal) {
    struct contest contest = {ranking, terms, goal};
    FOR_EACH (each, *ranking) {
        const double merit = offer_merit(goal, each);
        if (merit > (contest.winner ? offer_merit(goal, contest.winner) : 0)) {
            contest.second = contest.winner;
            contest.winner = each;
        } else if (merit > (contest.second ? offer_merit(goal, contest.second) : 0)) {
            contest.second = each;
        }
    }
    FOR_EACH (each, *ranking)
        contest.tied |= contest.winner && catches_up(&contest, each);
    return contest;
}

struct contest contest_asked(const struct ranking *ranking, const struct terms *terms) {
    FOR_EACH (each, *ranking) {
        if (each->device && (each->offer->cards > 1 || run_card_count(each->offer->items[0]) > 1))
            return contest_for(ranking, terms, GOAL_SPEED);
    }
    if (!isnan(terms->budget) || !isnan(terms->power_cap))
        return contest_for(ranking, terms, GOAL_THROUGHPUT);
    const struct contest priced = contest_for(ranking, terms, GOAL_WORK_FOR_COST);
    return priced.winner ? priced : contest_for(ranking, terms, GOAL_SPEED);
}

/* Equals keep their order. */
struct ranking contest_order(const struct contest *contest) {
    struct ranking ordered = *contest->ranking;
    ordered.items = list_of(ordered.count, sizeof *ordered.items);
    for (size_t i = 0; i < ordered.count; i++) {
        const struct ranked_offer *next = &contest->ranking->items[i];
        size_t place = i;
        for (; place > 0 && fmax(offer_merit(contest->goal, &ordered.items[place - 1]), -1) <
                                offer_merit(contest->goal, next);
             place--)
            ordered.items[place] = ordered.items[place - 1];
        ordered.items[place] = *next;
    }
    return ordered;
}
