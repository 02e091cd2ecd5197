/* How fast a measured node would migrate a given shot. */
#pragma once

#include "suite/tender/offers.h"
#include "suite/tender/projection/survey.h"

/* The medium of a valid, ranked and unspilled row of an RTM stencil or of rtm-shot; or -1. */
int medium_of_row(const struct stored_row *row);

struct shot_rate {
    double rates[ENDS]; /* of the case's work; NaN if the node has no row of that medium */
    bool measured;      /* that very shot */
    bool far;           /* from every size that was measured */
    const struct stored_row *survey; /* that it is from; or NULL */
};

/* Of one host, from any line of survey.csv. */
struct shot_rate survey_rate_of(const struct stored_row *survey, struct shot_outline shot);

/* `node` is any figure of the node in that medium; it tells what its devices lose together. */
struct shot_rate shot_rate_of(const struct offer *offer, const struct figure *node,
                              struct shot_outline shot);
