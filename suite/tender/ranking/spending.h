/* What each offer of a ranking costs to buy and to run, and how many can be had. */
#pragma once

#include "suite/tender/ranking/ranking.h"

/* What is not given is NaN. */
struct terms {
    struct use use;
    double budget;        /* for buying, and with a price of electricity for running too */
    double power_cap;     /* in watts, cooling included */
    const char *currency; /* as the prices have it */
};

/* Fails if it needs power, and that is not known alike for all. */
bool spending_work_out(struct ranking *ranking, const struct terms *terms, struct error *error);

/* Again, for one that has a score, after a change to it or to the terms. */
void spending_update(const struct ranking *ranking, const struct terms *terms,
                     struct ranked_offer *ranked);

void spending_explain(const struct ranking *ranking, const struct terms *terms,
                      struct remark_sink sink);

bool spending_is_rent(const struct spending *spending);

/* Whether its watts are, in whole or in part, modelled or rated. */
bool spending_is_estimated(const struct spending *spending);

/* For a sentence: "487,600 €". */
const char *money_phrase(double amount, const struct terms *terms);

/* Whole, or to three digits. */
const char *amount_text(double amount);
