/* What a delivered machine must have and reach, and what its runs show of each. */
#pragma once

#include "base/csv.h"
#include "suite/tender/offers.h"

enum expected_kind {
    EXPECT_RATE,
    EXPECT_CEILING,
    EXPECT_CARDS,
    EXPECT_MEMORY,
    EXPECT_BURN_IN,
    EXPECT_FACT
};

/* A smaller number needs its unit. */
#define LEAST_BARE_AMOUNT 1e5

struct expectation {
    enum expected_kind kind;
    const char *item;
    const char
        *device;      /* "" for the node; or cpu, gpu for every card, a handle, or part of a name */
    const char *text; /* as it is written */
    double value;     /* NaN for a fact that is text */
    double margin;    /* a share; NaN for the general one */
    const char *size, *parameters; /* of a rate; "" for any */
    bool together;                 /* a node's rate must have been measured, and not added up */
    const char *unit;              /* of a case */
};

struct expectations {
    size_t count;
    struct expectation *items;
    struct csv_table table;
};

/* From the columns `item`, `device` and `expected`, and perhaps `unit`, `margin`, `size`,
 * `parameters` and `together`. Free them in any case. */
bool expectations_read(const char *path, const struct stored_runs *runs,
                       struct expectations *expectations, struct error *error);
void expectations_free(struct expectations *expectations);

struct observation {
    double value;     /* the median of the runs; NaN if it is missing from any, or is text */
    const char *text; /* of a fact; "" if it is missing */
    const char *unit;
    const char *absence; /* why there is no value */
    bool added_up;
};

bool expectation_names(const struct expectation *expectation, const struct stored_run *run,
                       const struct stored_device *device);

/* `device` is of the first run, or NULL for the node. */
struct observation observe(const struct expectation *expectation, const struct stored_runs *runs,
                           const struct stored_device *device);

/* Whether less is better. */
bool expectation_is_maximum(const struct expectation *expectation);

bool expectation_is_met(const struct expectation *expectation,
                        const struct observation *observation, double margin);
