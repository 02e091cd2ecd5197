/* Runs pooled into the machines that they are of, and the rate of a whole node or of one physical
 * device. */
#pragma once

#include "harness/record/runs.h"

struct offer {
    const char *name;
    size_t count;
    const struct stored_run **items; /* the oldest first */
    size_t set_aside;                /* unfinished runs, beside those */
    bool cut_short;                  /* all of its runs */
};

struct offers {
    size_t count;
    struct offer *items;
};

/* Runs of one name and the same hardware are one offer. Other hardware under that name gets a
 * number, by the date of its first run. An unfinished run counts only where there is no other. */
struct offers offers_pool(const struct stored_runs *runs);
void offers_free(struct offers *offers);

/* To either side of a rate that has too few samples for an interval. */
#define ASSUMED_SPREAD 1.1

struct figure {
    double rate, low, high; /* NaN if there is none; without an interval its ends are the rate */
    const struct stored_row *row; /* the best, or one of those added up */
    const struct stored_row
        *shortfall; /* one that was left out, for being wrong, failed or skipped; or NULL */
    size_t devices;
    bool together, lacks_interval;
    bool cached;          /* the data of a row fitted its caches, wholly or in part */
    double cache_gain;    /* what the measured rate was divided by for that */
    double strongest;     /* the best device's share of the devices' sum */
    double joint_loss;    /* the share of that sum that they lost, if they ran together */
    double watts;         /* of the same rows */
    const char *metering; /* the sources of those watts and what each covers */
};

/* Devices that run at once share the host's memory, links, power and cooling. */
#define USUAL_JOINT_LOSS 0.1

bool figure_is_added_up(const struct figure *figure);

/* The share of its rate that is left if devices that were added up lose so much together. */
double figure_kept(const struct figure *figure, double joint_loss);

struct question {
    const struct stored_row *problem; /* any row of it */
    bool with_transfers;
    bool added_up;      /* even if the run has the node's measured total */
    bool beyond_caches; /* a row that ran from its caches counts at most at its memory's roof */
};

/* A device by its better API, or the node if `device` is NULL. */
struct figure figure_in(const struct stored_run *run, const struct stored_device *device,
                        struct question question);

/* The geometric mean over the runs that have it, or none if it went wrong in one. The interval
 * covers each run's own, and how much they differ. `device` is of the first run. */
struct figure figure_of(const struct offer *offer, const struct stored_device *device,
                        struct question question);
