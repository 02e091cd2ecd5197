/* A problem is a case with its size, parameters and input fixed: what every device is asked. */
#pragma once

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

#include <stddef.h>

enum size { SIZE_TINY, SIZE_SMALL, SIZE_STANDARD, SIZE_LARGE, SIZE_COUNT };

extern const char *const size_names[SIZE_COUNT + 1];

enum { MAX_PARAMETERS = 32 };

/* A key of --set. */
struct parameter {
    const char *key;
    const char *help;
    double defaults[SIZE_COUNT];
    double least, most;
    bool fractional;
    bool from_input;            /* an input file decides it, so it cannot be set beside one */
    bool is_file;               /* its value is a path, and there is no default */
    bool is_text;               /* the workload reads its value, and there is no default */
    bool may_be_list;           /* a value with commas is a text, which the workload reads */
    const char *const *choices; /* words, ending with NULL; the value is a word's index */
    bool trades_memory; /* its choices do the same work in more or less memory, as `plan` tells */
};

#define AT_EVERY_SIZE(value)                                                                       \
    { value, value, value, value }

struct bench_case;
struct variant;

/* One process's box of a grid that several share. Only the RTM stencils heed it. */
struct part {
    size_t first[3], end[3];
    const char *split; /* the parts along x, y and z, as "1x2x2"; empty for an undivided problem */
};

struct request {
    const struct bench_case *bench;
    enum size size;
    const char *input_path;      /* or NULL */
    const char *const *settings; /* "key=value"; keys that the case lacks are passed over */
    size_t setting_count;
    struct part part;
};

struct problem {
    const struct bench_case *bench;
    enum size size;
    double values[MAX_PARAMETERS];     /* in the order of the case's parameters */
    bool given[MAX_PARAMETERS];        /* by the user */
    const char *texts[MAX_PARAMETERS]; /* of the parameters that are texts; NULL if not given */
    struct file_view input;            /* empty for synthetic data */
    const char *input_path;
    struct named_file {
        const char *path; /* NULL if it is not given */
        struct file_view view;
    } files[MAX_PARAMETERS]; /* of the parameters that are files */

    /* The case's, unless `define` has reason for others. The variants keep their names and order.
     */
    double tolerance;
    const struct variant *variants;

    struct part part;
    void *data; /* the workload's own */

    /* What `solve` leaves for all devices: the answer, and inputs too slow to make again. */
    size_t shared_bytes;
    void *shared;
    size_t solve_bytes;       /* what `solve` takes beside that, if it is much */
    size_t solve_spill_bytes; /* and what it keeps on disk if memory is short */
    size_t sharers;           /* the host's processes that will each hold a job of it */

    size_t jobs_between_resets; /* the most, for a job that would overflow in the end; or 0 */

    /* For the columns of the same names. */
    const char *size_name; /* "input" or "custom" where the named size does not describe it */
    const char *parameters;
    const char *input_name;
    const char *understood; /* what `define` made of the user's files, said before the run */
    const char *part_used; /* what the row says if the input is too large to use it all; or empty */
};

/* Checks the settings and the input. Quick, and starts no thread, so the caller may fork. */
bool problem_define(const struct request *request, struct problem *problem, struct error *error);

/* For an iteration whose error may grow by one rounding a step, which passes the case's tolerance
 * only well beyond the usual number of steps. */
void problem_allow_roundings(struct problem *problem, double steps);

/* Maps `shared`, zeroed, so that it is common to this process and children started later. */
bool problem_share(struct problem *problem, struct error *error);
void problem_unshare(struct problem *problem);

/* The host's memory that one of its jobs can count on. */
size_t problem_host_room(const struct problem *problem);

void problem_release(struct problem *problem);

/* The parameter that a "key=value" names, or NULL. */
const struct parameter *parameter_for(const struct bench_case *bench, const char *setting);
const struct parameter *parameter_among(const struct parameter *table, const char *setting);

/* The number or choice in a "key=value". */
bool parameter_read(const struct parameter *parameter, const char *setting, double *result,
                    struct error *error);

/* Or NULL. */
const struct parameter *parameter_trading_memory(const struct bench_case *bench);

/* A value as --set takes it. */
const char *parameter_text(const struct parameter *parameter, double value);

/* True if the request's settings or input replace the dimensions of the named sizes. */
bool request_overrides_size(const struct request *request);

static inline size_t problem_count(const struct problem *problem, int parameter) {
    return (size_t)problem->values[parameter];
}
