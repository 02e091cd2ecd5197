/* Work that a driver might crash or hang runs in a child process.
 *
 * The child is a fork, so it sees all that the parent has. That is safe only because the parent
 * never starts OpenMP threads or a vendor's driver. */
#pragma once

#include "base/activity.h"
#include "base/error.h"

#include <stdatomic.h>
#include <stddef.h>

struct child {
    void (*body)(const void *input, void *result, struct activity *activity);
    const void *input;
    void *result; /* copied to the child, and back even if it dies. It may point to literals, and to
                     text of base/text.h */
    size_t result_bytes;
    double silence_seconds; /* the time limit; 0 for none */

    /* Called in the parent several times a second. May be NULL. */
    void (*waiting)(void *context, const struct activity *activity);
    void *context;

    atomic_bool *gone; /* set as it ends, for other children that share it; or NULL */
};

/* False, with the cause and the phase, if the child crashed or hung. */
bool child_run(const struct child *child, struct error *error);

/* Runs them all at once. The error of one that completed is empty. Only the first is `waiting`. */
enum { MAX_CHILDREN = 128 };
void child_run_together(const struct child *children, size_t count, struct error *errors);
