/* The tuned job on a GPU, for a clean signal with no long pause; see one_pass.cl. */
#pragma once

#include "benchmarks/jitter/driver.h"

/* False if the signal needs the general way. The levels are then set only if they were found. */
bool recover_in_one_pass(struct job *job, struct recovered_clock *found);
