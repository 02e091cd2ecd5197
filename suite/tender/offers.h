/* The machines that a buyer may choose, and the rate of a whole node or of one physical device. */
#pragma once

#include "harness/record/runs.h"
#include "suite/tender/machines.h"

/* What a figure rests on, from the surest. */
enum basis { BASIS_MEASURED, BASIS_SCALED, BASIS_FORECAST };
const char *basis_name(enum basis basis);

struct offer {
    const char *name;
    size_t count;
    const struct stored_run **items; /* the oldest first */
    size_t set_aside;                /* unfinished runs, beside those */
    bool cut_short;                  /* all of its runs */
    size_t cards;                    /* where it has another number than its runs; or 0 */
    struct price price;
    const struct machine *machine; /* that lists it; or NULL */
    const char *forecast;          /* how its one run was made, if it was not measured; or NULL */
};

struct offers {
    size_t count;
    struct offer *items;
};

/* Runs of one name and the same hardware are one offer. Other hardware under that name gets a
 * number, by the date of its first run. An unfinished run counts only where there is no other. */
struct offers offers_pool(const struct stored_runs *runs);
void offers_free(struct offers *offers);

/* Physical devices other than the cpu. */
size_t run_card_count(const struct stored_run *run);

/* For how many devices one of its first run stands. */
double offer_copies(const struct offer *offer, const struct stored_device *device);

/* Such as "Xeon 6980P, 8 × NVIDIA H200". */
const char *offer_hardware(const struct offer *offer);

/* To either side of a rate that has too few samples for an interval. */
#define ASSUMED_SPREAD 1.1

struct figure {
    double rate, low, high; /* NaN if there is none; without an interval its ends are the rate */
    const struct stored_row *row; /* the best, or one of those added up */
    const struct stored_row
        *shortfall; /* one that was left out, for being wrong, failed or skipped; or NULL */
    enum basis basis;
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

/* Of a measured node. The range of one that is scaled has that loss in it already. */
bool figure_is_added_up(const struct figure *figure);

/* The share of its rate that is left if devices that were added up lose so much together. */
double figure_kept(const struct figure *figure, double joint_loss);

struct question {
    const struct stored_row *problem; /* any row of it */
    bool with_transfers;
    bool added_up;      /* even if the run has the node's measured total */
    bool beyond_caches; /* a row that ran from its caches counts at most at its memory's roof */
    size_t cards;       /* in the node, in place of the run's; or 0 */
};

/* A device by its better API, or the node if `device` is NULL. */
struct figure figure_in(const struct stored_run *run, const struct stored_device *device,
                        struct question question);

/* The geometric mean over the runs that have it, or none if it went wrong in one. The interval
 * covers each run's own, and how much they differ. `device` is of the first run. */
struct figure figure_of(const struct offer *offer, const struct stored_device *device,
                        struct question question);
