/* Who leads at what the buyer asks for. */
#pragma once

#include "suite/tender/ranking/spending.h"

enum goal { GOAL_SPEED, GOAL_WORK_FOR_COST, GOAL_THROUGHPUT };

struct contest {
    const struct ranking *ranking;
    const struct terms *terms;
    enum goal goal;
    const struct ranked_offer *winner, *second; /* NULL where there is none */
    bool tied;
};

struct contest contest_for(const struct ranking *ranking, const struct terms *terms,
                           enum goal goal);

/* The goal is throughput if there is a limit, work for the cost if there are prices, and otherwise
 * speed. Single cards of a node that has several cannot be bought, so they go by speed. */
struct contest contest_asked(const struct ranking *ranking, const struct terms *terms);

/* What a unit of its score counts for, and its score at that. */
double offer_worth(enum goal goal, const struct ranked_offer *each);
double offer_merit(enum goal goal, const struct ranked_offer *each);

/* How many nodes the goal takes of it, and those for a sentence: "3 × Acme". */
double offer_nodes(enum goal goal, const struct ranked_offer *each);
const char *offer_order(enum goal goal, const struct ranked_offer *each);

bool clearly_beats(enum goal goal, const struct ranked_offer *a, const struct ranked_offer *b);

/* Whether the rival could be ahead once the winner's devices share their node. */
bool catches_up(const struct contest *contest, const struct ranked_offer *rival);

/* A copy of the ranking with the most merit first. The caller frees only its `items`. */
struct ranking contest_order(const struct contest *contest);
