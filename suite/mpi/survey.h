/* A survey's shots, dealt out over the ranks as they fall free. */
#pragma once

#include "base/near.h"
#include "suite/mpi/measuring.h"

struct mpi_survey {
    struct task task;         /* this rank's, with its shape */
    struct step_result alone; /* of all ranks, each with the first shot */
    struct names folders;     /* for the stack */
};

/* Every rank of the job makes the call. False, in the first, if it cannot be written. */
bool mpi_survey_run(struct mpi_run *run, const struct mpi_survey *survey, struct error *error);
