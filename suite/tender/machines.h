/* Offers as a buyer lists them: a run, a part or a data sheet, with its cards and its price. */
#pragma once

#include "benchmarks/rtm/grid.h"
#include "suite/tender/cost.h"
#include "suite/tender/parts.h"

/* What `path` is for suite/tender/projection/published.csv, which the program carries. */
#define PUBLISHED_MACHINES "published"

enum { MOST_CARDS = 1024, MEDIA = RTM_TTI + 1 };
extern const char *const medium_names[MEDIA + 1];

/* -1 for a case that is no RTM stencil. */
int medium_of_case(const char *name);

/* What is not given is NaN, or "". */
struct machine {
    const char *name;
    const char *file, *place; /* of its line; the second is for errors */
    const char *run;          /* an offer's name, or a folder. Without it, it is forecast */
    struct part_sheet sheet;  /* of one of its cards */
    double cards;
    double sustained; /* the share of its bandwidth that a program reaches */
    struct price price;

    /* For a projection. */
    const char *source;
    bool by_thesis;
    double network_watts;
    double rates[MEDIA], losses[MEDIA];
};

struct machines {
    size_t count;
    struct machine *items; /* the caller frees them in any case */
};

/* The columns are in docs/tender.md and docs/projection.md. */
bool machines_read(const char *path, const struct parts *parts, const char **currency,
                   struct machines *machines, struct error *error);

struct machine machine_of_part(const struct part_sheet *part);
