/* The cases that a command line names: built in, shipped, or the user's own programs. */
#pragma once

#include "harness/run/request.h"
#include "suite/terminal/options.h"

struct case_choice {
    const struct words *names, *files, *replacements;
    char **command;   /* after --; or NULL */
    const char *name; /* for that; or NULL */
};

bool choose_cases(const struct case_choice *choice, struct run_request *request,
                  struct error *error);
