/* Nodes or devices, ranked by how soon they finish a mix, or without one by an index. */
#pragma once

#include "harness/record/remarks.h"
#include "suite/tender/mix.h"
#include "suite/tender/offers.h"

/* What is not known or not asked for is NaN. */
struct spending {
    struct price price;
    const char *watts_source; /* "given", or a figure's `metering`; or "" */
    struct cost cost;         /* of one node, in all its years */
    double nodes;             /* whole, unless they are rented */
    const char *limit;        /* on those: "budget", "power" or "" */
};

/* An offer, or one of its devices, with its place. */
struct ranked_offer {
    const struct offer *offer;
    const struct stored_device *device; /* NULL for the whole node */
    struct figure *figures;             /* for each case of the mix */
    size_t order;                       /* as it was named */
    size_t place;                       /* from 1, and shared in a tie; 0 if it has no score */
    bool unjudged;                      /* its run is unfinished, or measured nothing */
    bool tied, added_up;
    enum basis basis; /* the least sure of its figures */
    double score, low, high;
    double under_load; /* the score after the joint loss of devices that were added up */
    struct spending spending;
};

struct ranking {
    const struct offers *offers;
    const struct offer *named_reference; /* or NULL */
    bool by_device, with_transfers;
    struct mix mix; /* empty for the cases that all have */

    bool mix_given;
    bool lacks_results;            /* if that is why it could not be made */
    struct names left_out;         /* cases that are not counted */
    struct ranked_offer reference; /* what the scores are relative to */
    double joint_loss; /* the share of their sum that devices are taken to lose together */
    size_t count;
    struct ranked_offer *items; /* the fastest first */
};

/* Fills the second half. Free the ranking in any case. */
bool ranking_make(struct ranking *ranking, struct error *error);
void ranking_free(struct ranking *ranking);

/* From its figures, against the ranking's reference and with its weights. */
void offer_score(const struct ranking *ranking, struct ranked_offer *ranked);

/* The lower end of its interval, after the joint loss. */
double offer_least(const struct ranked_offer *ranked);

/* The share of its time that a case of the mix takes. In an index, that is the weight. */
double offer_time_share(const struct ranking *ranking, const struct ranked_offer *ranked,
                        size_t index);

/* Its rate at a problem, which may be NULL. */
struct figure offer_figure(const struct ranking *ranking, const struct ranked_offer *ranked,
                           const struct stored_row *problem);

/* The offer, and the device if there is one. */
const char *offer_title(const struct ranked_offer *ranked);

/* What its score rests on, or why it has none. */
const char *offer_basis(const struct ranked_offer *ranked);

/* "score" for a mix, or else "index". */
const char *ranking_score_name(const struct ranking *ranking);

/* What the scores mean, and all that weakens one. */
void ranking_explain(const struct ranking *ranking, struct remark_sink sink);
