/* Checks what a command line or a tender's rules ask for. */
#pragma once

#include "harness/programs/program.h"
#include "harness/run/schedule.h"

/* Seeks it among `own` programs, which may be NULL, the built-in cases, and the shipped programs. A
 * name that is no case's own may be the first word of several. NULL is all but the shipped. */
bool request_add_cases(struct run_request *request, const char *name, const struct programs *own,
                       struct error *error);
bool request_add_case(struct run_request *request, const struct bench_case *bench,
                      struct error *error);

/* How many of its cases are programs. */
size_t request_programs(const struct run_request *request);

bool request_check_variant(const struct run_request *request, struct error *error);
bool request_check_setting(const struct run_request *request, const char *setting,
                           struct error *error);

/* --shape, which may be NULL, must be one that the tuner could have picked: others may not be safe
 * to launch. */
bool shape_is_known(const struct bench_case *bench, const struct variant *variant,
                    const struct device_info *device, const char *shape, struct error *error);
