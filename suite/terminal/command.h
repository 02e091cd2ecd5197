/* A subcommand, with its help, its messages and its exit status. */
#pragma once

#include "suite/terminal/options.h"

enum exit_status {
    EXIT_OK = 0,
    EXIT_BAD_RESULT = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_UNDECIDED = 3,
    EXIT_BISECT_SKIP = 125,
    EXIT_BISECT_STOP = 128
};

#define EXIT_STATUS_HELP                                                                           \
    "0 for success, 1 for an invalid or failed result or a regression,\n2 for bad input, 3 when "  \
    "the answer is not known.\n"

struct command {
    const char *name;
    const char *operands;
    const char *summary;
    const struct option *options; /* ending with {0} */
    const char *passes_on_to;     /* a command whose options it takes too; or NULL */
    bool takes_command;           /* after -- */
    const char *examples;
    enum exit_status (*run)(const struct arguments *arguments);
    enum exit_status (*refusal_for)(char *const *command_line); /* NULL for EXIT_BAD_INPUT */
};

/* For main, before it opens any file. */
void prepare_process(void);

void print_version(const char *program);
void command_print_help(const char *program, const struct command *command);

/* Prints the error's one line, and returns the status. */
enum exit_status complain(enum exit_status status, const struct error *error);

/* Prints it as a warning, unless it is empty. */
void warn(const struct error *warning);
