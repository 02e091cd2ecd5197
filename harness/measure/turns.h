/* Two programs that take turns at one machine, sample by sample, for `compare --paired`.
 *
 * Each gets a socket, whose descriptor is in $ARCHBENCH_TURNS. It runs until it sends a byte, and
 * goes on when it receives one. A byte of 1 says that its sender's threads sleep. Builds of any age
 * are paired, so this must never change. */
#pragma once

#include "base/child.h"

#define TURNS_VARIABLE "ARCHBENCH_TURNS"

bool turns_are_taken(void);

/* Returns when the other program has had its turn. */
void turn_pass(struct activity *activity);

/* Its OpenMP threads sleep meanwhile, where they would spin through the other's sample. */
void turn_pass_with_threads(struct activity *activity);
