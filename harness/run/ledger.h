/* Which of a survey's shots are done, by whom, and their stack. The processes that are started
 * after it share it. It is written to the run folder as it grows, for --resume. */
#pragma once

#include "benchmarks/workload.h"

#include <stdint.h>

#define NO_SHOT SIZE_MAX

/* Seconds of one shot, or of all that a worker did. */
struct effort {
    double modelling, migrating;
};

struct account {
    double shots;
    struct effort effort;
};

struct ledger;

/* It goes on from what the folder holds of this problem. NULL on failure. */
struct ledger *ledger_open(const struct problem *problem, const char *folder, size_t workers,
                           struct error *error);
void ledger_close(struct ledger *ledger);

/* Once the survey's rows and image are in the folder. */
void ledger_discard_file(const struct ledger *ledger);

/* A round deals out every shot that is not done. `paces` are each worker's seconds for one alone,
 * or 0 for one that takes no part. Its time runs from the first shot that is taken. */
void ledger_begin_round(struct ledger *ledger, const double *paces);

/* NO_SHOT if none is left, or if faster workers would be done with them all first. */
size_t ledger_take(struct ledger *ledger, size_t worker);
void ledger_give(struct ledger *ledger, size_t worker, size_t shot, const float *image,
                 struct effort effort);

/* Ends the survey for all. */
void ledger_give_up(struct ledger *ledger, const char *reason);

struct ledger_state {
    size_t shots, done;
    double seconds, seconds_left;
    const char *failure; /* why it was given up; or NULL */
    const struct account *accounts;
    const float *stack;
};

struct ledger_state ledger_state(struct ledger *ledger);
