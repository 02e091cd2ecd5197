/* The tables that end a run, printed from its stored files. */
#pragma once

#include "base/error.h"

bool summary_print(const char *run_folder, struct error *error);
