/* A card's launch shapes take longer to compile than to time, and NVIDIA's OpenCL compiles only one
 * at a time in a process. So several processes compile them all first, into the compilers' caches.
 */
#pragma once

#include "harness/run/stages.h"

/* What fails here is met again, and told, by the row that needs it. */
void compile_pass_run(struct stages *stages, const struct roofs *roofs, size_t roof_count);
