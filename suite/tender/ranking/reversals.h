/* What would make another offer win. */
#pragma once

#include "suite/tender/ranking/contest.h"

/* The least change of a price, of electricity's and of the weights. The contest has a second. */
void reversals_tell(const struct contest *contest, struct remark_sink sink);
