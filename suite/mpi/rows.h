/* The rows of a run over MPI. Every rank of the job has the same list. */
#pragma once

#include "suite/mpi/options.h"
#include "suite/mpi/placement.h"
#include "suite/mpi/split.h"

struct mpi_row {
    const struct bench_case *bench;
    const struct variant *variant;
    const struct device_info *device; /* this rank's */
    enum size size_class;
    size_t size[3];
    int ranks;
    struct grid_split split;
    const char *sweep; /* "strong" or "weak" for a sweep's extra point; or NULL */
};

struct mpi_rows {
    size_t count;
    struct mpi_row *items; /* the caller frees them */
    const char *hash;      /* of their problems, devices and ranks */
    bool surveys;
    const char *understood; /* what was made of the user's files */
};

/* Finds all that the user can have got wrong. */
bool mpi_rows_plan(struct mpi_rows *rows, const struct mpi_options *options,
                   const struct placement *placement, const struct team *job, struct error *error);

/* The row's whole problem. `settings` is room for it to point into. */
struct mpi_settings {
    const char *items[MAX_WORDS + 3];
};
struct request mpi_row_request(const struct mpi_row *row, const struct run_request *run,
                               struct mpi_settings *settings);
