/* Is this machine healthy? Its runs are held against what it says of itself, what its parts reach
 * elsewhere, and its own error counts. docs/health.md has every limit. */
#pragma once

#include "harness/record/health.h"
#include "harness/record/runs.h"
#include "suite/tender/parts.h"

struct norms {
    struct stored_runs references;
    struct parts parts;
    struct error trouble; /* with a file of the site's, which leaves no machine healthy */
};

/* Free them in any case. */
bool norms_read(struct norms *norms);
void norms_free(struct norms *norms);

/* The runs are of one machine. */
struct health health_judge(const struct stored_runs *runs, const struct norms *norms);

/* The verdict, with up to `most_findings` of those that it rests on. */
void health_print(const struct health *health, size_t most_findings);

/* A page of the runs, which opens with a verdict on each. See report_write. */
bool health_write_report(const struct stored_runs *runs, const struct norms *norms,
                         const char *folder, const char *format, struct error *warning,
                         struct error *error);
