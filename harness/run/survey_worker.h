/* One device's part in a survey: a checked first shot, and then those that it is dealt. */
#pragma once

#include "harness/measure/measure.h"
#include "harness/run/ledger.h"

/* The ledger as a worker reaches it, which may be from another host. */
struct dealer {
    /* Returns when every worker has got here or failed. `is_fit` tells which this one has. */
    void (*gather)(struct dealer *dealer, bool is_fit);
    size_t (*take)(struct dealer *dealer);
    void (*give)(struct dealer *dealer, size_t shot, const float *image, struct effort effort);
    void (*give_up)(struct dealer *dealer, const char *reason);

    struct activity *activity;
    struct ledger *ledger; /* NULL where it is out of reach */
    size_t worker;
    void *context;
};

/* For a process that has the ledger itself. The caller adds `gather`. */
struct dealer dealer_of(struct ledger *ledger, size_t worker, struct activity *activity);

/* The task has its shape. Of `outcome`, it fills in the status, a spill, and the power if it can be
 * read. */
void survey_work(const struct task *task, struct dealer *dealer, struct outcome *outcome);
