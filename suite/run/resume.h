/* `run --resume DIR`: the command that DIR was started with, to be carried out again. */
#pragma once

#include "harness/run/runner.h"
#include "suite/terminal/command.h"

struct resumption {
    const char *first;   /* DIR, or under rules its run-1 */
    char **words;        /* ending with NULL */
    char **command_line; /* those from the program's name on */
    bool was_repeated;   /* the user has written those again */
};

/* It is zeroed. The caller frees `words` with g_strfreev. */
bool resumption_read(const char *folder, bool is_over_mpi, struct resumption *resumption,
                     struct error *error);

/* Whether what would be measured now continues that run. */
bool resumption_fits(const struct resumption *resumption, const struct active_run *run,
                     struct error *error);
