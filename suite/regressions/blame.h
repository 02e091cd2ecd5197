/* A row's verdict between runs, and whether a loss is the code's or the machine's. */
#pragma once

#include "suite/regressions/comparison.h"

/* `rows` are those of its earlier runs that have the metric, and then its own. */
void judge_rows(struct judgement *judgement, const struct stored_row *const *rows, size_t count,
                struct criteria criteria, size_t tests);
