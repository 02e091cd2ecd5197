/* The options of `archbench run`, checked and turned into what the harness takes. */
#pragma once

#include "harness/run/request.h"
#include "harness/run/runner.h"
#include "suite/regressions/against.h"
#include "suite/tender/rules.h"
#include "suite/terminal/command.h"

extern const struct option run_option_table[];

struct run_arguments {
    struct run_request request;
    struct run_options options;
    struct device_options device_options;
    const char *devices; /* every --device, joined with commas; empty for all */
    const char *label;
    const char *out;
    const struct resumption *resumption; /* of the run in `out`; or NULL */
    const char *json, *tuning_from;
    const char *rules_path; /* or NULL */
    struct rules rules;
    struct against against;
    struct loaded_baseline baseline; /* of that */
    bool prints_every_row;
    bool charts;
    const char *chart_format;
};

/* Sets `folder` to the value of --resume, or NULL. False if other words stand beside that. */
bool run_arguments_resume(const struct arguments *arguments, const char **folder,
                          struct error *error);

/* But for --out and --resume. */
bool run_arguments_are_same(const struct arguments *a, const struct arguments *b);

/* The result points into `arguments`, and into itself. */
bool run_arguments_read(const struct arguments *arguments, struct run_arguments *run,
                        struct error *error);
