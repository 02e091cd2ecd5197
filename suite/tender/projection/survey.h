/* A seismic survey with its deadline, and the cluster that migrates it in time. */
#pragma once

#include "benchmarks/rtm/cost.h"
#include "suite/tender/offers.h"

enum survey_key {
    SURVEY_NX,
    SURVEY_NY,
    SURVEY_NZ,
    SURVEY_STEPS,
    SURVEY_SHOTS,
    SURVEY_DAYS,
    SURVEY_RECEIVERS,
    SURVEY_SAMPLES,
    SURVEY_SCHEME,
    SURVEY_BORDER,
    SURVEY_EVERY,
    SURVEY_CELLS_A_STEP,
    SURVEY_IMAGE_EVERY,
    SURVEY_IMAGE_REDUCTION,
    SURVEY_CONCURRENT,
    SURVEY_COMMUNICATION,
    SURVEY_WATTS,
    SURVEY_NETWORK_WATTS,
    SURVEY_PUE,
    SURVEY_PRICE,
    SURVEY_ELECTRICITY,
    SURVEY_YEARS,
    SURVEY_UTILISATION,
    SURVEY_NODES,
    SURVEY_GATHERS,
    SURVEY_KEYS
};

/* Their defaults are the thesis's survey. NaN leaves a figure to each machine. */
extern const struct parameter survey_keys[SURVEY_KEYS + 1];

/* After those of rtm-shot: the bare stencil, with the source wavefield on disk. */
enum { SCHEME_THESIS = SCHEME_EDGES + 1 };
extern const char *const survey_schemes[SCHEME_THESIS + 2];

/* How far a shot may be from what is scaled to it. */
#define SCALING_ERROR 0.2

enum { LOW, MIDDLE, HIGH, ENDS };

/* One kind of node at one case. What is not known is NaN. */
struct projected_node {
    const char *name, *bench, *unit;
    const char *source;      /* measured, scaled, published, modelled, given or forecast */
    bool by_thesis;          /* it keeps the thesis's method, whatever the survey's scheme */
    double rates[ENDS];      /* of the case */
    double shot_rates[ENDS]; /* of the survey's shots; if not known, scaled from those */
    double bandwidth_bound;
    double loss; /* the share of that rate that communication takes */
    struct price price;
    double network_watts;
    double devices, memory; /* those of its fastest kind, and what each holds */
    const char *remarks;
    const char *power_remark; /* of `watts`, until others are given; or NULL */
    const char *loss_remark;  /* likewise, or empty */

    /* Only for the user's own input. For cmp, a gather stands for a shot. */
    const char *input;
    double least_seconds; /* of one shot, on its fastest device */

    /* What survey_project works out, for those and the RTM stencils. */
    double shots, shot_work;
    double nodes[ENDS], megawatts[ENDS];
    double days[ENDS]; /* on the middle number of nodes */
    double kilowatt_hours[ENDS], cost[ENDS];
    double shot_bytes, nodes_for_a_shot;
    double shots_at_once, storage_bytes, purchase, electricity;
};

struct projected_nodes {
    size_t count;
    struct projected_node *items; /* the caller frees them */
    struct error unknown;         /* the nodes that are left out for lack of sound rows, if any */
};

/* Of which only the names are known. Earlier ones may move. */
struct projected_node *nodes_add(struct projected_nodes *nodes, const char *name, const char *bench,
                                 const char *source);

/* What its offer says of its price, its power and its network. */
void node_take_terms(struct projected_node *node, const struct offer *offer);

/* Of the watts that it has from its runs. */
void node_remark_on_power(struct projected_node *node, const char *metering);

struct shot_outline survey_shot(const double *survey, int medium);

double survey_record_bytes(const double *survey);
double survey_wavefield_bytes(const double *survey); /* that the thesis keeps of one shot */

void survey_project(const double *survey, struct projected_node *node);
