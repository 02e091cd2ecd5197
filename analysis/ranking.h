/* Nodes or devices, ranked by the weighted geometric mean of their rates. */
#pragma once

#include "analysis/mix.h"
#include "analysis/offers.h"
#include "stored/findings.h"

/* For one node. What is not known or not asked for is NaN. */
struct cost {
    double price, watts;
    const char *watts_source; /* "given", or a figure's `metering`; or "" */
    double kilowatt_hours, electricity, total;
    double nodes;
    const char *limit; /* on those: "budget", "power" or "" */
};

struct contestant {
    const struct offer *offer;
    const struct stored_device *device; /* NULL for the whole node */
    struct figure *figures;             /* for each case of the mix */
    size_t order;                       /* as it was named */
    size_t place;                       /* from 1, and shared in a tie; 0 if it is non-compliant */
    bool tied, added_up;
    double score, low, high;
    struct cost cost;
};

struct ranking {
    const struct offers *offers;
    const struct offer *reference; /* NULL for the first that complies */
    bool by_device, with_transfers;
    struct mix mix; /* empty for the cases that all have */

    bool mix_given;
    struct names left_out;     /* cases that are not counted */
    struct contestant measure; /* what the scores are relative to */
    size_t count;
    struct contestant *items; /* the best first */
};

/* Fills the second half. Free the ranking in any case. */
bool ranking_make(struct ranking *ranking, struct error *error);
void ranking_free(struct ranking *ranking);

struct title {
    char text[480];
};

/* The offer, and the device if there is one. */
struct title contestant_title(const struct contestant *contestant);

/* Who wins, whether the mix decides that, and all that weakens a score. */
void ranking_explain(const struct ranking *ranking, struct finding_sink sink);
