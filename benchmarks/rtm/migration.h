/* Queues a shot, in any of the ways of having the source wavefield again. */
#pragma once

#include "benchmarks/rtm/shot.h"

/* Leaves in the records what the receivers hear in the true earth. */
void migration_model(struct job *job, struct cell source);

/* Leaves the shot's image. `points` are as in `struct records`. */
void migration_run(struct job *job, struct cell source, const size_t *points);
