/* The measured rows that forecasts start from, with the time of each kernel split by what takes it.
 */
#pragma once

#include "harness/record/runs.h"
#include "suite/tender/parts.h"

struct kernel_time {
    double seconds;
    double bytes, memory; /* and the least time that they take */
    double fp64, other;   /* the least times of its arithmetic, the second with its caches */
    /* How well the two overlap: seconds^p = memory^p + arithmetic^p. It is 1 for not at all. */
    double overlap;
};

struct source_row {
    const struct stored_row *row;
    double fixed_seconds; /* of launches, copies and the host */
    size_t count;
    struct kernel_time *items;
};

/* A physical device of one run. */
struct source {
    const struct stored_run *run;
    const struct stored_device *device;
    bool is_reference;
    const char *kind, *architecture;
    const struct part_sheet *part; /* if it is the whole of a known card; or NULL */
    double bandwidth, fp32, fp64;  /* its ceilings */
    size_t count;
    struct source_row *items;
};

struct sources {
    size_t count;
    struct source *items;
};

/* Those that have ceilings. Of the references, only cases as they are defined today count. */
bool sources_add(struct sources *sources, const struct stored_runs *runs, bool are_references,
                 const struct parts *parts, struct error *error);
void sources_free(struct sources *sources);

bool sources_are_one_part(const struct source *a, const struct source *b);

/* Of one part, the user's own runs come first, as their release measured the other offers; and then
 * the newer. */
bool source_supersedes(const struct source *a, const struct source *b);

/* NULL if it has none. */
const struct source_row *source_row_of(const struct source *source,
                                       const struct stored_row *problem);
