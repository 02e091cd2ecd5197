/* Offers whose ranges overlap, and the measurement that would tell them apart. */
#pragma once

#include "suite/tender/ranking/contest.h"

/* Those that may equal the winner; "" if there is none. */
const char *tie_rivals(const struct contest *contest);

void tie_tell_measurement(const struct contest *contest, struct remark_sink sink);
