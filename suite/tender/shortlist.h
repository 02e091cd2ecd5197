/* All the offers of one decision: runs, runs with another number of cards, and forecasts. */
#pragma once

#include "suite/tender/forecast/sources.h"
#include "suite/tender/offers.h"
#include "suite/terminal/options.h"

/* The first options of each command that takes a shortlist. Its operands are runs. */
enum { MACHINES, PART, CARDS, PRICES, FIRST_TENDER_OPTION };

#define SHORTLIST_OPTIONS                                                                          \
    [MACHINES] = {"machines", "FILE", "more offers, each by a run, a part or a data sheet"},       \
    [PART] = {"part", "NAME", "forecast one of `archbench list parts`"},                           \
    [CARDS] = {"cards", "N",       "in each node of the runs and of --part", OPTION_WHOLE, 0,      \
               1,       MOST_CARDS},                                                               \
    [PRICES] = {"prices", "FILE", "of one node: name, price or price per hour, and perhaps watts"}

struct shortlist {
    struct stored_runs runs; /* the operands */
    struct offers offers;
    const char *currency;

    struct parts parts;
    struct machines machines;
    struct {
        size_t count;
        struct listed_run {
            const char *path;
            struct stored_runs runs;
            struct offers offers;
        } * items;
    } listed; /* that only the machines name */
    struct stored_runs references, forecasts;
    struct sources sources;
};

/* Reads all but --prices. With `single_nodes`, a run over MPI is no offer. Free it in any case. */
bool shortlist_read(const struct arguments *arguments, bool single_nodes,
                    struct shortlist *shortlist, struct error *error);

/* Adds the lines of one file, or of PUBLISHED_MACHINES, to a shortlist that has none yet. */
bool shortlist_add_machines(struct shortlist *shortlist, const char *path, struct error *error);

/* Fills `sources` from its runs and the references, once. */
bool shortlist_find_sources(struct shortlist *shortlist, struct error *error);

void shortlist_free(struct shortlist *shortlist);
