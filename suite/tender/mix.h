/* The cases that a ranking counts, and their weights. */
#pragma once

#include "base/near.h"
#include "suite/tender/offers.h"

struct mix {
    size_t count;
    struct mix_case {
        const char *name;
        double weight;                    /* they add up to 1 */
        const struct stored_row *problem; /* any row of it; the ranking sets it */
    } * items;
};

/* Those of this program and of the runs. The caller frees `items`. */
struct names known_cases(const struct stored_runs *runs);

/* From the columns `case` and `weight` of a file, or of the site's or shipped mix of that name. The
 * weight of a family, such as rtm, is split among its cases. The caller frees `items`. */
bool mix_read(const char *name, const struct offers *offers, struct mix *mix, struct error *error);

/* Gives each workload the same weight, however many cases it has. */
void mix_weigh_by_workload(struct mix *mix);
