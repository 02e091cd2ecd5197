/* `run --resume DIR`: the command that DIR was started with, to be carried out again. */
#pragma once

#include "stored/runs.h"
#include "suite/run_arguments.h"

struct resumption {
    struct stored_runs runs; /* one, or those that rules have led to so far */
    char *text;
    char *words[2 * MAX_WORDS + 1]; /* into the text, ending with NULL */
    struct arguments arguments;
};

/* It is zeroed, and must stay where it is. Free it in any case. */
bool resumption_read(const char *folder, struct resumption *resumption, struct error *error);
void resumption_free(struct resumption *resumption);

/* Whether what would be measured now continues those runs. */
bool resumption_fits(const struct resumption *resumption, const struct run *run,
                     struct error *error);

/* The run in that folder; NULL if it was never begun. `resumption` may be NULL. */
const struct stored_run *resumption_run_in(const struct resumption *resumption, const char *folder);
