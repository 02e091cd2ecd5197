/* PAPI, loaded at run time. It keeps state for each thread, so load it in a child. */
#pragma once

#include "base/files.h"

#include <stddef.h>

/* `library` names the file that was loaded, and may be NULL. $ARCHBENCH_PAPI may choose it. */
bool papi_load(const char **library, struct error *error);

/* Starts counting the calling thread, and perhaps the processes that it will start. Returns an
 * event set, or -1. */
int papi_start(const char *const *events, size_t count, bool with_children, struct error *error);

/* Frees the set, also on failure. */
bool papi_stop(int set, long long *counts, struct error *error);
