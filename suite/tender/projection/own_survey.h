/* A survey of the user's own model or gathers: more of what a run measured. */
#pragma once

#include "suite/tender/projection/survey.h"
#include "suite/tender/shortlist.h"

/* Whether a run of rtm-shot or cmp in it had --input. */
bool shortlist_has_own_input(const struct shortlist *shortlist);

/* A node for each offer and each such input. Where `shots` or `gathers` is NaN, it is the input's.
 */
bool nodes_of_own_input(const struct shortlist *shortlist, double shots, double gathers,
                        struct projected_nodes *nodes, struct error *error);
