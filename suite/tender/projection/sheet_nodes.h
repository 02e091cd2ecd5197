/* What a projection has only of offers that are known from a data sheet. */
#pragma once

#include "suite/tender/projection/survey.h"

/* At the rate that its line gives for that stencil. */
void nodes_add_given(struct projected_nodes *nodes, const struct offer *offer, int medium);

/* The largest problem of each case that is no part of a migration. */
void nodes_add_other_cases(struct projected_nodes *nodes, const struct offer *offer);

/* `bytes` are those of a unit of its work. */
void node_describe_forecast(struct projected_node *node, const struct offer *offer, double bytes);
