/* Starts and times a command, and ends all that it started. For a child process that has no other
 * children. */
#pragma once

#include "base/error.h"

/* Before any thread starts. Orphans then become this process's children, and a signal that would
 * end it, or its parent's death, ends the command instead. */
void processes_adopt(void);

struct process {
    const char *command; /* for the shell, which is left out where it has nothing to do */
    bool is_plain;       /* it has only words and quotes */
    char **environment;
    const char *output; /* the file for both of its streams */
    double time_limit;
    bool may_linger; /* what it leaves in the background stays until processes_end */
    bool watches_memory;

    double seconds;
    double peak_bytes; /* resident, of all its processes together */
    int status;        /* of its exit; -1 if it did not end by itself */
};

/* False, with what it did as a clause, unless it exits with 0. */
bool process_run(struct process *process, struct error *error);

void processes_end(void);
