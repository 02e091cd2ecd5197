/* The runs of healthy machines that others are set beside: the published ones, and a site's own. */
#pragma once

#include "harness/record/runs.h"

/* What a site keeps under that name, in $ARCHBENCH_SITE or /etc/archbench; NULL if it has none. */
const char *site_path(const char *name);

/* Adds the latest run of each reference machine. There may be none. On failure, `references` is
 * left empty. */
bool stored_references_add(struct stored_runs *references, struct error *error);

bool runs_share_kernels(const struct stored_run *a, const struct stored_run *b);

/* Whether both are of one kind and, for CPUs, of one model, with as many threads. */
bool devices_are_same_part(const struct stored_run *run, const struct stored_device *device,
                           const struct stored_run *other_run, const struct stored_device *other);
