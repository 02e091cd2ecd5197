/* rtm-shot as a rank's problem: all of it, since ranks take whole shots. */
#pragma once

#include "suite/mpi/share.h"

/* Set `ranks` first. Release its problem in any case. */
bool shots_define(struct share *share, struct request request, struct error *error);

/* The first rank solves it for all. Every rank of the job makes the call. */
bool shots_solve(struct problem *problem, const struct ranks *ranks, struct activity *activity,
                 struct error *error);
