/* What a program is told of its device. */
#pragma once

#include "harness/measure/measure.h"

/* Binds the calling thread as the program must be bound, and gives its environment, to be freed
 * with g_strfreev. NULL on failure. */
char **environment_enter(const struct task *task, const char *scratch, const char *output,
                         struct error *error);
