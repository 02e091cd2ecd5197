/* Where a slower row's extra time went, and what else moved. */
#pragma once

#include "suite/regressions/comparison.h"

/* Adds that to the note of each row that is slower. */
void name_causes(struct comparison *comparison);
