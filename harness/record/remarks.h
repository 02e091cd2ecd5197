/* What a reader should know of a run's figures, each in a plain sentence. */
#pragma once

#include "harness/record/run.h"

struct remark_sink {
    void (*add)(void *context, const char *sentence);
    void *context;
};

__attribute__((format(printf, 2, 3))) void remark_add(struct remark_sink sink, const char *format,
                                                      ...);

/* Whether its interval is wider than 3 %, or missing. */
bool row_is_uncertain(const struct stored_row *row);

/* Rows that are wrong, failed, skipped, reduced, uncertain or not fully tuned. */
void find_troubles(const struct stored_run *run, struct remark_sink sink);

/* From a size sweep: where each other device starts to beat the cpu, with its transfers counted. */
void find_crossovers(const struct stored_run *run, struct remark_sink sink);

/* The shots an hour and joules a shot of each, and who migrated how many. */
void find_surveys(const struct stored_run *run, struct remark_sink sink);
