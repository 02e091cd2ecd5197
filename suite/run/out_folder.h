/* The folder that --out names. The pattern is its value, or NULL for the default. */
#pragma once

#include "base/error.h"

/* False if it holds a run. It creates nothing. */
bool out_folder_is_free(const char *pattern, struct error *error);

/* With no pattern it is named by the time, in `parent` if that is not NULL. */
bool out_folder_create(const char *pattern, const char *parent, const char **path,
                       struct error *error);
