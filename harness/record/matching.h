/* Which device or row of one run is which of another, and what else differs between the two. */
#pragma once

#include "harness/record/run.h"

/* By what it is, not by its number: the same API, and the same UUID or else the same name. Alike
 * cards pair up in order. NULL if `to` has none. */
const struct stored_device *device_match(const struct stored_run *from, const char *handle,
                                         const struct stored_run *to);

/* The same problem and variant on the same device, or NULL. */
const struct stored_row *row_match(const struct stored_row *row, const struct stored_run *to);

/* Ceilings, sweeps and the CPU under OpenCL are extras, which a run may do without altogether. */
bool row_is_left_out(const struct stored_row *row, const struct stored_run *to);

/* Why row_match found none. `other` is what to call `to`. */
void explain_no_match(const struct stored_row *row, const struct stored_run *to, const char *other,
                      struct error *why);

struct differences {
    size_t count;
    struct difference {
        const char *subject;
        const char *before, *after;
    } * items;
};

/* In the machine's description, and in the threads and launch shape of each row. What changes from
 * run to run anyway is left out. The caller frees `items`. */
struct differences differences_between(const struct stored_run *before,
                                       const struct stored_run *after);
