/* Measures one row on its ranks, and has the first of them write it. */
#pragma once

#include "suite/mpi/rows.h"

struct mpi_run {
    struct active_run run; /* only the first rank has files in its folder */
    const struct mpi_options *options;
    const struct placement *placement;
    const struct ranks *job;
    struct mpi_rows rows;
    struct activity *activity;
    bool has_begun;
    size_t rows_done; /* those of a resumed run among them */
};

/* Every rank of the job makes the call, which measures the next row of `rows`, or all those of its
 * problem for a survey. False, in the first, if one cannot be written. */
bool mpi_measure_next(struct mpi_run *run, struct error *error);
