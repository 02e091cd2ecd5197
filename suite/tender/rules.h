/* A tender's rules: what every vendor must run. */
#pragma once

#include "harness/programs/program.h"
#include "harness/run/schedule.h"

enum { MAX_RULE_SETTINGS = 32 };

struct rules {
    struct run_request request; /* its cases, size and settings */
    size_t runs;
    bool together;
    double duration_seconds; /* of each run's burn-in; or 0 */
    const char *program;     /* the hash that the program must have; or "" */
    const char
        *meaning; /* the rest in one spelling, so that saving the file again changes no hash */

    struct programs programs; /* of the file itself, while it is read */
    const char *setting_texts[MAX_RULE_SETTINGS];
    const char *settings[MAX_RULE_SETTINGS];
};

/* Lines of `key = value`, or a table of two columns, and then perhaps cases. The rules point into
 * themselves, and must not move. */
bool rules_read(const char *path, struct rules *rules, struct error *error);

const char *rules_hash(const struct rules *rules);
