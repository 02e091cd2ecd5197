/* One rank's share of a stencil case: a problem like any other, whose steps exchange halos. */
#pragma once

#include "harness/measure/outcome.h"
#include "suite/mpi/halo.h"

/* It points into itself, so it must stay where it was defined. */
struct share {
    struct problem problem; /* first, so that a job leads to its share */
    struct bench_case bench;
    const struct ranks *ranks;
    struct grid_split split;
    struct halo halo;
    bool overlaps; /* the interior is computed while the halo travels */
};

bool case_can_be_shared(const struct bench_case *bench);

/* Set `ranks`, `split` and `overlaps` first. Release its problem if this succeeds. */
bool share_define(struct share *share, struct request request, const size_t size[3],
                  struct error *error);

/* The case's `save`, in save.c. The first rank writes the whole of p, and of q. */
bool share_save(struct job *job, const char *folder, struct error *error);

/* An explanation, in phases.c. */
void share_time_phases(struct prepared_job *prepared, struct outcome *outcome);
