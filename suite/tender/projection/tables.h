/* What `archbench project` prints. `designs` has one for each node, or is NULL. */
#pragma once

#include "suite/tender/projection/codesign.h"

struct projection {
    const double *survey;
    const struct projected_nodes *nodes;
    const struct design *designs;
    const char *currency;
    bool shows_other_cases;
};

void projection_print(const struct projection *projection);
void projection_write_csv(const struct projection *projection);
