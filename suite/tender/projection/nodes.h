/* The nodes of a shortlist, for a survey that is described by its grid. */
#pragma once

#include "suite/tender/projection/survey.h"
#include "suite/tender/shortlist.h"

/* A run over MPI gives its loss to communication to every node with the same device. Where there is
 * no such node, its own host is projected. A forecast also gets a line for each other case. */
void nodes_of_shortlist(const struct shortlist *shortlist, const double *survey,
                        struct projected_nodes *nodes);
