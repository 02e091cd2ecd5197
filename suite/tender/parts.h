/* Data sheets: those that come with the program, and a site's own. */
#pragma once

#include "base/csv.h"

/* Of one whole card or one socket. What the sheet does not give is NaN. */
struct part_sheet {
    const char *name;
    const char *known_as; /* what drivers call it, with | between the names */
    const char *kind;     /* cpu, gpu or "" */
    const char *architecture;
    double units; /* compute units or cores */
    double bandwidth, fp32, fp64, memory, watts;
    double bf16; /* of dense matrices */
    double channels;
    double link_generation, link_lanes;
    bool has_ecc; /* and it is on by default */
};

struct parts {
    size_t count;
    struct part_sheet *items; /* the caller frees them in any case */
};

bool parts_read(struct parts *parts, struct error *error);

/* A site's comes before a shipped one. NULL if there is none. */
const struct part_sheet *part_named(const struct parts *parts, const char *device_name);

/* The same, for a name that a user gave; the error has those that are near it. */
const struct part_sheet *part_asked_for(const struct parts *parts, const char *name,
                                        struct error *error);

/* Of the column `kind`: cpu, gpu or "". */
bool kind_read(const char *path, const struct csv_table *table, size_t row, const char **kind,
               struct error *error);
