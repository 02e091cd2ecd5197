/* The options of `archbench run`, checked and turned into what the harness takes. */
#pragma once

#include "harness/runner.h"
#include "suite/command.h"

extern const struct option run_option_table[];

struct run_arguments {
    struct run_request request;
    struct run_options options;
    struct device_options device_options;
    char devices[512]; /* every --device, joined with commas; empty for all */
    const char *label;
    const char *out;
    bool charts;
};

/* The result points into `arguments`. */
bool run_arguments_read(const struct arguments *arguments, struct run_arguments *run,
                        struct error *error);
