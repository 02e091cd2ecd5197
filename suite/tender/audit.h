/* The findings of `archbench check`, and its three parts. */
#pragma once

#include "suite/tender/expectations.h"
#include "suite/tender/rules.h"

enum audit_mark { MARK_PASS, MARK_NOTE, MARK_FAIL, MARK_UNKNOWN };

struct audit {
    const struct stored_runs *runs;
    size_t failures, unknowns;
    size_t count;
    struct audit_line {
        enum audit_mark mark;
        const char *subject, *finding;
    } * items; /* the caller frees them */
};

__attribute__((format(printf, 4, 5))) void audit_add(struct audit *audit, enum audit_mark mark,
                                                     const char *subject, const char *format, ...);

/* Whether the runs are what the rules ask for, made by the right program. `program` is the file
 * that was sent, or NULL. */
bool audit_rules(struct audit *audit, const struct rules *rules, const char *program,
                 struct error *error);

/* Whether every figure follows from the samples. */
bool audit_samples(struct audit *audit, struct error *error);

/* Whether the runs reach what is expected, less the margin, which is a share. */
void audit_against(struct audit *audit, const struct expectations *expectations, double margin);

/* However fast it is, a machine that computes wrongly or fades is not accepted. A run that lacks
 * rows gets the mark `incomplete`. */
void audit_soundness(struct audit *audit, enum audit_mark incomplete);

/* audit_against, from a file. */
bool audit_expectations(struct audit *audit, const char *path, double margin, struct error *error);

/* A file that these runs meet. Names the rates that are too noisy for `margin`. */
bool audit_write_expectations(struct audit *audit, const char *path, double margin,
                              struct error *error);
