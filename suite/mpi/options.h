/* The options of `archbench-mpi run`: its own, and those of `archbench run` that apply. */
#pragma once

#include "suite/run/resume.h"
#include "suite/run/run_arguments.h"

extern const struct command mpi_run_command;

/* It points into itself, so it must stay where it was read. */
struct mpi_options {
    struct arguments own, passed_on;
    struct run_arguments run;
    const char *split, *halos; /* or NULL */
    bool overlaps, sweeps;
    const char *resumed; /* the value of --resume */
    struct resumption resumption;
};

/* `words` follow the command's name. With `own.wants_help`, nothing else is read. */
bool mpi_options_read(char **words, struct mpi_options *options, struct error *error);
