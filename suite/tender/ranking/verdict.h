/* What to buy, in plain sentences. */
#pragma once

#include "suite/tender/ranking/contest.h"

struct verdict {
    struct contest contest;
    bool known;             /* false if results are missing that could change the answer */
    struct names answer;    /* the first is the headline */
    struct names reversals; /* what would change it */
    struct names asides;    /* who leads at what was not asked */
};

struct verdict verdict_of(const struct ranking *ranking, const struct terms *terms);
void verdict_free(struct verdict *verdict);
