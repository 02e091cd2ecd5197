/* The checks of one piece of hardware in one run. */
#pragma once

#include "harness/machine/pci.h"
#include "suite/health/judge.h"

struct subject {
    const struct stored_run *run;
    const struct stored_device *device;
    const struct part_sheet *sheet; /* or NULL */
    struct health *health;
};

void check_card(const struct subject *card);
void check_link(const struct subject *card);
void check_cpu(const struct subject *cpu);
void check_counts(const struct subject *subject);
void check_against_peers(const struct subject *subject, const struct stored_runs *references);

/* For them. */

static inline bool subject_is_cpu(const struct subject *subject) {
    return text_equal(subject->device->handle, "cpu");
}

/* A CPU that other programs held, so that its rates tell nothing of the hardware. */
bool subject_was_busy(const struct subject *subject);

/* Under any of its APIs; "" or NaN if it was not recorded. */
const char *subject_fact(const struct subject *subject, const char *key);
double subject_number(const struct subject *subject, const char *key);

/* The advice is kept only from a note upward. */
__attribute__((format(printf, 5, 6))) void subject_find(const struct subject *subject,
                                                        enum severity severity, const char *check,
                                                        const char *advice, const char *format,
                                                        ...);

/* What the ceilings tell of. */
enum ability {
    ABILITY_MEMORY,
    ABILITY_ARITHMETIC,
    ABILITY_MATRICES,
    ABILITY_TRANSFERS,
    ABILITY_COUNT
};

extern const struct ability_schema {
    const char *check;
    const char *ceilings[5]; /* up to the first NULL */
} abilities[ABILITY_COUNT];

/* The fastest of its memory ceilings, fp32, matrix-bf16, or the slower of its transfers; or NULL.
 */
const struct stored_row *subject_ceiling(const struct subject *subject, enum ability ability);

struct norm {
    double rate;
    double least_share; /* of it, which a healthy part reaches */
    const char *source; /* follows "of the 3.35 TB/s" */
};

/* A row is at fault if all of its interval is below the least share. Either may be absent. */
void subject_hold(const struct subject *subject, enum ability ability, const struct stored_row *row,
                  struct norm norm);

/* As it was under load, where the run tells. */
struct pci_link subject_link(const struct subject *card);
