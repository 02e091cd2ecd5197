/* A ranking for the terminal, and its arithmetic as CSV. */
#pragma once

#include "suite/tender/ranking/contest.h"

#include <stdio.h>

void ranking_print(const struct contest *contest);

/* A line for each offer; and a line for each of its cases. */
void ranking_write_csv(FILE *file, const struct ranking *ranking, const struct terms *terms);
void ranking_write_scores(FILE *file, const struct ranking *ranking, const struct terms *terms);
