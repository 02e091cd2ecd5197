/* A user's program as a case. Like the built-in cases, it lasts as long as the process. */
#pragma once

#include "base/near.h"
#include "benchmarks/workload.h"

enum program_device { PROGRAM_ON_CPU, PROGRAM_ON_CARD, PROGRAM_ON_NODE };

/* Texts that are not given are NULL. */
struct user_program {
    struct bench_case bench;
    const char *file;   /* that defines it; NULL for the command line's */
    const char *folder; /* where its commands start */
    const char *command, *prepare, *check, *version;
    enum program_device device;
    double timeout; /* for one command; or 0 */

    const char *rate, *seconds; /* patterns */
    double work;                /* in one run; or 0 */
    double unit_scale;          /* from the unit as it is written to that of the rows */

    struct names expect, reject;
    const char *number;
    double equals;
    bool is_relative; /* the tolerance */

    struct names inputs; /* FILE or FILE:HASH */
    struct names needs;
    const char *install;

    /* From program_identify. */
    const char *parameters, *input_name;
};

struct programs {
    size_t count;
    struct user_program **items;
};

/* NULL, and why, if a case may not have that name. */
struct user_program *program_new(const char *name, struct error *error);

/* `words` end with NULL. `name` is NULL for that of the first. */
struct user_program *program_of_words(char *const *words, const char *name, struct error *error);

/* "steps", "GFLOP/s" or "ns/day". */
bool program_set_unit(struct user_program *program, const char *written, struct error *error);

/* Hashes its definition, and those of its inputs that come with no hash. */
bool program_identify(struct user_program *program, struct error *error);

/* Whether what it needs is installed, and its inputs have the hashes that it gives. */
bool program_can_run(const struct user_program *program, struct error *error);

/* Runs the file `path` in place of the first word of the command that names a file `word`, and
 * keeps the identity. False if there is no such word. */
bool program_replace(struct user_program *program, const char *word, const char *path);

static inline bool program_is_checked(const struct user_program *program) {
    return program->expect.count > 0 || program->number || program->check;
}
