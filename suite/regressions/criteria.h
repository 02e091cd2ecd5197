/* The options that compare and history share. */
#pragma once

#include "harness/record/matching.h"
#include "suite/regressions/comparison.h"
#include "suite/terminal/command.h"

enum { THRESHOLD, METRIC, FIRST_OWN_OPTION };

#define THRESHOLD_OPTION(help)                                                                     \
    { "threshold", "PERCENT", help, OPTION_PERCENT, NAN, 0, 1000 }
#define METRIC_OPTION                                                                              \
    {                                                                                              \
        "metric", "NAME", "rate (the default), total for host-to-host time, or energy",            \
            CHOICES("rate", "total", "energy")                                                     \
    }

struct criteria criteria_of(const struct arguments *arguments);

/* For stored_runs_add. */
void pass_over_damaged(const struct error *damage);

/* A line for each, after the indent. */
void print_differences(const struct differences *differences, const char *indent,
                       void (*print_text)(const char *text));
